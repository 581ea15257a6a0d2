#include "guard/conserve.h"

#include "guard/policy.h"
#include "guard/tumbling.h"
#include "scene/turning.h"

#include <string.h>

static DSpin moment(const Weight *masses, DVec arm, Twist velocity) {
    return dspin_add(dspin_scale(masses->linear, dvec_cross(arm, twist_linear(velocity))),
                     dtensor_times(masses->angular, twist_angular(velocity)));
}

static double kinetic(const Weight *masses, Twist velocity) {
    return twist_dot(velocity, weight_times(masses, velocity)) / 2;
}

// NULL for a member that cannot be pushed.
static CohortTotals *totals_of(Cluster *cluster, uint32_t member) {
    return cluster->members.at[member].trajectory == NONE
               ? NULL
               : &cluster->totals.at[cohort_root(cluster, member)];
}

static void note_row(Cluster *cluster, const RowMeaning *meaning, const Constraint *row,
                     const Twist *half_way) {
    CohortTotals *totals = NULL;
    bool held = row->end_count < 2;
    bool carried = false;
    for (uint32_t end = 0; end < row->end_count; end++) {
        CohortTotals *own = totals_of(cluster, row->ends[end].body);
        totals = own ? own : totals;
        carried |= !own;
    }
    if (!totals) {
        return;
    }
    const RowRole role = meaning->role;
    if (role > ROW_FRICTION) {
        const JointKind kind = cluster->joints.at[meaning->joint.index].kind;
        held |= kind == JOINT_PULLEY || kind == JOINT_GEAR;
        totals->jointed = true;
        totals->anchored |= held;
    }
    totals->twisted |= held || carried;
    totals->driven |= carried || meaning->belt_rate != 0;
    // A spring's impulse does its work at the velocities of the interval's middle, half along its
    // first direction and half along its last. Either alone takes a whirl for a stretch.
    totals->excess_energy -=
        role == ROW_SPRING ? meaning->impulse * (meaning->rate + constraint_rate(row, half_way)) / 2
                           : 0;
    // A motor does no more work than it would at its full speed.
    totals->excess_energy -= role == ROW_MOTOR ? meaning->impulse * meaning->joint.speed : 0;
    totals->lossy |= role != ROW_RIGID && !(role == ROW_LIMIT && meaning->touching);
}

static void add_mass(const Cluster *cluster, uint32_t member, double time, CohortTotals *totals) {
    const Member *own = &cluster->members.at[member];
    const Body *body = &cluster->scene->bodies.at[own->body];
    const Twist end = cluster_twists(cluster, VELOCITY_AT_END)[member];
    const double mass = 1.0 / body->inverse_mass;
    totals->mass += mass;
    const double share = mass / totals->mass;
    totals->center[0] = dvec_lerp(totals->center[0], own->pose.center, share);
    totals->center[1] = dvec_lerp(totals->center[1], end_center(cluster, member, time), share);
    totals->velocity = dvec_lerp(totals->velocity, twist_linear(end), totals->anchored ? 0 : share);
    totals->twisted |= body_is_locked(body);
    totals->driven |= tensor_is_zero(body->inverse_inertia) && !dspin_is_zero(twist_angular(end));
    totals->lossy |= body->linear_damping > 0 || body->angular_damping > 0;
}

static void add_motion(const Cluster *cluster, uint32_t member, Twist half_way, double time,
                       CohortTotals *totals) {
    const Scene *scene = cluster->scene;
    const Member *own = &cluster->members.at[member];
    const Body *body = &scene->bodies.at[own->body];
    const Weight first_masses = body_masses(body, own->pose.rotation);
    const Weight masses = body_masses(body, end_rotation(cluster, member, time));
    const Twist start = cluster_twists(cluster, VELOCITY_AFTER)[member];
    const Twist end = cluster_twists(cluster, VELOCITY_AT_END)[member];
    const DVec first_arm = dvec_sub(own->pose.center, totals->center[0]);
    const DVec arm = dvec_sub(end_center(cluster, member, time), totals->center[1]);
    const Twist last_kick =
        twist_sub(member_accelerated(cluster, member, half_way, time / 2), half_way);
    const Twist fall =
        twist_scale(own->live ? time : 0, twist_from(body_acceleration(scene, body)));
    totals->inertia =
        dtensor_add(totals->inertia,
                    dtensor_add(masses.angular, dtensor_scale(masses.linear, dtensor_of_arm(arm))));
    totals->momentum = dspin_add(totals->momentum, moment(&masses, arm, end));
    totals->excess_momentum =
        dspin_add(totals->excess_momentum,
                  dspin_sub(moment(&masses, arm, twist_sub(end, last_kick)),
                            moment(&first_masses, first_arm,
                                   member_accelerated(cluster, member, start, time / 2))));
    totals->energy += kinetic(&masses, twist_sub(end, twist_along(totals->velocity)));
    totals->excess_energy += kinetic(&masses, end) - kinetic(&first_masses, start) -
                             twist_dot(half_way, weight_times(&first_masses, fall));
}

typedef struct Projection {
    DSpin spin, new_spin; // Ω
    double scale;         // of u
    double flight_scale;  // of its centre's velocity
} Projection;

static double turning_energy(const CohortTotals *totals, DSpin spin) {
    return dspin_dot(dtensor_times(totals->inertia, spin), spin) / 2;
}

// For an interval that is this share of the step.
static Projection projection_of(const CohortTotals *totals, double share) {
    Projection projection = {.scale = 1, .flight_scale = 1};
    if (!totals->twisted) {
        projection.spin = dtensor_solve(totals->inertia, totals->momentum);
        projection.new_spin =
            dspin_sub(projection.spin, dtensor_solve(totals->inertia, totals->excess_momentum));
    }
    const double turning = turning_energy(totals, projection.spin);
    const double new_turning = turning_energy(totals, projection.new_spin);
    const double inner = dmax(totals->energy - turning, 0);
    const double excess = totals->excess_energy + new_turning - turning;
    const double allowed = most_step_gain * share * totals->energy;
    if (totals->driven || (totals->lossy && excess <= allowed)) {
        return projection;
    }
    if (inner > 0) {
        projection.scale = sqrt(dclamp(1 - excess / inner, 0, 1 + most_restored_energy));
    }
    if (excess - inner > allowed && new_turning > 0) {
        projection.new_spin =
            dspin_scale(sqrt(dmax(1 - (excess - inner) / new_turning, 0)), projection.new_spin);
    }
    // Only what holds it can have thrown it as a whole.
    const double flight = totals->mass * dvec_dot(totals->velocity, totals->velocity) / 2;
    if (excess - inner > allowed && totals->twisted && flight > 0) {
        projection.flight_scale = sqrt(dmax(1 - (excess - inner) / flight, 0));
    }
    return projection;
}

static void project_member(Cluster *cluster, uint32_t member, double time,
                           const CohortTotals *totals) {
    const Projection projection = projection_of(totals, time / cluster->scene->step.exact_dt);
    const DVec arm = dvec_sub(end_center(cluster, member, time), totals->center[1]);
    const DSpin change = dspin_sub(projection.new_spin, projection.spin);
    Twist *end = &cluster_twists(cluster, VELOCITY_AT_END)[member];
    const Twist rest = twist_sub(twist_sub(*end, twist_along(totals->velocity)),
                                 twist_of(dspin_cross(projection.spin, arm), projection.spin));
    *end = twist_add(twist_add_scaled(*end, projection.scale - 1, rest),
                     twist_of(dvec_add_scaled(dspin_cross(change, arm), projection.flight_scale - 1,
                                              totals->velocity),
                              change));
}

void conserve(Cluster *cluster, const Twist *half_way, double time) {
    const uint32_t count = cluster->members.count;
    if (cluster->joints.count == 0 || !SCENE_RESIZE(cluster->scene, cluster->totals, count)) {
        return;
    }
    memset(cluster->totals.at, 0, count * sizeof *cluster->totals.at);
    for (uint32_t i = 0; i < cluster->meanings.count; i++) {
        if (cluster->meanings.at[i].impulse != 0) {
            note_row(cluster, &cluster->meanings.at[i], &cluster->problem.rows.at[i], half_way);
        }
    }
    for (int pass = 0; pass < 3; pass++) {
        for (uint32_t member = 1; member < count; member++) {
            CohortTotals *totals = totals_of(cluster, member);
            if (!totals || !totals->jointed) {
                continue;
            }
            if (pass == 0) {
                add_mass(cluster, member, time, totals);
            } else if (pass == 1) {
                add_motion(cluster, member, half_way[member], time, totals);
            } else {
                project_member(cluster, member, time, totals);
            }
        }
    }
}
