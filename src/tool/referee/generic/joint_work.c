// What a joint may do to its bodies' energy in a step of length h.
//   A motor of speed s and greatest force f gives at most f·|s|·h.
//   A spring of frequency ω, at a distance C from its target, holds m·ω²·C²/2. Its effective mass m
//   is at most the bodies' reduced mass, and equals that if the spring turns neither of them.
//   A stop takes energy when it is struck, and none while the joint rests against it.
#include "tool/referee/generic/state.h"

enum {
    // An engine may spread an impact over a few steps.
    FRAMES_TO_REST = 3,
};

// A stop that is met at this share of the bodies' speed takes next to none of their energy.
static const double resting_share = 0.02;
// A joint that turns by more in a step, in rad, may leave its stop and strike it again unseen.
static const double most_resting_turn = 0.5;
// A pulley stops before either rope runs out. One with less than this share may be there.
static const double short_rope_share = 0.1;

// Of the two bodies together.
typedef struct Ends {
    double inverse_mass, inverse_inertia;
    double speed, spin; // the most by which their points and their spins can differ
    double reach;       // of the larger, if it can move
    bool levered;       // a force at an anchor would turn its body
    bool lopsided;      // its spring has no one inertia to work against
} Ends;

// `pivot` is the one axis about which the joint turns, or zero. About any other than a principal
// axis engines differ on the inertia, and this takes the greatest.
static inline void add_inertia(const Mass *mass, DRot turn, DSpin pivot, Ends *ends) {
    const double least = 1 / mass_moment_about(mass, turn, pivot);
    const double inverse = dspin_dot(pivot, spin_response(mass, turn, pivot));
    ends->inverse_inertia += dspin_is_zero(pivot) ? least : dmin(least, inverse);
    ends->lopsided |= fabs(inverse - least) > 1e-6 * least;
}

static inline DRot last_turn_of(const Referee *referee, uint32_t body) {
    return body == SCENARIO_NONE ? DROT_IDENTITY : referee->bodies.at[body].path.end.turn;
}

static void add_inertias(const Referee *referee, const ScenarioJoint *joint,
                         const JointState *state, Ends *ends) {
    const uint32_t bodies[] = {joint->a, joint->b};
    const DRot turns[] = {last_turn_of(referee, joint->a), last_turn_of(referee, joint->b)};
    const bool has_pivot = DIMENSIONS == 2 || joint->def.type == PHYSIM_JOINT_REVOLUTE;
    const DSpin pivot = has_pivot ? joint_pivot(&state->datum, turns[0], turns[1]) : (DSpin){0};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        if (bodies[i] != SCENARIO_NONE && mass_turns(&referee->model.solids.at[bodies[i]].mass)) {
            add_inertia(&referee->model.solids.at[bodies[i]].mass, turns[i], pivot, ends);
        }
    }
}

static inline void add_end(const Referee *referee, uint32_t body, DVec anchor, bool slides,
                           Ends *ends) {
    if (body == SCENARIO_NONE) {
        return;
    }
    const Mass *mass = &referee->model.solids.at[body].mass;
    const BodyChange *change = &referee->changes.at[body];
    const double lever = dvec_distance(anchor, mass->center);
    ends->inverse_mass += mass->mass > 0 ? 1 / mass->mass : 0;

    ends->speed += change->top_speed + change->gain + change->top_spin * lever;
    ends->reach = dmax(ends->reach, mass->mass > 0 ? referee->model.solids.at[body].reach : 0);
    ends->spin += change->top_spin;
    ends->levered |= mass_turns(mass) &&
                     (slides || lever > 1e-9 * sqrt(mass_greatest_moment(mass) / mass->mass));
}

// `first` and `last` are its strains.
static void add_spring(const JointDef *def, const Ends *ends, double first, double last, double h,
                       JointWork *work) {
    const double inverse = joint_is_angular(def) ? ends->inverse_inertia : ends->inverse_mass;
    const double frequency = 2 * TRIG_PI * def->spring_hz;
    const double stiffness = inverse > 0 ? frequency * frequency / inverse : 0;
    const double before = stiffness * first * first / 2;
    const double after = stiffness * last * last / 2;
    work->supply += dmax(before, after);
    if (def->spring_damping > 0 || (joint_is_angular(def) ? ends->lopsided : ends->levered)) {
        work->traits |= TRAIT_LOSSY;
    } else {
        work->first_stored = before;
        work->last_stored = after;
        work->phase = frequency * h;
    }
}

static void add_stops(const Referee *referee, const JointDef *def, const Ends *ends, double first,
                      double last, JointState *joint) {
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    const double near =
        joint_is_angular(def) ? tolerances->limit_angular : tolerances->limit_linear;
    const bool is_rope = def->type == PHYSIM_JOINT_DISTANCE && joint->lower <= 0;
    const double lower = is_rope ? -INFINITY : joint->lower;
    const Stop stop = last >= joint->upper - near ? STOP_UPPER
                      : last <= lower + near      ? STOP_LOWER
                                                  : STOP_NONE;
    const double speed =
        fabs(last - first) * referee->scenario->hz * (joint_is_angular(def) ? ends->reach : 1);
    const double spin =
        dmax(ends->spin, def->type == PHYSIM_JOINT_DISTANCE ? ends->speed / last : 0);
    const bool rests = spin <= most_resting_turn * referee->scenario->hz && stop == joint->stop &&
                       speed <= tolerances->ghost_speed + resting_share * ends->speed;
    const uint32_t frames = rests ? joint->frames_at_stop + 1 : 1;
    joint->frames_at_stop = frames < FRAMES_TO_REST ? frames : FRAMES_TO_REST;
    joint->stop = stop;
    if (stop != STOP_NONE && frames >= FRAMES_TO_REST) {
        joint->work.traits |= TRAIT_AT_STOP;
        return;
    }
    const double travel =
        near + 2 * (joint_is_angular(def) ? ends->spin : ends->speed) / referee->scenario->hz;
    if (dmax(first, last) + travel >= joint->upper || dmin(first, last) - travel <= lower) {
        joint->work.traits |= TRAIT_LOSSY;
    }
}

static bool may_run_out(const Referee *referee, uint32_t body, DVec anchor, DVec ground,
                        double room) {
    if (body == SCENARIO_NONE) {
        return false;
    }
    const DVec lever = dvec_sub(anchor, referee->model.solids.at[body].mass.center);
    return dvec_distance(pose_point(&referee->bodies.at[body].path.end, lever), ground) < room;
}

static void add_drives(const Referee *referee, const ScenarioJoint *joint, const Reading *first,
                       const Reading *last, JointState *state) {
    const JointDef *def = &joint->OWN(def);
    const double h = 1 / referee->scenario->hz;
    JointWork *work = &state->work;
    Ends ends = {0};
    add_end(referee, joint->a, def->anchor_a, def->type != PHYSIM_JOINT_DISTANCE, &ends);
    add_end(referee, joint->b, def->anchor_b, false, &ends);
    if (def->has_motor && def->motor_max > 0) {
        work->supply += def->motor_max * fabs(state->motor_speed) * h;
        work->traits |= TRAIT_LOSSY;
    }
    if (def->has_spring) {
        if (joint_is_angular(def)) {
            add_inertias(referee, joint, state, &ends);
        }
        add_spring(def, &ends, first->strain, last->strain, h, work);
    }
    if (state->has_limits) {
        add_stops(referee, def, &ends, first->coordinate, last->coordinate, state);
    }
    if (dmax(first->beyond_cone, last->beyond_cone) + 2 * h * ends.spin >=
        -referee->scenario->tolerances.limit_angular) {
        work->traits |= TRAIT_LOSSY;
    }
    if (def->type == PHYSIM_JOINT_MOTOR) {
        work->traits |= TRAIT_LOSSY | TRAIT_TWISTING | (def->correction > 0 ? TRAIT_POWERED : 0);
    } else if (def->type == PHYSIM_JOINT_PULLEY) {
        const double room = short_rope_share * state->rigid_length + 2 * h * ends.speed;
        if (def->slack || may_run_out(referee, joint->a, def->anchor_a, def->ground_a, room) ||
            may_run_out(referee, joint->b, def->anchor_b, def->ground_b, room)) {
            work->traits |= TRAIT_LOSSY;
        }
    }
}

static bool was_driven(const Referee *referee, uint32_t body) {
    return body != SCENARIO_NONE && referee->motions.at[body].driven;
}

void joint_work_measure(const Referee *referee, uint32_t index, const Reading *first,
                        const Reading *last) {
    const ScenarioJoint *joint = &referee->scenario->joints.at[index];
    const JointDef *def = &joint->OWN(def);
    JointState *state = &referee->joints.at[index];
    // Velocities that a joint does not allow are stopped as in an impact.
    if (referee->step == 1 || state->changed || was_driven(referee, joint->a) ||
        was_driven(referee, joint->b)) {
        state->jerked = FRAMES_TO_REST;
    }
    const bool jerked = state->jerked > 0;
    state->jerked -= jerked;
    state->work = (JointWork){.traits = (jerked || state->doubtful ? TRAIT_LOSSY : 0) |
                                        (state->excused || state->unknown ? TRAIT_UNKNOWN : 0)};
    if (def->has_motor || def->has_spring || state->has_limits || joint_has_cone(def) ||
        def->type == PHYSIM_JOINT_MOTOR || def->type == PHYSIM_JOINT_PULLEY) {
        add_drives(referee, joint, first, last, state);
    }
}
