#include "guard/project.h"

#include "guard/impact.h"
#include "guard/policy.h"

enum {
    MOST_BENDINGS = 8,
    INERTIA_GROWTH = 16,
    MOST_BACKTRACKS = 5,
};

static double rest_depth(const RowMeaning *meaning, bool closed) {
    return closed ? 0 : resting_share * meaning->contact.lasting;
}

static void aim_contacts(Cluster *cluster, double time, bool closed) {
    const Twist *velocities = cluster_twists(cluster, VELOCITY_AFTER);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        row->active = false;
        row->impulse = 0;
        if (meaning->role == ROW_MOTOR) {
            cluster_hold_motor(cluster, i, cluster_twists(cluster, PATH_AFTER));
        }
        if (meaning->role != ROW_CONTACT || meaning->pending) {
            continue;
        }
        const double rate = meaning->touching ? 0 : constraint_rate(row, velocities);
        if (!will_rebound(cluster->scene, meaning, rate) &&
            !(closed && -rate * time > meaning->gap + meaning->contact.allowed &&
              !meaning->touching)) {
            constraint_set(row, -dmax(meaning->gap + rest_depth(meaning, closed), 0) / time, 0,
                           INFINITY);
        }
    }
}

// Returns the most that any joint would end from where it should, over its tolerance. Joints give a
// little, so that where they cannot all be closed it is not the contacts that yield.
static double aim_joints(Cluster *cluster, const Twist *path, double time) {
    double largest = 0;
    for (uint32_t i = 0; i < cluster->meanings.count && cluster->joints.count > 0; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        if (meaning->role != ROW_RIGID && meaning->role != ROW_LIMIT) {
            continue;
        }
        const bool rigid = meaning->role == ROW_RIGID;
        const double rest = rigid ? meaning->joint.rest : 0;
        const double change =
            dclamp(rest - meaning->gap, rigid ? -most_correction : -INFINITY, most_correction) -
            meaning->curvature;
        const double miss = change - time * constraint_rate(row, path);
        constraint_set(row, change / time, rigid ? -INFINITY : 0, INFINITY);
        row->give = joint_give * row->inverse_mass;
        largest =
            dmax(rigid ? fabs(miss) / cluster->joint_tolerance
                       : miss / limit_tolerance(cluster->scene,
                                                cluster->joints.at[meaning->joint.index].kind),
                 largest);
    }
    return largest;
}

static void scale_inertias(Cluster *cluster, double factor) {
    for (uint32_t member = 0; member < cluster->members.count; member++) {
        Weight *weight = &cluster->problem.weights.at[member];
        weight->angular = dtensor_scale(1 / factor, weight->angular);
    }
    problem_changed(&cluster->problem);
    problem_weigh(&cluster->problem);
}

// Rows hold only near the path that they were made for, so a correction may not set a jointed body
// turning far. Returns false if it had to be cut short for that.
static bool keep_to_trust_region(const Cluster *cluster, const Twist *first, Twist *path,
                                 double time) {
    double share = 1;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const DSpin before = twist_angular(first[member]);
        const DSpin after = twist_angular(path[member]);
        const double most = dspin_size(before) + most_corrected_turn / time;
        if (dspin_size(after) > most &&
            cluster->scene->bodies.at[cluster->members.at[member].body].jointed) {
            share = dmin(dspin_share_within(before, after, most), share);
        }
    }
    for (uint32_t member = 1; share < 1 && member < cluster->members.count; member++) {
        path[member] = twist_lerp(first[member], path[member], share);
    }
    return share == 1;
}

// Joints that are jammed can ask for a correction that leaves them wider open than none would.
static void backtrack(Cluster *cluster, const Twist *first, Twist *path, double time,
                      double uncorrected) {
    for (int halving = 0; halving < MOST_BACKTRACKS; halving++) {
        cluster_bend_joints(cluster, path, time);
        if (aim_joints(cluster, path, time) <= uncorrected) {
            return;
        }
        for (uint32_t member = 1; member < cluster->members.count; member++) {
            path[member] = twist_lerp(first[member], path[member], 0.5);
        }
    }
}

// A taut chain seems cheapest to shorten by turning its light links, which overshoot. So while a
// correction does not help, turning is made dearer.
static bool project_with_joints(Cluster *cluster, Twist *path, double time) {
    const double tolerance = 1;
    Twist *first = cluster_twists(cluster, TWIST_SPARE);
    Twist *best = cluster_twists(cluster, TWIST_BEST);
    double least = INFINITY;
    double inertia = 1;
    problem_weigh(&cluster->problem);
    cluster_copy(cluster, first, path);
    cluster_bend_joints(cluster, path, time);
    const double uncorrected = aim_joints(cluster, path, time);
    double before = uncorrected;
    for (int bending = 0; bending < MOST_BENDINGS && least > tolerance; bending++) {
        cluster_copy(cluster, path, first);
        cluster_solve(cluster, path);
        cluster_bend_joints(cluster, path, time);
        const double miss = aim_joints(cluster, path, time);
        if (!(miss >= least)) {
            least = miss;
            cluster_copy(cluster, best, path);
        }
        if (miss > tolerance && miss > before / 2 && bending > 0) {
            inertia *= INERTIA_GROWTH;
            scale_inertias(cluster, INERTIA_GROWTH);
            cluster_bend_joints(cluster, first, time);
            aim_joints(cluster, first, time);
            for (uint32_t i = 0; i < cluster->meanings.count; i++) {
                cluster->problem.rows.at[i].impulse = 0;
            }
        }
        before = miss;
    }
    cluster_copy(cluster, path, best);
    if (inertia > 1) {
        scale_inertias(cluster, 1 / inertia);
    }
    if (keep_to_trust_region(cluster, first, path, time) && least <= tolerance) {
        return true;
    }
    if (!cluster->sinking) {
        backtrack(cluster, first, path, time, dmax(uncorrected, tolerance));
    }
    return false;
}

static void restore_joints(Cluster *cluster) {
    for (uint32_t i = 0; i < cluster->meanings.count && cluster->joints.count > 0; i++) {
        const RowRole role = cluster->meanings.at[i].role;
        if (role == ROW_RIGID || role == ROW_LIMIT) {
            cluster->problem.rows.at[i].give = 0;
        }
    }
}

// Errors too small to matter are not worth a solve.
static bool solve_paths(Cluster *cluster, Twist *path, double time) {
    const double tolerance = path_tolerance(cluster->scene, cluster->finest);
    const Effort effort = cluster->effort;
    cluster->effort.least_speed = tolerance / 4 / time;
    bool whole = true;
    if (cluster->joints.count > 0) {
        whole = project_with_joints(cluster, path, time);
        restore_joints(cluster);
    } else {
        cluster_solve(cluster, path);
    }
    cluster->effort = effort;
    return whole;
}

bool project_paths(Cluster *cluster, double time, bool closed) {
    Twist *path = cluster_twists(cluster, PATH_AFTER);
    const uint32_t size = solve_size(cluster->joints.count, cluster->motors);
    const double open =
        closed ? 0 : allowed_joint_error(cluster->scene, cluster->thinnest, size) / 2;
    cluster->joint_tolerance = dmax(path_tolerance(cluster->scene, cluster->thinnest), open / 2);
    if (!closed) {
        cluster_bend_joints(cluster, cluster_twists(cluster, PATH_BEFORE), time);
    }
    for (uint32_t i = 0; i < cluster->meanings.count && cluster->joints.count > 0; i++) {
        RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role == ROW_RIGID) {
            const double rate =
                constraint_rate(&cluster->problem.rows.at[i], cluster_twists(cluster, PATH_BEFORE));
            meaning->joint.rest =
                dclamp(meaning->gap + time * rate + meaning->curvature, -open, open);
        }
    }
    aim_contacts(cluster, time, closed);
    return solve_paths(cluster, path, time);
}

// Returns the farthest that it asks any contact to go. In a closed cluster all that touch go the
// same share of the way to flush, so that supports which are in truth level stay so.
static double aim_outwards(Cluster *cluster, double time, bool closed) {
    const Scene *scene = cluster->scene;
    const Twist *path = cluster_twists(cluster, PATH_AFTER);
    const double steady = scene->settings.method.push_speed * time;
    double deepest = 0;
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        if (meaning->role == ROW_CONTACT &&
            -meaning->gap > (closed ? 2 * touching_gap(scene, meaning->contact.deep)
                                    : meaning->contact.lasting)) {
            deepest = dmax(-meaning->gap, deepest);
        }
    }
    double farthest = 0;
    for (uint32_t i = 0; i < cluster->meanings.count && deepest > 0; i++) {
        const RowMeaning *meaning = &cluster->meanings.at[i];
        Constraint *row = &cluster->problem.rows.at[i];
        row->impulse = 0;
        // One that is buried has nothing left to lose, and must not hold in one that is sinking.
        row->active &= !(cluster->sinking && is_buried(meaning));
        if (meaning->role != ROW_CONTACT || !row->active ||
            !(closed ? meaning->touching : -meaning->gap > meaning->contact.lasting)) {
            continue;
        }
        const double share = dmin(steady / deepest + (is_sinking(meaning) ? 0.5 : 0), 1);
        const double distance = share * (-meaning->gap - rest_depth(meaning, closed));
        row->target = distance / time;
        farthest = dmax(distance - time * constraint_rate(row, path), farthest);
    }
    return farthest;
}

// Contacts that contradict each other, as in a wedge, can ask for far more motion than any one of
// them wanted, and then get only a share of it.
void push_out(Cluster *cluster, double time, bool closed) {
    const Scene *scene = cluster->scene;
    const Twist *path = cluster_twists(cluster, PATH_AFTER);
    Twist *pushed = cluster_twists(cluster, PATH_PUSHED);
    cluster_copy(cluster, pushed, path);
    const double wanted = aim_outwards(cluster, time, closed);
    if (!(wanted > path_tolerance(scene, cluster->finest))) {
        return;
    }
    const double residual = cluster->residual;
    cluster->residual = 0;
    solve_paths(cluster, pushed, time);
    const bool met = cluster->residual == 0;
    cluster->residual = residual;
    const double most = dmax(most_push_leverage * wanted, scene->settings.method.push_speed * time);
    double excess = 1;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Twist change = twist_scale(time, twist_sub(pushed[member], path[member]));
        const Body *body = &scene->bodies.at[cluster->members.at[member].body];
        excess = dmax(dmax(body_motion(body, change) / most,
                           dspin_size(twist_angular(change)) / most_joint_turn),
                      excess);
    }
    for (uint32_t member = 1; excess > 1 && member < cluster->members.count; member++) {
        pushed[member] = twist_lerp(path[member], pushed[member], 1 / excess);
    }
    // Rows that cannot all be met yield together, and none of them may end deeper for that.
    if (excess > 1 || !met) {
        aim_contacts(cluster, time, closed);
        solve_paths(cluster, pushed, time);
    }
}
