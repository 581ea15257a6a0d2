// What a joint may do to its bodies' energy in a step of length h.
//   A motor of speed s and greatest force f gives at most f·|s|·h.
//   A spring of frequency ω, at a distance C from its target, holds m·ω²·C²/2. Its effective mass m
//   is at most the bodies' reduced mass, and equals that if the spring turns neither of them.
//   A stop takes energy when it is struck, and none while the joint rests against it.
#include "tool/referee/state.h"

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
} Ends;

static inline void add_end(const Referee *referee, uint32_t body, DVec anchor, bool slides,
                           Ends *ends) {
    if (body == SCENARIO_NONE) {
        return;
    }
    const PhysimMass *mass = &referee->model.solids.at[body].mass;
    const BodyChange *change = &referee->changes.at[body];
    const double lever = dvec_distance(anchor, mass->center);
    ends->inverse_mass += mass->mass > 0 ? 1 / mass->mass : 0;
    ends->inverse_inertia += mass->inertia > 0 ? 1 / mass->inertia : 0;
    ends->speed += change->top_speed + change->gain + change->top_spin * lever;
    ends->reach = dmax(ends->reach, mass->mass > 0 ? referee->model.solids.at[body].reach : 0);
    ends->spin += change->top_spin;
    ends->levered |=
        mass->inertia > 0 && (slides || lever > 1e-9 * sqrt(mass->inertia / mass->mass));
}

static bool is_angular(const PhysimJointDef *def) {
    return def->type == PHYSIM_JOINT_REVOLUTE || def->type == PHYSIM_JOINT_WELD;
}

static void add_spring(const PhysimJointDef *def, const Ends *ends, double first, double last,
                       double h, JointWork *work) {
    const double inverse = is_angular(def) ? ends->inverse_inertia : ends->inverse_mass;
    const double frequency = 2 * TRIG_PI * def->spring_hz;
    const double stiffness = inverse > 0 ? frequency * frequency / inverse : 0;
    const double before =
        stiffness * (first - def->spring_target) * (first - def->spring_target) / 2;
    const double after = stiffness * (last - def->spring_target) * (last - def->spring_target) / 2;
    work->supply += dmax(before, after);
    if (def->spring_damping > 0 || (ends->levered && !is_angular(def))) {
        work->traits |= TRAIT_LOSSY;
    } else {
        work->first_stored = before;
        work->last_stored = after;
        work->phase = frequency * h;
    }
}

static void add_stops(const Referee *referee, const PhysimJointDef *def, const Ends *ends,
                      double first, double last, JointState *joint) {
    const ScenarioTolerances *tolerances = &referee->scenario->tolerances;
    const double near = is_angular(def) ? tolerances->limit_angular : tolerances->limit_linear;
    const bool is_rope = def->type == PHYSIM_JOINT_DISTANCE && joint->lower <= 0;
    const double lower = is_rope ? -INFINITY : joint->lower;
    const Stop stop = last >= joint->upper - near ? STOP_UPPER
                      : last <= lower + near      ? STOP_LOWER
                                                  : STOP_NONE;
    const double speed =
        fabs(last - first) * referee->scenario->hz * (is_angular(def) ? ends->reach : 1);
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
        near + 2 * (is_angular(def) ? ends->spin : ends->speed) / referee->scenario->hz;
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

static void add_drives(const Referee *referee, const ScenarioJoint *joint, double first,
                       double last, JointState *state) {
    const PhysimJointDef *def = &joint->def;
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
        add_spring(def, &ends, first, last, h, work);
    }
    if (state->has_limits) {
        add_stops(referee, def, &ends, first, last, state);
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

void joint_work_measure(const Referee *referee, uint32_t index, double first, double last) {
    const ScenarioJoint *joint = &referee->scenario->joints.at[index];
    const PhysimJointDef *def = &joint->def;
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
    if (def->has_motor || def->has_spring || state->has_limits || def->type == PHYSIM_JOINT_MOTOR ||
        def->type == PHYSIM_JOINT_PULLEY) {
        add_drives(referee, joint, first, last, state);
    }
}
