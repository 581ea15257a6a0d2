// Energy spikes and leaks. Over a step of length h, a group's members balance as
//     ΔK = Σ (F·Δx + τ·Δθ) + supplied − absorbed
// for their kinetic energy K, the forces F and torques τ of gravity and events, and their shifts Δx
// and turns Δθ. The states give only bounds on the last two terms. What those leave unexplained
// builds up in two accounts, each of which is a fault when it passes its leeway.
#include "tool/referee/generic/state.h"

// A stack rises as it eases out of its overlaps. That is no spike up to this many times the speed
// that is too small to count.
static const double easing_factor = 10;
static const double most_sway = 0.85; // so that a spring that is stopped dead is never excused

static const double rounding_share = 1e-3; // of a speed that is taken from single-precision places

// Sums over a group, in J.
typedef struct Balance {
    double first, last;      // kinetic energy
    double work;             // of the forces, along the real paths
    double most_work;        // along any path that an integrator might have taken
    double supply, capacity; // the most that can have been given, and taken
    JointWork springs;
    double noise; // of the speeds and heights that are too small to count
    double swing; // how far an integrator's energy strays and comes back, and bodies settle
    double weight;
    Account gained, lost;
    uint32_t gainer, loser; // the members whose energy changed most
    double most_gained, most_lost;
} Balance;

// A member's claim on its group's accounts.
static inline double weight_of(const Referee *referee, uint32_t body) {
    const State *state = &referee->bodies.at[body].state;
    const Mass *mass = &referee->model.solids.at[body].mass;
    const double least = referee->scenario->tolerances.ghost_speed;
    return kinetic(mass, &referee->bodies.at[body].path.end, state->velocity,
                   state->angular_velocity) +
           mass->mass * least * least;
}

// A rigid support at velocity u and spin ω does the work u·J + ω·L, where J and L are the impulse
// and its moment about the support. This bounds one member's part of that.
static double work_of_support(const Referee *referee, uint32_t support, uint32_t body) {
    const BodyChange *change = &referee->changes.at[body];
    const Mass *mass = &referee->model.solids.at[body].mass;
    const BodyMotion *motion = &referee->motions.at[support];
    const double hz = referee->scenario->hz;
    const double speed = hz * dvec_length(motion->shift);
    const double impulse = mass->mass * (change->kick_size * (1 + change->drag) + change->leeway);
    const double lever = dvec_distance(referee->bodies.at[support].path.start.center,
                                       referee->bodies.at[body].path.start.center);
    const double moment =
        lever * impulse +
        dspin_size(spin_momentum(mass, referee->bodies.at[body].path.end.turn, change->spin_kick)) *
            (1 + change->spin_drag) +
        mass->mass * change->top_speed * (change->top_speed + 2 * speed) / hz;
    return speed * impulse + hz * motion->turn * moment;
}

// The speed at which a body still closes on the one piece that it touches.
static double closing_speed(const Referee *referee, uint32_t body) {
    const ModelPiece *own = &referee->model.pieces.at[referee->companies.at[body].piece];
    const ModelPiece *other = &referee->model.pieces.at[referee->companies.at[body].other];
    const TrackedBody *a = &referee->bodies.at[body];
    const TrackedBody *b = &referee->bodies.at[other->body];
    const DVec normal = overlap_measure(own, &a->path.end, other, &b->path.end, INFINITY).normal;
    return dmax(dvec_dot(dvec_sub(a->state.velocity, b->state.velocity), normal), 0);
}

// What a member's frictionless contacts may have taken. An impact takes at most the kinetic energy
// of the velocities that it changes (Carnot), plus J·w if its impulse J leaves a closing speed w to
// the next step. An elastic one takes none unless it is slower than the restitution threshold u,
// and then μ·u²/2: the reduced mass μ is at most a quarter of the sum, unless a wall backs one.
static double capacity_of_contacts(const Referee *referee, const Group *group, uint32_t body) {
    const Company *company = &referee->companies.at[body];
    const BodyChange *change = &referee->changes.at[body];
    const Mass *mass = &referee->model.solids.at[body].mass;
    const double carnot =
        kinetic(mass, &referee->bodies.at[body].path.end, change->kick, change->spin_kick);
    const double impulse = sqrt(2 * mass->mass * carnot);
    const bool once = meets_once_at_most(referee, body);
    if (company->traits & TRAIT_INELASTIC) {
        return !once ? INFINITY : impulse > 0 ? carnot + impulse * closing_speed(referee, body) : 0;
    }
    const double threshold = referee->scenario->restitution_threshold;
    if (once && change->kick_size > threshold + 2 * change->gain) {
        return 0;
    }
    const double reduced = group->traits & TRAIT_ANCHORED ? mass->mass : mass->mass / 4;
    return company->contacts *
           dmin(carnot + impulse * threshold, reduced * threshold * threshold / 2);
}

// Each joint is counted at the first of its bodies that is dynamic.
static void add_joints(const Referee *referee, uint32_t body, Balance *balance) {
    const TrackedBody *tracked = &referee->bodies.at[body];
    for (uint32_t i = 0; i < tracked->link_count; i++) {
        const uint32_t index = referee->links.at[tracked->first_link + i];
        const uint32_t b = referee->scenario->joints.at[index].b;
        const JointState *joint = &referee->joints.at[index];
        if (joint->live && (b == body || referee->model.solids.at[b].mass.mass == 0)) {
            balance->supply += joint->work.supply;
            balance->springs.first_stored += joint->work.first_stored;
            balance->springs.last_stored += joint->work.last_stored;
            balance->springs.phase = dmax(balance->springs.phase, joint->work.phase);
        }
    }
}

static void add_member(const Referee *referee, uint32_t body, Balance *balance) {
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    const TrackedBody *tracked = &referee->bodies.at[body];
    const BodyChange *change = &referee->changes.at[body];
    const Mass *mass = &referee->model.solids.at[body].mass;
    const State *state = &tracked->state;
    const double dt = referee->dt;
    const double first =
        kinetic(mass, &tracked->path.start, change->first_velocity, change->first_spin);
    const double last = kinetic(mass, &tracked->path.end, state->velocity, state->angular_velocity);
    const double work = dvec_dot(change->force, referee->motions.at[body].shift) +
                        dspin_dot(change->torque, path_turn(&tracked->path));
    const double power = dmax(dvec_dot(change->force, change->first_velocity) +
                                  dspin_dot(change->torque, change->first_spin),
                              dvec_dot(change->force, state->velocity) +
                                  dspin_dot(change->torque, state->angular_velocity));
    const double least = mass->mass * tolerances->ghost_speed * tolerances->ghost_speed;
    const double load = mass->mass * change->gain * referee->scenario->hz;
    balance->first += first;
    balance->last += last;
    balance->work += work;
    const double most = dmax(work, power * dt);
    const double easing = (referee->companies.at[body].contacts > 0 ? easing_factor : 1) *
                          tolerances->ghost_speed * load * dt;
    balance->most_work += most < 0 ? dmin(most + easing, 0) : most;
    balance->noise += least / 2 + (last + first > least ? load * tolerances->ghost_distance : 0);
    balance->swing +=
        (load * change->top_speed + dspin_size(change->torque) * change->top_spin) * dt +
        (last + first > least ? 0 : load * tolerances->ghost_distance);
    balance->weight += last + least;
    const double gain = last - first - work;
    if (gain > balance->most_gained) {
        balance->most_gained = gain;
        balance->gainer = body;
    }
    if (-gain > balance->most_lost) {
        balance->most_lost = -gain;
        balance->loser = body;
    }
}

static Balance balance_of(const Referee *referee, const Group *group) {
    const bool struck_at_stop = (group->traits & TRAIT_AT_STOP) && (group->traits & TRAIT_TOUCHING);
    // Between two supports, one of which moves, a body can be squeezed to any speed.
    const bool wedged = group->carried && group->support == SEVERAL;
    Balance balance = {.supply = (group->traits & TRAIT_POWERED) || wedged ? INFINITY : 0,
                       .capacity = (group->traits & TRAIT_LOSSY) || group->carried || struck_at_stop
                                       ? INFINITY
                                       : 0,
                       .gainer = group->first,
                       .loser = group->first};
    for (uint32_t body = group->first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        const BodyChange *change = &referee->changes.at[body];
        const Ledger *ledger = &referee->ledgers.at[body];
        add_member(referee, body, &balance);
        if (referee->companies.at[body].sprung) {
            add_joints(referee, body, &balance);
        }
        if (group->carried && !wedged) {
            balance.supply += work_of_support(referee, group->support, body);
        }
        if (change->drag > 0 || (change->spin_drag > 0 && change->top_spin > 0)) {
            balance.capacity = INFINITY;
        } else if (balance.capacity < INFINITY && referee->companies.at[body].contacts > 0) {
            balance.capacity += capacity_of_contacts(referee, group, body);
        }
        if (group->owes_energy) {
            account_add(&balance.gained, ledger->gained);
            account_add(&balance.lost, ledger->lost);
        }
    }
    return balance;
}

// A contact of restitution e may give back e² of what it took, even in a later step. So while it
// lasts, that much of a loss stands to the group's credit.
static Account add_gain(const Referee *referee, const Group *group, const Balance *balance) {
    const double share = referee->scenario->tolerances.energy_spike;
    const double returned = group->restitution * group->restitution;
    const Account *old = &balance->gained;
    const double credit = returned > 0 ? dmin(old->excess, 0) : 0;
    const double gain = balance->last - balance->first - balance->most_work;
    double excess = dmax(old->excess, credit) + gain;
    if (excess < credit) {
        excess = credit + returned * (excess - credit);
    }
    if (excess > 0) {
        const double stored = group->reserve ? dmax(*group->reserve + credit, 0) : 0;
        excess = dmax(excess - balance->supply - stored, 0);
    }
    // What was supplied is known no better than the states are, even if the group began at rest.
    const double supplied = dclamp(gain, 0, balance->supply);
    const double leeway = share * balance->first + rounding_share * supplied + balance->noise;
    return (Account){excess, old->excess > 0 ? dmax(old->leeway, leeway) : leeway};
}

// The states do not show what a soft body's links hold. They start with nothing, and so hold at
// most all that has vanished from its groups and not come back.
static double reserve_after(double reserve, const Balance *balance) {
    const double gain = balance->last - balance->first - balance->work;
    return dmax(reserve + balance->supply - dmax(balance->gained.excess, 0) - gain, 0);
}

static Account add_loss(const Referee *referee, const Balance *balance) {
    const double share = referee->scenario->tolerances.energy_leak;
    const Account *old = &balance->lost;
    const double first = balance->first + balance->springs.first_stored;
    const double last = balance->last + balance->springs.last_stored;
    // The share by which symplectic Euler lets a spring's energy swing, for a phase ω·h.
    const double phase = balance->springs.phase;
    const double sway = phase > 0 ? dmin(phase / (1 + phase / 2), most_sway) : 0;
    const double leeway = (share + sway) * dmax(first, last) + balance->noise + balance->swing;
    return (Account){dmax(old->excess + first + balance->work - last - balance->capacity, 0),
                     old->excess > 0 ? dmax(old->leeway, leeway) : leeway};
}

void energy_judge(const Referee *referee, const Group *group, RefereeWorker *worker) {
    const Balance balance = balance_of(referee, group);
    Account gained = add_gain(referee, group, &balance);
    Account lost = add_loss(referee, &balance);
    if (group->reserve) {
        *group->reserve = reserve_after(*group->reserve, &balance);
    }
    if (gained.excess > gained.leeway) {
        worker_report(worker, body_incident(referee, INCIDENT_ENERGY_SPIKE, balance.gainer,
                                            gained.excess, "J"));
        gained.excess = 0;
    }
    if (lost.excess > lost.leeway) {
        worker_report(
            worker, body_incident(referee, INCIDENT_ENERGY_LEAK, balance.loser, lost.excess, "J"));
        lost.excess = 0;
    }
    const bool owes = (gained.excess != 0 || lost.excess != 0) && balance.weight > 0;
    if (!owes && !group->owes_energy) {
        return;
    }
    const double per_weight = owes ? 1 / balance.weight : 0;
    for (uint32_t body = group->first; body != SCENARIO_NONE; body = next_member(referee, body)) {
        const double share = owes ? weight_of(referee, body) * per_weight : 0;
        Ledger *ledger = &referee->ledgers.at[body];
        ledger->owes_energy = owes;
        ledger->gained = account_part(gained, gained.excess != 0 ? share : 0);
        ledger->lost = account_part(lost, lost.excess != 0 ? share : 0);
    }
}
