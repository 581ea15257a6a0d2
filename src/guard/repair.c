#include "guard/repair.h"

#include "guard/gather.h"
#include "guard/impact.h"
#include "guard/integrate.h"
#include "guard/policy.h"
#include "guard/project.h"
#include "guard/sweeps.h"
#include "guard/zones.h"
#include <stdio.h>
uint64_t stats[32];

// One event, as it is repaired.
typedef struct Repair {
    Region *region;
    Cluster *cluster;
    const Event *event;
    Bouncing bouncing;
    double since;    // its bodies' last event, as a share of the step
    uint32_t repeats, rounds;
    uint32_t stalls; // the most that either has
    bool closed, integrated;
    double time; // the length of the new legs, in seconds
    double end;
    uint64_t most_work;
    bool abandoned;
} Repair;

// Counts the event against its bodies. Returns the largest share of its budget that either has
// spent, or infinity if one is in a zone that moves.
static double count_event(Repair *repair) {
    Region *region = repair->region;
    const Scene *scene = region->scene;
    const bool impact = repair->event->piece[0] != NONE;
    double most = 0;
    for (int i = 0; i < 1 + impact; i++) {
        const uint32_t body = repair->event->body[i];
        Trajectory *trajectory = body_is_dynamic(&scene->bodies.at[body]) &&
                                         region_owns(region, body) && !is_held(region, body)
                                     ? body_trajectory(region, body)
                                     : NULL;
        if (!trajectory) {
            continue;
        }
        const double share = trajectory->spent;
        most = dmax(trajectory->zone != NONE ? INFINITY : share, most);
        if (impact) {
            const double since = region->now - trajectory->last_event;
            trajectory->stalls = since < stalled_time ? trajectory->stalls + 1 : 0;
            trajectory->repeats++;
            trajectory->last_event = region->now;
            repair->repeats = !repair->repeats || trajectory->repeats < repair->repeats ? trajectory->repeats : repair->repeats;
            repair->since = dmin(since, repair->since);
            repair->stalls = trajectory->stalls > repair->stalls ? trajectory->stalls : repair->stalls;
        }
    }
    return most;
}

// A contact that curves sinks a little before each of its events. What a long leg pushes out it
// would not get to, so once one is sinking the leg is about as short as the last.
static double time_ahead(const Repair *repair) {
    const Cluster *cluster = repair->cluster;
    double share = dmax(1 - repair->region->now, 0x1p-20);
    for (uint32_t i = 0; i < cluster->meanings.count && repair->event->piece[0] != NONE; i++) {
        if (repair->repeats >= TUNE(HURRYAT, 3) && is_sinking(&cluster->meanings.at[i])) {
            share = dmin(share, dmax(TUNE(HURRY, 4) * repair->since, TUNE(HURRYMIN, 0.001)));
        }
    }
    return share * repair->region->scene->exact_dt;
}

// Whether forces act in it, or its joints turn too far for their velocities to be left as they are.
static bool needs_integrating(const Repair *repair) {
    const Cluster *cluster = repair->cluster;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        if (cluster->members.at[member].live) {
            return true;
        }
    }
    return cluster_joint_spin(cluster, cluster_twists(cluster, VELOCITY_AFTER)) * repair->time >
           TUNE(COASTTURN, 1);
}

static void set_effort(const Repair *repair) {
    const Scene *scene = repair->region->scene;
    Cluster *cluster = repair->cluster;
    cluster->effort = repair->closed || repair->stalls > MOST_STALLS ? exact_effort : rough_effort;
    cluster->effort.tolerance = dmax(cluster->effort.tolerance / cluster->members.count, exact_effort.tolerance);
    cluster->effort.least_speed = bending_tolerance(scene, cluster->thinnest) / scene->exact_dt / 4;
    cluster->residual = 0;
    cluster->coasting_time = repair->closed ? 0 : (1 - repair->region->now) * scene->exact_dt;
    problem_weigh(&cluster->problem);
    for (uint32_t i = 0; i < cluster->meanings.count && repair->region->drivers.count > 0; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role == ROW_CONTACT && can_crush(scene, meaning->contact.piece)) {
            cluster->problem.rows.at[i].give = kinematic_give * cluster->problem.rows.at[i].inverse_mass;
        }
    }
}

// For a leg of `time` at most. False if its joints turn too far in that to be kept whole.
static bool find_paths(Repair *repair, bool warm) {
    Cluster *cluster = repair->cluster;
    Twist *end = cluster_twists(cluster, VELOCITY_AT_END);
    repair->integrated = needs_integrating(repair);
    if (repair->integrated) {
        repair->time = integrate_first_half(cluster, repair->time, warm);
    } else {
        cluster_copy(cluster, end, cluster_twists(cluster, VELOCITY_AFTER));
    }
    for (uint32_t member = 0; member < cluster->members.count; member++) {
        const Twist path = twist_add_scaled(cluster_twists(cluster, PATH_BEFORE)[member], 1 / repair->time, cluster_twists(cluster, LAG)[member]);
        cluster_twists(cluster, PATH_AFTER)[member] = twist_add(
            path, twist_sub(end[member], cluster_twists(cluster, VELOCITY_BEFORE)[member]));
    }
    return project_paths(cluster, repair->time, repair->closed) ||
           cluster_joint_spin(cluster, cluster_twists(cluster, PATH_BEFORE)) * repair->time < most_joint_turn / 4;
}

// A link that whirls needs a leg for each quarter radian, which a body short of budget cannot have.
static void calm_links(const Repair *repair, Twist *velocities) {
    const Scene *scene = repair->region->scene;
    const double most = calmed_turn / scene->exact_dt;
    for (uint32_t member = 1; member < repair->cluster->members.count; member++) {
        const Member *own = &repair->cluster->members.at[member];
        if (own->trajectory != NONE && scene->bodies.at[own->body].jointed) {
            velocities[member].angle = dclamp(velocities[member].angle, -most, most);
        }
    }
}

// Finds the velocities after the impact, and the paths that keep the rows.
static void plan_paths(Repair *repair) {
    Cluster *cluster = repair->cluster;
    const Twist *before = cluster_twists(cluster, VELOCITY_BEFORE);
    Twist *after = cluster_twists(cluster, VELOCITY_AFTER);
    set_effort(repair);
    recall_velocities(repair->region);
    cluster_copy(cluster, after, before);
    if (repair->bouncing == BOUNCE_NONE) {
        calm_links(repair, after);
    }
    const bool struck = resolve_cluster_impact(cluster, after, repair->bouncing);
    repair->time = time_ahead(repair);
    const bool warm = repair->closed && (!struck || repair->event->piece[0] == NONE);
    for (int attempt = 0; !find_paths(repair, warm) && attempt < TUNE(RETRY, 2); attempt++) {
        repair->time /= 4;
    }
}

// The member that a kinematic body has sunk well into and leaves no room, or NULL.
static const RowMeaning *find_crushed(const Repair *repair) {
    const Cluster *cluster = repair->cluster;
    for (uint32_t i = 0; i < cluster->meanings.count && repair->region->drivers.count > 0; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        const Constraint *row = &cluster->problem.rows.at[i];
        if (meaning->role == ROW_CONTACT && -meaning->gap > crushed_depth * meaning->contact.deep &&
            row->give * row->impulse * repair->time > touching_gap(repair->region->scene, meaning->contact.deep)) {
            return meaning;
        }
    }
    return NULL;
}

static uint32_t cohort_root(Member *members, uint32_t member) {
    while (members[member].mate != member) {
        member = members[member].mate = members[members[member].mate].mate;
    }
    return member;
}

// Joins the members between which forces act during the leg.
static void find_cohorts(const Repair *repair) {
    const Cluster *cluster = repair->cluster;
    Member *members = cluster->members.at;
    for (uint32_t i = 0; i < cluster->meanings.count && repair->integrated; i++) {
        const Constraint *row = &cluster->problem.rows.at[i];
        uint32_t root = NONE;
        for (uint32_t end = 0; end < row->end_count && cluster->meanings.at[i].impulse != 0; end++) {
            if (members[row->ends[end].body].trajectory != NONE) {
                const uint32_t other = cohort_root(members, row->ends[end].body);
                members[root > other && root != NONE ? root : other].mate = root < other ? root : other;
                root = root < other ? root : other;
            }
        }
    }
}

// A path that would shift by less than a hair is not worth sweeping again.
static bool keeps_its_leg(const Repair *repair, uint32_t member) {
    const Scene *scene = repair->region->scene;
    const Cluster *cluster = repair->cluster;
    const Member *own = &cluster->members.at[member];
    const Body *body = &scene->bodies.at[own->body];
    const Trajectory *trajectory = &repair->region->trajectories.at[own->trajectory];
    const Twist change = twist_sub(cluster_twists(cluster, PATH_PUSHED)[member],
                                   glide_velocity(&trajectory->leg.glide, scene->exact_dt));
    if (own->principal && (repair->stalls > 0 || repair->event->piece[0] == NONE)) {
        return false;
    }
    return !own->bound && !own->live && !repair->integrated &&
           body_motion(body, change) * repair->time <
               (body->jointed ? path_tolerance(scene, cluster->thinnest) / 4
                              : TUNE(KEEP, 0.125) * allowed_overlap(scene, body_core_depth(scene, body), trajectory->laxity, 0));
}

static Twist capped(const Scene *scene, Twist velocity) {
    const PhysimMethod *method = &scene->settings.method;
    const double speed = method->max_speed > 0 ? dvec_length((DVec){velocity.x, velocity.y}) : 0;
    const double scale = speed > method->max_speed ? method->max_speed / speed : 1;
    const double spin = method->max_rotation > 0 ? method->max_rotation / scene->exact_dt : INFINITY;
    return (Twist){scale * velocity.x, scale * velocity.y, dclamp(velocity.angle, -spin, spin)};
}

static void give_legs(const Repair *repair) {
    Region *region = repair->region;
    Cluster *cluster = repair->cluster;
    const float laxity = laxity_of(solve_size(cluster->contacts + cluster->joints.count, cluster->motors), 0);
    find_cohorts(repair);
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        Member *own = &cluster->members.at[member];
        own->redirected = own->trajectory != NONE && !keeps_its_leg(repair, member);
        if (own->trajectory == NONE) {
            continue;
        }
        Trajectory *trajectory = &region->trajectories.at[own->trajectory];
        const Twist end = capped(region->scene, cluster_twists(cluster, VELOCITY_AT_END)[member]);
        const Twist pseudo = twist_sub(cluster_twists(cluster, repair->end < 1 || TUNE(DROP, 0) ? PATH_AFTER : PATH_PUSHED)[member], end);
        if (!own->redirected) {
            const Twist change = twist_sub(end, trajectory->leg.velocity[1]);
            trajectory->changed |= twist_dot(change, change) > 0;
            trajectory->coasting |= twist_dot(change, change) > 0;
            trajectory->leg.velocity[1] = end;
            trajectory->leg.pseudo = twist_sub(trajectory->leg.pseudo, change);
            continue;
        }
        const uint32_t root = cohort_root(cluster->members.at, member);
        Trajectory *first = &region->trajectories.at[cluster->members.at[root].trajectory];
        trajectory->next_mate = root == member ? own->body : first->next_mate;
        first->next_mate = own->body;
        trajectory->cohort = region->cohorts + root;
        trajectory->coasting = !own->live;
        trajectory->laxity = own->live ? laxity + laxity_of(0, trajectory->repeats)
                                       : maxf(trajectory->laxity, laxity) + laxity_of(0, own->principal);
        start_leg(region, trajectory, own->pose, cluster_twists(cluster, PATH_PUSHED)[member],
                  (Leg){.end = repair->end,
                        .velocity = {cluster_twists(cluster, VELOCITY_AFTER)[member], end},
                        .lag = cluster_twists(cluster, LAG)[member],
                        .pseudo = repair->integrated && repair->end < 1 ? (Twist){0} : pseudo});
    }
    region->cohorts += cluster->members.count;
}

// The solver starts the next step from these.
static void keep_forces(const Repair *repair) {
    Region *region = repair->region;
    const Cluster *cluster = repair->cluster;
    for (uint32_t i = 0; i < cluster->meanings.count && repair->closed; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role == ROW_FRICTION || meaning->role > ROW_FRICTION || meaning->force) {
            if (meaning->force) {
                set_force(region, meaning->force,
                          (meaning->role == ROW_SPRING ? meaning->impulse / 2 : cluster->problem.rows.at[i].impulse) * 2 / repair->time);
            }
        }
    }
}

static void report_hits(const Repair *repair) {
    Region *region = repair->region;
    Scene *scene = region->scene;
    const Cluster *cluster = repair->cluster;
    for (uint32_t i = 0; i < cluster->meanings.count && scene->settings.contact_events; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role != ROW_CONTACT ||
            !(meaning->contact.hit_speed > 0 || meaning->impulse > 0)) {
            continue;
        }
        const uint32_t a = scene->pieces.at[meaning->contact.piece[SIDE_A]].shape;
        const uint32_t b = scene->pieces.at[meaning->contact.piece[SIDE_B]].shape;
        PhysimEvent event =
            shape_event(scene, PHYSIM_EVENT_CONTACT_BEGIN, a < b ? a : b, a < b ? b : a);
        event.normal = dvec_scale(a < b ? 1 : -1, meaning->contact.direction);
        event.point = meaning->contact.point;
        event.size = meaning->contact.hit_speed;
        SCENE_PUSH(scene, region->events, event);
    }
}

// Returns the contact to give up on, if a kinematic body is crushing the cluster.
static const RowMeaning *solve_event(Repair *repair) {
    Region *region = repair->region;
    Cluster *cluster = repair->cluster;
    region->repeats = repair->repeats;
    repair->closed = gather_cluster(region, repair->event);
    cluster->problem.most_work = repair->most_work;
    do {
        if (region_has_stopped(region)) {
            return NULL;
        }
        plan_paths(repair);
        stats[2]++;
    } while (!repair->closed && cluster->problem.work < repair->most_work && widen_cluster(region, repair->rounds++));
    const RowMeaning *crushed = find_crushed(repair);
    if (crushed) {
        return crushed;
    }
    push_out(cluster, repair->time, repair->closed);
    if (repair->integrated) {
        integrate_second_half(cluster, repair->time);
    }
    repair->abandoned = cluster->problem.work > repair->most_work;
    if (repair->abandoned) {
        if (TUNE(TRACE, 0)) fprintf(stderr, "E t 0 b 0 0 p -1 -1 closed 9 int 9 n %u\nW %lu 0\n", cluster->members.count, cluster->problem.work);
        stats[9] += cluster->problem.work;
        return NULL;
    }
    const double end = region->now + repair->time / region->scene->exact_dt;
    repair->end = end < 1 - shortest_leg / 2 ? end : 1;
    give_legs(repair);
    keep_forces(repair);
    report_hits(repair);
    stats[repair->closed]++; stats[3 + repair->closed] += cluster->members.count - 1; stats[5] += repair->event->piece[0] == NONE; stats[6] += cluster->residual > 0; stats[7] += repair->end < 1; stats[8] += repair->integrated;
    if (TUNE(TRACE, 0)) fprintf(stderr, "E t %.9f b %u %u p %d %d closed %d int %d n %u rows %u end %.9f res %g stalls %u rounds %u\n", region->now, repair->event->body[0] - 1, repair->event->body[1] - 1, repair->event->piece[0], repair->event->piece[1], repair->closed, repair->integrated, cluster->members.count, cluster->meanings.count, repair->end, cluster->residual, repair->stalls, repair->rounds);
    if (TUNE(TRACE, 0) > 1) { double e[3] = {0}; for (uint32_t m = 1; m < cluster->members.count; m++) for (int k = 0; k < 3; k++) { Twist v = cluster_twists(cluster, k)[m], w = cluster->problem.weights.at[m]; if (w.x > 0) e[k] += (v.x * v.x + v.y * v.y) / w.x / 2 + (w.angle > 0 ? v.angle * v.angle / w.angle / 2 : 0); } fprintf(stderr, "   KE %g %g %g\n", e[0], e[1], e[2]); }
    if (TUNE(TRACE, 0) > 1) for (uint32_t i = 0; i < cluster->meanings.count; i++) { const RowMeaning *m = &cluster->meanings.at[i]; fprintf(stderr, "   role %d gap %g imp %g rate %g path %g", m->role, m->gap, m->impulse, constraint_rate(&cluster->problem.rows.at[i], cluster_twists(cluster, VELOCITY_AFTER)), constraint_rate(&cluster->problem.rows.at[i], cluster_twists(cluster, PATH_PUSHED))); if (m->role == 0) fprintf(stderr, " p %u %u deep %g allowed %g n %.3f %.3f", m->contact.piece[0], m->contact.piece[1], m->contact.deep, m->contact.allowed, m->contact.direction.x, m->contact.direction.y); fprintf(stderr, "\n"); }
    return NULL;
}

// Sweeps the new legs, and shares the event's work among the bodies that have them.
static void sweep_cluster(Region *region) {
    Cluster *cluster = &region->cluster;
    const uint64_t solving = cluster->problem.work;
    uint32_t count = 0;
    for (int stage = 0; stage < 2; stage++) {
        for (uint32_t member = 1; member < cluster->members.count; member++) {
            const Member *own = &cluster->members.at[member];
            if (own->redirected && !region_has_stopped(region)) {
                (stage == 0 ? cover_leg : sweep_leg)(region, own->body);
                count += stage == 0;
            }
        }
    }
    const uint64_t work = cluster->problem.work + (uint64_t)MEMBER_WORK * cluster->members.count;
    if (TUNE(TRACE, 0)) fprintf(stderr, "W %lu %u\n", work, count);
    stats[9] += work; stats[10] += count;
    count = 0;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        Member *own = &cluster->members.at[member];
        own->redirected |= own->principal && own->trajectory != NONE;
        count += own->redirected;
    }
    for (uint32_t member = 1; member < cluster->members.count && count > 0; member++) {
        const Member *own = &cluster->members.at[member];
        if (own->redirected) {
            region->trajectories.at[own->trajectory].spent += (budget_charge((float)solving / (float)count) + (float)(work - solving) / (float)count) / body_budget(plan_island(region->commons->plan, own->body));
        }
    }
}

static bool is_current(Region *region, const Event *event) {
    for (int i = 0; i < 2; i++) {
        const Trajectory *trajectory = find_trajectory(region, event->body[i]);
        if (event->version[i] != (trajectory ? trajectory->version : 0)) {
            return false;
        }
    }
    return event->time < 1 - 0x1p-30;
}

static void repair_event(Region *region, const Event *event) {
    const Scene *scene = region->scene;
    Repair repair = {.region = region, .cluster = &region->cluster, .event = event, .since = 1, .most_work = UINT64_MAX};
    const double spent = count_event(&repair);
    region->cluster.problem.work = 0;
    repair.bouncing = spent > 0.25              ? BOUNCE_NONE
                      : repair.stalls > MOST_STALLS ? BOUNCE_TOGETHER
                                                    : BOUNCE_IN_TURN;
    if (repair.bouncing == BOUNCE_NONE && spent <= 1) {
        const uint32_t body = event->body[!body_is_dynamic(&scene->bodies.at[event->body[0]])];
        const Glide glide = present_glide(region, body);
        report_inexact(region, body, glide_center(&glide, region->now), dvec_length(glide.shift) * (1 - region->now));
    }
    if (spent > 1) {
        stats[11]++;
        if (TUNE(TRACE, 0)) fprintf(stderr, "ZONE %u %u\n", event->body[0] - 1, event->body[1] - 1);
        merge_zones(region, event, false);
    } else {
        const RowMeaning *crushed = solve_event(&repair);
        if (crushed) {
            const uint32_t body = scene->pieces.at[crushed->contact.piece[SIDE_A]].body;
            dismiss_cluster(region);
            merge_zones(region, &(Event){.body = {body, body}}, true);
        }
    }
    if (!region_has_stopped(region)) {
        sweep_cluster(region);
        if (event->piece[0] != NONE && is_current(region, event)) {
            sweep_again(region, event);
        }
    }
    dismiss_cluster(region);
}

void redo_island(Region *region, uint32_t index) {
    const Island *island = &region->commons->plan->islands.at[index];
    IslandPlan *plan = &region->commons->islands.at[index];
    const uint32_t *bodies = region->commons->plan->slots.at + island->first_slot;
    for (uint32_t i = 0; i < island->body_count; i++) {
        if (find_trajectory(region, bodies[i]) && find_trajectory(region, bodies[i])->changed) {
            return; // it has been solved with a neighbour
        }
    }
    for (uint32_t i = 0; i < island->body_count; i++) {
        Trajectory *trajectory = body_trajectory(region, bodies[i]);
        if (!trajectory) {
            return;
        }
        trajectory->leg.end = 0;
        trajectory->leg.velocity[1] = trajectory->leg.velocity[0];
        trajectory->coasting = false;
        trajectory->next_mate = bodies[(i + 1) % island->body_count];
    }
    const Event event = {.body = {bodies[0], bodies[0]}, .piece = {NONE, NONE}};
    Repair repair = {.region = region, .cluster = &region->cluster, .event = &event, .since = 1,
                     .most_work = rigid_allowance(island)};
    region->cluster.problem.work = 0;
    region->counts[PHYSIM_COUNT_SUBSTEPS]++;
    const bool done = !solve_event(&repair) && !repair.abandoned && !region_has_stopped(region);
    plan->work = done ? (float)region->cluster.problem.work / (float)island->body_count : INFINITY;
    if (done) {
        sweep_cluster(region);
    }
    dismiss_cluster(region);
    for (uint32_t i = 0; i < island->body_count && !done; i++) {
        Trajectory *trajectory = find_trajectory(region, bodies[i]);
        trajectory->leg.end = 1;
        trajectory->leg.velocity[1] = twist_from(region->scene->end_velocities.at[bodies[i]]);
        trajectory->coasting = true;
    }
    if (!done) {
        report_inexact(region, plan->worst, region->scene->bodies.at[plan->worst].center, plan->error);
    }
}

void repair_region(Region *region) {
    while (region->queue.count > 0 && !region_has_stopped(region)) {
        const Event event = queue_pop(&region->queue);
        if (!is_current(region, &event)) {
            continue;
        }
        region->now = event.time;
        if (event.engaging) {
            engage(region, &event);
        } else {
            region->counts[PHYSIM_COUNT_SUBSTEPS]++;
            repair_event(region, &event);
        }
    }
    region->counts[PHYSIM_COUNT_SOLVES] += region->cluster.problem.passes;
}

__attribute__((destructor)) static void dump_stats(void) {
    if (getenv("STATS")) fprintf(stderr, "open %lu (members %lu) closed %lu (members %lu) plans %lu legends %lu unconverged %lu short %lu integ %lu work %luk redirected %lu zones %lu | direct %lu ipm %lu ipmsteps %lu ipmfail %lu dear %lu par %lu intf %lu passes %luk\n", stats[0], stats[3], stats[1], stats[4], stats[2], stats[5], stats[6], stats[7], stats[8], stats[9] / 1000, stats[10], stats[11], stats[12], stats[13], stats[14], stats[15], stats[16], stats[17], stats[18], stats[20] / 1000);
}
