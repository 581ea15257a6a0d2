// Momentum errors. In a step of length h, a group that touches nothing fixed keeps
//     ΔP = h·Σ F          for P = Σ m·v
//     ΔL = h·Σ (τ + r×F)  for L = Σ (I·ω + m·r×u)
// where F and τ come from gravity and events, m and I are a member's mass and inertia, v and ω its
// velocity and spin, and r and u its place and velocity against the group's centre of mass. Errors
// build up in two accounts, each of which is a fault when it passes its leeway.
#include "tool/referee/generic/state.h"

static const double negligible_share = 1e-3; // of the speed that is too small to count

// The group as one particle, at the start of the step and at the end.
typedef struct Centre {
    double mass;
    DVec place[2], velocity[2];
    DVec acceleration;
} Centre;

// Sums over a group, for either kind of momentum.
typedef struct Tally {
    DVec error;
    double explained; // by damping, and by the ways in which engines place impulses
    double stake;     // the sizes of the members' momenta
    double noise;     // the momentum of the speed that is too small to count
    double leeway;    // from earlier steps
    uint32_t suspect; // the member that changed most
    double most_changed;
} Tally;

static Centre centre_of(const Referee *referee, const Group *group) {
    Centre centre = {0};
    for (uint32_t body = group->first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        centre.mass += referee->model.solids.at[body].mass.mass;
    }
    for (uint32_t body = group->first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        const TrackedBody *tracked = &referee->bodies.at[body];
        const BodyChange *change = &referee->changes.at[body];
        const double share = referee->model.solids.at[body].mass.mass / centre.mass;
        centre.place[0] = dvec_add_scaled(centre.place[0], share, tracked->path.start.center);
        centre.place[1] = dvec_add_scaled(centre.place[1], share, tracked->path.end.center);
        centre.velocity[0] = dvec_add_scaled(centre.velocity[0], share, change->first_velocity);
        centre.velocity[1] = dvec_add_scaled(centre.velocity[1], share, tracked->state.velocity);
        centre.acceleration = dvec_add_scaled(centre.acceleration, 1 / centre.mass, change->force);
    }
    return centre;
}

static inline void note_suspect(Tally *tally, uint32_t body, double change) {
    if (change > tally->most_changed) {
        tally->most_changed = change;
        tally->suspect = body;
    }
}

// Damping acts on its velocity all through the step, which may then have been far from the last.
static bool may_have_swung(const Referee *referee, uint32_t body) {
    return referee->bodies.at[body].live_joints > 0 || referee->companies.at[body].contacts > 1 ||
           referee->motions.at[body].has_waypoints;
}

static void add_linear(const Referee *referee, uint32_t body, Tally *tally) {
    const BodyChange *change = &referee->changes.at[body];
    const Ledger *ledger = &referee->ledgers.at[body];
    const double mass = referee->model.solids.at[body].mass.mass;
    tally->error = dvec_add(tally->error, dvec_add_scaled(ledger->momentum, mass, change->kick));
    const double swing = may_have_swung(referee, body) ? 2 * change->top_speed : change->kick_size;
    tally->explained += mass * (change->leeway + change->drag * swing);
    tally->stake += mass * change->top_speed;
    tally->noise += mass * referee->scenario->tolerances.ghost_speed;
    tally->leeway += ledger->momentum_leeway;
    note_suspect(tally, body, mass * change->kick_size);
}

static void add_spin(const Referee *referee, uint32_t body, Tally *tally) {
    const BodyChange *change = &referee->changes.at[body];
    const Ledger *ledger = &referee->ledgers.at[body];
    const Solid *solid = &referee->model.solids.at[body];
    const Path *path = &referee->bodies.at[body].path;
    const DSpin kick = spin_momentum(&solid->mass, path->end.turn, change->spin_kick);
    const double swing =
        may_have_swung(referee, body) ? 2 * change->top_spin : dspin_size(change->spin_kick);
    tally->error =
        dvec_add(tally->error, spin_as_vector(dspin_add(ledger->angular_momentum, kick)));
    tally->explained += change->spin_drag * (mass_greatest_moment(&solid->mass) *
                                                 (change->spin_drag * change->top_spin + swing) +
                                             dspin_size(change->torque) * referee->dt);
    tally->stake +=
        mass_moment_about(&solid->mass, path->start.turn, change->first_spin) * change->top_spin;
    tally->noise += solid->mass.mass * solid->reach * referee->scenario->tolerances.ghost_speed;
    tally->leeway += ledger->angular_leeway;
    note_suspect(tally, body, dspin_size(kick));
}

// A contact's impulse may act anywhere in its gap, and engines move bodies to take out overlaps.
static void add_orbit(const Referee *referee, const Centre *centre, uint32_t body, Tally *tally) {
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    const TrackedBody *tracked = &referee->bodies.at[body];
    const BodyChange *change = &referee->changes.at[body];
    const double mass = referee->model.solids.at[body].mass.mass;
    const double h = referee->dt;
    const DVec first = dvec_sub(tracked->path.start.center, centre->place[0]);
    const DVec last = dvec_sub(tracked->path.end.center, centre->place[1]);
    const DVec first_velocity = dvec_sub(change->first_velocity, centre->velocity[0]);
    const DVec last_velocity = dvec_sub(tracked->state.velocity, centre->velocity[1]);
    const DVec force = dvec_add_scaled(change->force, -mass, centre->acceleration);
    const double lever = sqrt(dmax(dvec_dot(first, first), dvec_dot(last, last)));
    const double speed = sqrt(
        dmax(dvec_dot(first_velocity, first_velocity), dvec_dot(last_velocity, last_velocity)));
    const double gap = referee->companies.at[body].contacts > 0 ? tolerances->ghost_distance : 0;
    const DSpin turned =
        dspin_sub(dvec_cross(last, last_velocity), dvec_cross(first, first_velocity));
    const DSpin torque = dvec_cross(dvec_lerp(first, last, 0.5), force);
    tally->error = dvec_add(
        tally->error, spin_as_vector(dspin_sub(dspin_scale(mass, turned), dspin_scale(h, torque))));
    tally->explained += h * h * speed * dvec_length(force) +
                        mass * (gap * change->kick_size + change->stray * speed +
                                change->drag * lever * (change->top_speed + change->gain));
    tally->stake += mass * lever * speed;
    tally->noise += mass * lever * tolerances->ghost_speed;
}

// Leaves in the tally the error and the leeway that go on to the next step.
static void settle(const Referee *referee, Tally *tally, const char *unit, RefereeWorker *worker) {
    const double size = dvec_length(tally->error);
    const double unexplained = dmax(size - tally->explained, 0);
    const double share = referee->scenario->tolerances.momentum;
    tally->leeway = dmax(tally->leeway, share * tally->stake + tally->noise);
    if (unexplained > tally->leeway) {
        worker_report(worker, body_incident(referee, INCIDENT_MOMENTUM_ERROR, tally->suspect,
                                            unexplained, unit));
    }
    const bool goes_on = unexplained > 0 && unexplained <= tally->leeway;
    tally->error = goes_on ? dvec_scale(unexplained / size, tally->error) : (DVec){0};
    tally->leeway = goes_on ? tally->leeway : 0;
}

// Returns the group's mass.
static double judge_free_group(const Referee *referee, const Group *group, Tally *linear,
                               Tally *angular, RefereeWorker *worker) {
    const Centre centre = group->size > 1
                              ? centre_of(referee, group)
                              : (Centre){.mass = referee->model.solids.at[group->first].mass.mass};
    uint32_t locked = group->traits & TRAIT_TWISTING ? PHYSIM_ALL_AXES : 0;
    for (uint32_t body = group->first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        locked |= mass_locked_axes(&referee->model.solids.at[body].mass);
        add_linear(referee, body, linear);
        add_spin(referee, body, angular);
        if (group->size > 1) {
            add_orbit(referee, &centre, body, angular);
        }
    }
    const uint32_t reported = worker->incidents.count;
    settle(referee, linear, "N s", worker);
    // A stray impulse has a moment too, which is the same fault.
    if (locked != PHYSIM_ALL_AXES && worker->incidents.count == reported) {
        angular->error = spin_as_vector(spin_without(locked, vector_as_spin(angular->error)));
        settle(referee, angular, "N m s", worker);
    } else {
        *angular = (Tally){0};
    }
    return centre.mass;
}

// Most free groups are one body, whose error is far too small to be worth carrying.
static bool flies_freely(const Referee *referee, const Group *group) {
    const BodyChange *change = &referee->changes.at[group->first];
    const double least = negligible_share * referee->scenario->tolerances.ghost_speed;
    return group->size == 1 && change->kick_size <= change->leeway + least &&
           dspin_size(change->spin_kick) * referee->model.solids.at[group->first].reach <= least;
}

void momentum_judge(const Referee *referee, const Group *group, RefereeWorker *worker) {
    if (!group->owes_momentum &&
        ((group->traits & TRAIT_ANCHORED) || flies_freely(referee, group))) {
        return;
    }
    Tally linear = {.suspect = group->first};
    Tally angular = linear;
    const double mass = group->traits & TRAIT_ANCHORED
                            ? 0
                            : judge_free_group(referee, group, &linear, &angular, worker);
    for (uint32_t body = group->first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        const double share = mass > 0 ? referee->model.solids.at[body].mass.mass / mass : 0;
        Ledger *ledger = &referee->ledgers.at[body];
        ledger->owes_momentum = linear.leeway > 0 || angular.leeway > 0;
        ledger->momentum = dvec_scale(share, linear.error);
        ledger->momentum_leeway = share * linear.leeway;
        ledger->angular_momentum =
            share > 0 ? dspin_scale(share, vector_as_spin(angular.error)) : (DSpin){0};
        ledger->angular_leeway = share * angular.leeway;
    }
}
