#include "guard/advance.h"

#include "guard/gather.h"
#include "guard/integrate.h"
#include "guard/policy.h"
#include "guard/project.h"
#include "guard/sight.h"
#include "guard/tumbling.h"

enum {
    MOST_SHORTENINGS = 5,
};

// A contact that curves sinks a little before each of its events. What a long interval pushes out
// it would not get to, so once one is sinking the interval is only a few times as long as the last.
// Nor does any member go out of sight in it.
static double time_ahead(const Repair *repair) {
    double share = dmax(1 - repair->region->now, 0x1p-20);
    if (repair->repeats >= HURRIED_REPEATS && repair->cluster->sinking) {
        share = dmin(share, dmax(4 * repair->since, shortest_hurry));
    }
    const Scene *scene = repair->region->scene;
    const Cluster *cluster = repair->cluster;
    double time = share * scene->step.exact_dt;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Member *own = &cluster->members.at[member];
        if (own->trajectory != NONE) {
            const DVec velocity = twist_linear(cluster_twists(cluster, VELOCITY_AFTER)[member]);
            time *= share_in_sight(scene, &scene->bodies.at[own->body], own->pose.center,
                                   vec_from(dvec_scale(time, velocity)));
        }
    }
    return time;
}

// Whether forces act in it, or its joints turn too far for their velocities to be left as they are.
static bool needs_integrating(const Repair *repair) {
    const Cluster *cluster = repair->cluster;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        if (cluster->members.at[member].live) {
            return true;
        }
    }
    const Twist *velocities = cluster_twists(cluster, VELOCITY_AFTER);
    return dmax(cluster_joint_spin(cluster, velocities), cluster_wobble(cluster, velocities)) *
               repair->time >
           most_coasting_turn;
}

static void set_effort(const Repair *repair) {
    const Scene *scene = repair->region->scene;
    Cluster *cluster = repair->cluster;
    cluster->effort = repair->closed || repair->stalls > MOST_STALLS ? exact_effort : rough_effort;
    cluster->effort.tolerance =
        dmax(cluster->effort.tolerance / cluster->members.count, exact_effort.tolerance);
    cluster->effort.least_speed = least_solved_speed(scene, cluster->thinnest);
    cluster->residual = 0;
    cluster->coasting_time = repair->closed ? 0 : (1 - repair->region->now) * scene->step.exact_dt;
    problem_weigh(&cluster->problem);
    for (uint32_t i = 0; i < cluster->meanings.count && repair->region->drivers.count > 0; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role == ROW_CONTACT && meaning->contact.driven) {
            cluster->problem.rows.at[i].give =
                kinematic_give * cluster->problem.rows.at[i].inverse_mass;
        }
    }
}

// For an interval of `time` at most. False if its joints turn too far in that to be kept whole.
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
        const Twist path = twist_add_scaled(cluster_twists(cluster, PATH_BEFORE)[member],
                                            1 / repair->time, cluster_twists(cluster, LAG)[member]);
        cluster_twists(cluster, PATH_AFTER)[member] = twist_add(
            path, twist_sub(end[member], cluster_twists(cluster, VELOCITY_BEFORE)[member]));
    }
    return project_paths(cluster, repair->time, repair->closed) ||
           dmax(cluster_joint_spin(cluster, cluster_twists(cluster, PATH_BEFORE)),
                cluster_joint_spin(cluster, cluster_twists(cluster, PATH_AFTER))) *
                   repair->time <
               most_joint_turn / 4;
}

// A link that whirls, or a body that tumbles, needs an interval for each quarter radian, which a
// body short of budget cannot have.
static void calm_links(const Repair *repair, Twist *velocities) {
    const Scene *scene = repair->region->scene;
    const double most = calmed_turn / scene->step.exact_dt;
    for (uint32_t member = 1; member < repair->cluster->members.count; member++) {
        const Member *own = &repair->cluster->members.at[member];
        if (own->trajectory != NONE && (scene->bodies.at[own->body].jointed ||
                                        body_can_tumble(&scene->bodies.at[own->body]))) {
            velocities[member] = twist_of(twist_linear(velocities[member]),
                                          dspin_capped(twist_angular(velocities[member]), most));
        }
    }
}

// A coasting body goes on along the solver's path. That of a linkage which whirls is no guide.
static void forget_whirling_paths(Cluster *cluster) {
    Twist *paths = cluster_twists(cluster, PATH_BEFORE);
    if (cluster_joint_spin(cluster, paths) * cluster->coasting_time <= most_coasting_turn) {
        return;
    }
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Body *body = &cluster->scene->bodies.at[cluster->members.at[member].body];
        if (body->jointed && !body->particle) {
            paths[member] = cluster_twists(cluster, VELOCITY_BEFORE)[member];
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
    forget_whirling_paths(cluster);
    cluster_copy(cluster, after, before);
    if (repair->bouncing == BOUNCE_NONE) {
        calm_links(repair, after);
    }
    const bool struck = resolve_cluster_impact(cluster, after, repair->bouncing);
    repair->time = time_ahead(repair);
    const bool warm = repair->closed && (!struck || repair->event->piece[0] == NONE);
    for (int attempt = 0; !find_paths(repair, warm) && attempt < MOST_SHORTENINGS; attempt++) {
        repair->time /= 4;
    }
}

// A kinematic body that leaves no room has to yield. Returns the body that is then pressed deepest,
// if that is well in, or NONE.
static uint32_t find_crushed(const Repair *repair) {
    const Scene *scene = repair->region->scene;
    const Cluster *cluster = repair->cluster;
    const Twist *path = cluster_twists(cluster, PATH_AFTER);
    bool yielding = false;
    double deepest = crushed_depth;
    uint32_t crushed = NONE;
    for (uint32_t i = 0; i < cluster->meanings.count && repair->region->drivers.count > 0; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        const Constraint *row = &cluster->problem.rows.at[i];
        if (meaning->role != ROW_CONTACT || !row->active) {
            continue;
        }
        yielding |= row->give > 0 && (row->target - constraint_rate(row, path)) * repair->time >
                                         touching_gap(scene, meaning->contact.deep);
        const uint32_t body = meaning->contact.body[SIDE_A];
        if (-meaning->gap > deepest * meaning->contact.deep &&
            body_is_dynamic(&scene->bodies.at[body]) && !is_held(repair->region, body)) {
            deepest = -meaning->gap / meaning->contact.deep;
            crushed = body;
        }
    }
    return yielding ? crushed : NONE;
}

bool plan_repair(Repair *repair) {
    Region *region = repair->region;
    Cluster *cluster = repair->cluster;
    repair->closed = gather_cluster(region, repair->event, repair->repeats);
    cluster->problem.most_work = repair->most_work;
    uint32_t round = 0;
    do {
        if (region_has_stopped(region)) {
            return false;
        }
        plan_paths(repair);
    } while (!repair->closed && cluster->problem.work < repair->most_work &&
             widen_cluster(region, round++, repair->repeats));
    repair->crushed = find_crushed(repair);
    if (repair->crushed != NONE) {
        return false;
    }
    push_out(cluster, repair->time, repair->closed);
    if (repair->integrated) {
        integrate_second_half(cluster, repair->time);
    }
    return cluster->problem.work <= repair->most_work && !region_has_stopped(region);
}
