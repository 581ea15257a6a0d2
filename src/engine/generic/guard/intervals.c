#include "guard/intervals.h"

#include "guard/accounts.h"
#include "guard/members.h"
#include "guard/policy.h"
#include "guard/soft_couples.h"

// A path that would shift by less than a hair is not worth sweeping again.
static bool keeps_its_interval(const Repair *repair, uint32_t member) {
    const Scene *scene = repair->region->scene;
    const Cluster *cluster = repair->cluster;
    const Member *own = &cluster->members.at[member];
    const Body *body = &scene->bodies.at[own->body];
    const Trajectory *trajectory = &repair->region->trajectories.at[own->trajectory];
    const Twist change =
        twist_sub(cluster_twists(cluster, PATH_PUSHED)[member],
                  sweep_velocity(&trajectory->interval.sweep, scene->step.exact_dt));
    if (own->principal &&
        (repair->stalls > 0 || cluster->sinking || repair->event->piece[0] == NONE)) {
        return false;
    }
    return !own->bound && !own->live && !repair->integrated &&
           body_motion(body, change) * repair->time <
               (body->jointed
                    ? path_tolerance(scene, cluster->thinnest) / 4
                    : negligible_change * allowed_overlap(scene, body_core_depth(scene, body),
                                                          trajectory->laxity, 0));
}

static Twist capped(const Scene *scene, Twist velocity) {
    const PhysimMethod *method = &scene->settings.method;
    const double speed = method->max_speed > 0 ? dvec_length(twist_linear(velocity)) : 0;
    const double scale = speed > method->max_speed ? method->max_speed / speed : 1;
    const double spin =
        method->max_rotation > 0 ? method->max_rotation / scene->step.exact_dt : INFINITY;
    return twist_of(dvec_scale(scale, twist_linear(velocity)),
                    dspin_capped(twist_angular(velocity), spin));
}

static void change_final_velocity(Trajectory *trajectory, Twist velocity) {
    const Twist change = twist_sub(velocity, trajectory->interval.velocity[1]);
    trajectory->changed |= twist_dot(change, change) > 0;
    trajectory->coasting |= twist_dot(change, change) > 0;
    trajectory->interval.velocity[1] = velocity;
    trajectory->interval.pseudo = twist_sub(trajectory->interval.pseudo, change);
}

static Twist bulge_of(const Repair *repair, uint32_t member, Twist last) {
    const Cluster *cluster = repair->cluster;
    if (!repair->integrated || cluster->joints.count == 0) {
        return (Twist){0};
    }
    return twist_sub(cluster_twists(cluster, VELOCITY_HALF_WAY)[member],
                     twist_lerp(cluster_twists(cluster, VELOCITY_AFTER)[member], last, 0.5));
}

// An interval that ends early has done its pushing out by then, and an integrated one its bending.
static void give_interval(const Repair *repair, uint32_t member, Twist velocity, double end) {
    Region *region = repair->region;
    Cluster *cluster = repair->cluster;
    const Member *own = &cluster->members.at[member];
    Trajectory *trajectory = member_trajectory(region, member);
    const uint32_t root = cohort_root(cluster, member);
    Trajectory *first = member_trajectory(region, root);
    trajectory->next_mate = root == member ? own->body : first->next_mate;
    first->next_mate = own->body;
    trajectory->cohort = region->cohorts + root;
    trajectory->coasting = !own->live;
    const float laxity = laxity_of(cluster_size(cluster), 0);
    trajectory->laxity = own->live
                             ? laxity + laxity_of(0, trajectory->repeats)
                             : maxf(trajectory->laxity, laxity) + laxity_of(0, own->principal);
    // A short interval's correction of its joints would overshoot if it went on after that
    // interval.
    const bool spent = end < 1 && (repair->integrated || cluster->joints.count > 0);
    const Twist lasting = cluster_twists(cluster, end < 1 ? PATH_AFTER : PATH_PUSHED)[member];
    const Twist pseudo = spent ? (Twist){0} : twist_sub(lasting, velocity);
    start_interval(
        region, trajectory, own->pose, cluster_twists(cluster, PATH_PUSHED)[member],
        (Interval){.end = end,
                   .velocity = {cluster_twists(cluster, VELOCITY_AFTER)[member], velocity},
                   .bulge = bulge_of(repair, member, velocity),
                   .lag = cluster_twists(cluster, LAG)[member],
                   .pseudo = pseudo});
}

// Rows that contradict each other have to yield, and their forces then mean nothing.
static bool is_jammed(const Cluster *cluster) {
    const double least = least_impact(cluster->scene, cluster->thinnest);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const Constraint *row = &cluster->problem.rows.at[i];
        if (cluster->meanings.at[i].role != ROW_SPRING && row->give * fabs(row->impulse) > least) {
            return true;
        }
    }
    return false;
}

// The solver starts the next step from those of the interval's second half. A contact that closed
// on the way was stopped in that half, and bears at most what it did in the first.
static void keep_forces(const Repair *repair) {
    Cluster *cluster = repair->cluster;
    if (!repair->closed) {
        return;
    }
    const bool jammed = is_jammed(cluster);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        double *second = &cluster->problem.rows.at[i].impulse;
        const double first = meaning->impulse - *second;
        if (meaning->role <= ROW_FRICTION && !meaning->touching) {
            *second = dclamp(*second, dmin(first, 0), dmax(first, 0));
        }
    }
    keep_cluster_forces(repair->region, jammed ? INFINITY : repair->time / 2);
}

static void report_hits(const Repair *repair) {
    Region *region = repair->region;
    Scene *scene = region->scene;
    const Cluster *cluster = repair->cluster;
    for (uint32_t i = 0; i < cluster->meanings.count && scene->settings.contact_events; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role != ROW_CONTACT || is_soft(meaning->contact.piece) ||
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

void give_intervals(const Repair *repair) {
    Region *region = repair->region;
    Cluster *cluster = repair->cluster;
    const double end = region->now + repair->time / region->scene->step.exact_dt;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        Member *own = &cluster->members.at[member];
        if (own->trajectory == NONE) {
            continue;
        }
        const Twist velocity =
            capped(region->scene, cluster_twists(cluster, VELOCITY_AT_END)[member]);
        own->redirected = !keeps_its_interval(repair, member);
        if (own->redirected) {
            give_interval(repair, member, velocity, end < 1 - shortest_interval / 2 ? end : 1);
        } else {
            change_final_velocity(member_trajectory(region, member), velocity);
        }
    }
    region->cohorts += cluster->members.count;
    keep_forces(repair);
    enter_in_accounts(repair);
    report_hits(repair);
}
