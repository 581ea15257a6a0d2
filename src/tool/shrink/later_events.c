#include "tool/shrink/later_events.h"

#include "engine/common/vec3.h"
#include "tool/scenario/agenda.h"

typedef struct Carryover {
    // For each body and then each joint, an event at step 0 with what a scenario cannot start with.
    ARRAY(ScenarioEvent) held;
    ARRAY(ScenarioEvent) events;
} Carryover;

static void settle_on_body(const ScenarioEvent *event, Scenario *later, ScenarioEvent *held) {
    ScenarioBody *body = &later->bodies.at[event->index];
    if (event->has_enabled) {
        DEF_OF(later, body, enabled) = event->enabled;
    }
    if (event->has_bullet) {
        DEF_OF(later, body, bullet) = event->bullet;
    }
    if (event->has_welding) {
        DEF_OF(later, body, welding) = event->welding;
    }
    if (event->has_force) {
        held->has_force = !vec3_is_zero(event->force);
        held->force = event->force;
    }
    if (event->has_torque) {
        held->has_torque = !vec3_is_zero(event->torque);
        held->torque = event->torque;
    }
}

static void settle_on_joint(const ScenarioEvent *event, Scenario *later, ScenarioEvent *held) {
    ScenarioJoint *joint = &later->joints.at[event->index];
    if (event->has_motor_speed) {
        DEF_OF(later, joint, motor_speed) = event->motor_speed;
    }
    if (event->has_limits) {
        DEF_OF(later, joint, has_limits) = true;
        DEF_OF(later, joint, lower) = event->lower;
        DEF_OF(later, joint, upper) = event->upper;
    }
    held->has_enabled = event->has_enabled ? !event->enabled : held->has_enabled;
}

static void settle_the_past(const RunStep *step, Agenda *agenda, Scenario *later,
                            ScenarioEvent *held) {
    const History *history = step->frame.history;
    ScenarioEvent *held_joints = held + later->bodies.count;
    for (uint32_t i = 0; i < later->bodies.count; i++) {
        held[i] = (ScenarioEvent){.target = EVENT_BODY, .index = i};
    }
    for (uint32_t i = 0; i < later->joints.count; i++) {
        held_joints[i] = (ScenarioEvent){.target = EVENT_JOINT, .index = i};
    }
    for (ScenarioEvent event; agenda_next(agenda, history, step->frame.step, &event);) {
        if (event.target == EVENT_BODY) {
            settle_on_body(&event, later, &held[event.index]);
        } else if (event.target == EVENT_JOINT) {
            settle_on_joint(&event, later, &held_joints[event.index]);
        } else if (event.has_gravity) {
            later->gravity = event.gravity;
        }
    }
    for (uint32_t i = 0; history && i < history->breaks.count; i++) {
        held_joints[history->breaks.at[i].joint].has_enabled = true; // and `enabled` is false
    }
}

static bool add_held(Carryover *carryover) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < carryover->held.count; i++) {
        const ScenarioEvent *held = &carryover->held.at[i];
        ok = !(held->has_force || held->has_torque || held->has_enabled) ||
             ARRAY_PUSH(&default_allocator, carryover->events, *held);
    }
    return ok;
}

static bool is_to_come(uint32_t arrival, uint32_t start) {
    return arrival != SCENARIO_NONE && arrival >= start;
}

// A body that a `move_to` is steering has its velocity already, and needs only to be stopped.
static bool add_stops(Carryover *carryover, const Agenda *agenda, uint32_t start) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < agenda->arrivals.count; i++) {
        const Arrival *arrival = &agenda->arrivals.at[i];
        for (size_t part = 0; ok && part < COUNT_OF(arrival->steps); part++) {
            const uint32_t step = arrival->steps[part];
            size_t first = 0;
            while (arrival->steps[first] != step) {
                first++;
            }
            ScenarioEvent stop;
            if (first == part && is_to_come(step, start) && arrival_stop(arrival, step, &stop)) {
                stop.step -= start;
                ok = ARRAY_PUSH(&default_allocator, carryover->events, stop);
            }
        }
    }
    return ok;
}

static bool add_the_rest(Carryover *carryover, const Scenario *later, uint32_t start) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < later->events.count; i++) {
        ScenarioEvent event = later->events.at[i];
        if (event.step >= start) {
            event.step -= start;
        } else if (event.every > 0) {
            event.step = (event.every - (start - event.step) % event.every) % event.every;
        } else if (!event.when) {
            continue;
        }
        ok = ARRAY_PUSH(&default_allocator, carryover->events, event);
    }
    return ok;
}

bool events_start_from(const RunStep *step, Scenario *later) {
    const uint32_t start = step->frame.step;
    Carryover carryover = {0};
    Agenda agenda;
    bool ok =
        agenda_create(step->scenario, &agenda) &&
        ARRAY_RESIZE(&default_allocator, carryover.held, later->bodies.count + later->joints.count);
    if (ok) {
        settle_the_past(step, &agenda, later, carryover.held.at);
    }
    ok = ok && add_held(&carryover) && add_stops(&carryover, &agenda, start) &&
         add_the_rest(&carryover, later, start);
    ARRAY_FREE(&default_allocator, later->events);
    later->events.raw = carryover.events.raw;
    ARRAY_FREE(&default_allocator, carryover.held);
    agenda_free(&agenda);
    return ok;
}
