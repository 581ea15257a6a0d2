// What a scenario's events do to the state that the next path starts from.
#include "tool/referee/state.h"

void mass_apply_impulse(const PhysimMass *mass, DVec center, const ScenarioEvent *event,
                        PhysimBodyState *state) {
    double twist = event->has_angular_impulse ? event->angular_impulse : 0;
    if (event->has_impulse && mass->mass > 0) {
        state->velocity = dvec_add_scaled(state->velocity, 1 / mass->mass, event->impulse);
        twist += event->has_point ? dvec_cross(dvec_sub(event->point, center), event->impulse) : 0;
    }
    if (mass->inertia > 0) {
        state->angular_velocity += twist / mass->inertia;
    }
}

static void apply_to_body(Referee *referee, const ScenarioEvent *event) {
    const uint32_t body = event->index;
    const PhysimBodyType type = referee->scenario->bodies.at[body].def.type;
    TrackedBody *tracked = &referee->bodies.at[body];
    PhysimBodyState *state = &tracked->state;
    tracked->at_rest = false;
    if (event->has_position || event->has_angle) {
        state->position = event->has_position ? event->position : state->position;
        state->angle = event->has_angle ? event->angle : state->angle;
        tracked->path.end = motion_pose(referee, body, state);
        tracked->teleported = referee->motions.at[body].disturbed = true;
    }
    if (type != PHYSIM_BODY_STATIC) {
        state->velocity = event->has_velocity ? event->velocity : state->velocity;
        state->angular_velocity =
            event->has_angular_velocity ? event->angular_velocity : state->angular_velocity;
    }
    mass_apply_impulse(&referee->model.solids.at[body].mass, tracked->path.end.center, event,
                       state);
    tracked->force = event->has_force ? event->force : tracked->force;
    tracked->torque = event->has_torque ? event->torque : tracked->torque;
    if (event->has_enabled) {
        tracked->enabled = event->enabled;
        referee->motions.at[body].disturbed = true;
        joints_refresh(referee, body);
    }
}

static void apply_to_joint(Referee *referee, const ScenarioEvent *event) {
    JointState *joint = &referee->joints.at[event->index];
    const uint32_t body = referee->scenario->joints.at[event->index].b;
    if (event->has_limits) {
        joint->has_limits = true;
        joint->lower = event->lower;
        joint->upper = event->upper;
    }
    if (event->has_enabled && body != SCENARIO_NONE) {
        joint->enabled = event->enabled;
        referee->motions.at[body].disturbed = true;
        joints_refresh(referee, body);
    }
}

void events_apply(Referee *referee, uint32_t step) {
    const Scenario *scenario = referee->scenario;
    for (; referee->next_event < scenario->events.count; referee->next_event++) {
        const ScenarioEvent *event = &scenario->events.at[referee->next_event];
        if (event->step >= step) {
            break;
        }
        if (event->target == EVENT_BODY) {
            apply_to_body(referee, event);
        } else if (event->target == EVENT_JOINT) {
            apply_to_joint(referee, event);
        } else if (event->has_gravity) {
            referee->gravity = event->gravity;
            for (uint32_t i = 0; i < referee->bodies.count; i++) {
                referee->bodies.at[i].at_rest = false;
            }
        }
    }
}
