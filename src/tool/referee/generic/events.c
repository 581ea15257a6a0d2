// What a scenario's events do to the state that the next path starts from, and what they leave in
// doubt.
#include "tool/referee/generic/state.h"

// Δv = J/m and Δω = (L + r×J)/I, for an impulse J at r from the centre and an angular impulse L.
void mass_apply_impulse(const Mass *mass, DVec center, const ScenarioEvent *event, State *state) {
    DSpin twist = event->has_angular_impulse ? own_spin(event->angular_impulse) : (DSpin){0};
    if (event->has_impulse && mass->mass > 0) {
        const DVec impulse = own_vector(event->impulse);
        const DVec arm = event->has_point ? dvec_sub(own_vector(event->point), center) : (DVec){0};
        state->velocity = dvec_add_scaled(state->velocity, 1 / mass->mass, impulse);
        twist = dspin_add(twist, dvec_cross(arm, impulse));
    }
    if (mass_turns(mass)) {
        state->angular_velocity =
            dspin_add(state->angular_velocity, spin_response(mass, state_turn(state), twist));
    }
}

static void apply_to_body(Referee *referee, const ScenarioEvent *event) {
    const uint32_t body = event->index;
    const PhysimBodyType type = referee->scenario->bodies.at[body].def.type;
    TrackedBody *tracked = &referee->bodies.at[body];
    State *state = &tracked->state;
    tracked->at_rest = false;
    referee->motions.at[body].driven = true;
    *state = OWN(event_set_state)(event, referee->scenario->hz, *state);
    if (event->has_position || event->has_angle) {
        tracked->path.end = motion_pose(referee, body, state);
        tracked->teleported = referee->motions.at[body].disturbed = true;
    }
    if (type == PHYSIM_BODY_STATIC) {
        state->velocity = (DVec){0};
        state->angular_velocity = (DSpin){0};
    }
    mass_apply_impulse(&referee->model.solids.at[body].mass, tracked->path.end.center, event,
                       state);
    tracked->force = event->has_force ? own_vector(event->force) : tracked->force;
    tracked->torque = event->has_torque ? own_spin(event->torque) : tracked->torque;
    if (event->has_enabled) {
        tracked->enabled = event->enabled || tracked->doubtful;
        referee->motions.at[body].disturbed = true;
        joints_refresh(referee, body);
    }
}

static void apply_to_joint(Referee *referee, const ScenarioEvent *event) {
    JointState *joint = &referee->joints.at[event->index];
    const uint32_t body = joint->ends[1];
    joint->changed |= event->has_limits || event->has_enabled;
    joint->motor_speed = event->has_motor_speed ? event->motor_speed : joint->motor_speed;
    // A gear that has slipped has no one right way back.
    joint->doubtful |= referee->scenario->joints.at[event->index].def.type == PHYSIM_JOINT_GEAR;
    if (event->has_limits) {
        joint->has_limits = true;
        joint->lower = event->lower;
        joint->upper = event->upper;
    }
    if (event->has_enabled) {
        joint->enabled = (event->enabled || joint->unknown) && !joint->broken;
        referee->motions.at[body].disturbed = true;
        joints_refresh(referee, body);
    }
}

// The referee does not work out a blast's impulses, so whatever is in reach may get any.
static void apply_explosion(Referee *referee, const Explosion *explosion) {
    for (uint32_t body = 0; body < referee->bodies.count; body++) {
        const Solid *solid = &referee->model.solids.at[body];
        TrackedBody *tracked = &referee->bodies.at[body];
        if (solid->mass.mass > 0 &&
            dvec_distance(tracked->path.end.center, own_vector(explosion->center)) <=
                explosion->radius + solid->reach) {
            referee->motions.at[body].unknown = true;
            tracked->at_rest = false;
        }
    }
}

static void apply_to_world(Referee *referee, const ScenarioEvent *event) {
    if (event->has_explosion) {
        apply_explosion(referee, &event->explosion);
    }
    if (event->has_gravity) {
        referee->gravity = own_vector(event->gravity);
        for (uint32_t i = 0; i < referee->bodies.count; i++) {
            referee->bodies.at[i].at_rest = false;
        }
    }
}

static void doubt_body(Referee *referee, uint32_t body, const ScenarioEvent *event) {
    TrackedBody *tracked = &referee->bodies.at[body];
    referee->motions.at[body].unknown = true;
    if (!tracked->doubtful && (event->has_position || event->has_angle || event->has_enabled)) {
        tracked->doubtful = tracked->enabled = true;
        referee->motions.at[body].disturbed = true;
        joints_refresh(referee, body);
    }
}

// A trace does not tell when a trigger fired, so it may have in any step.
static void doubt_targets(Referee *referee, const ScenarioEvent *event) {
    if (event->target == EVENT_BODY) {
        doubt_body(referee, event->index, event);
    } else if (event->target == EVENT_JOINT) {
        referee->joints.at[event->index].unknown = true;
    } else if (event->target == EVENT_ALL_BODIES || event->has_gravity) {
        for (uint32_t body = 0; body < referee->bodies.count; body++) {
            if (referee->model.solids.at[body].mass.mass > 0) {
                doubt_body(referee, body, event);
            }
        }
    } else if (event->has_explosion) {
        apply_explosion(referee, &event->explosion);
    }
}

// A joint acts in the step in which it breaks, but need not hold in it.
static void take_breaks(Referee *referee, const History *history) {
    for (; referee->next_break < history->breaks.count; referee->next_break++) {
        JointState *joint = &referee->joints.at[history->breaks.at[referee->next_break].joint];
        joint->doubtful = joint->broken = true;
    }
}

void events_apply(Referee *referee) {
    const Scenario *scenario = referee->scenario;
    const History *history = referee->frame->history;
    for (ScenarioEvent event; agenda_next(&referee->agenda, history, referee->step, &event);) {
        if (event.target == EVENT_BODY) {
            apply_to_body(referee, &event);
        } else if (event.target == EVENT_JOINT) {
            apply_to_joint(referee, &event);
        } else {
            apply_to_world(referee, &event);
        }
    }
    if (history) {
        take_breaks(referee, history);
        return;
    }
    for (uint32_t i = 0; referee->has_triggers && i < scenario->events.count; i++) {
        if (scenario->events.at[i].when) {
            doubt_targets(referee, &scenario->events.at[i]);
        }
    }
    for (uint32_t i = 0; referee->step == 0 && i < scenario->joints.count; i++) {
        referee->joints.at[i].doubtful = joint_is_breakable(scenario, &scenario->joints.at[i]);
    }
}
