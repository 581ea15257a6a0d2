// Starting from the state of a later step. A scenario cannot hold the solver's memory of contacts,
// so the run from there is close to the first, and not the same.
#include "tool/shrink/reduction.h"

// The latest first: close together before the fault, and again near step 0.
static bool list_starts(const Reduction *reduction, const Best *best, IndexArray *items,
                        Error *error) {
    (void)reduction;
    const uint32_t end =
        fault_keeps_value(&best->fault) ? 0 : best->candidate.sighting.outcome.step;
    bool ok = true;
    for (uint32_t back = 1; ok && 2 * back < end; back += 1 + back / 3) {
        ok = ARRAY_PUSH(&default_allocator, *items, end - back);
    }
    for (uint32_t step = end / 2; ok && step > 0; step -= 1 + step / 3) {
        ok = ARRAY_PUSH(&default_allocator, *items, step);
    }
    return ok || error_no_memory(error);
}

typedef struct Restart {
    uint32_t step;
    Scenario *scenario;
} Restart;

static bool take_states(void *context, const RunStep *step) {
    const Restart *restart = context;
    Scenario *scenario = restart->scenario;
    // A trace does not tell of sleep, so there a body is awake once it has moved.
    for (uint32_t i = 0; step->frame.step > 0 && i < step->frame.changed_count; i++) {
        scenario->bodies.at[step->frame.changed[i]].def.awake = true;
    }
    if (step->frame.step < restart->step) {
        return true;
    }
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        PhysimBodyDef *def = &scenario->bodies.at[i].def;
        def->state = step->frame.states[i];
        if (step->simulation && def->type == PHYSIM_BODY_DYNAMIC) {
            def->awake = simulation_is_awake(step->simulation, i);
        }
    }
    return false;
}

// Moves what lasts of a past event into the scenario, and leaves in the event only what a scenario
// cannot start with. Returns whether there is any.
static bool settle_event(Scenario *scenario, ScenarioEvent *event) {
    ScenarioEvent rest = {.target = event->target, .index = event->index};
    if (event->target == EVENT_BODY) {
        PhysimBodyDef *def = &scenario->bodies.at[event->index].def;
        def->enabled = event->has_enabled ? event->enabled : def->enabled;
        def->bullet = event->has_bullet ? event->bullet : def->bullet;
        def->welding = event->has_welding ? event->welding : def->welding;
        rest.has_force = event->has_force;
        rest.force = event->force;
        rest.has_torque = event->has_torque;
        rest.torque = event->torque;
    } else if (event->target == EVENT_JOINT) {
        PhysimJointDef *def = &scenario->joints.at[event->index].def;
        def->motor_speed = event->has_motor_speed ? event->motor_speed : def->motor_speed;
        if (event->has_limits) {
            def->has_limits = true;
            def->lower = event->lower;
            def->upper = event->upper;
        }
        rest.has_enabled = event->has_enabled;
        rest.enabled = event->enabled;
    } else if (event->has_gravity) {
        scenario->gravity = event->gravity;
    }
    *event = rest;
    return rest.has_force || rest.has_torque || rest.has_enabled;
}

static void shift_events(Scenario *scenario, uint32_t start) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        ScenarioEvent event = scenario->events.at[i];
        if (event.step >= start) {
            event.step -= start;
        } else if (!settle_event(scenario, &event)) {
            continue;
        }
        scenario->events.at[kept++] = event;
    }
    scenario->events.count = kept;
}

static bool apply_start(const Reduction *reduction, const Best *best, Items items,
                        Scenario **scenario, Error *error) {
    (void)reduction;
    if (!candidate_read(&best->candidate, NULL, scenario, error)) {
        return false;
    }
    Restart restart = {items.at[0], *scenario};
    RunOptions options = best->fault.tested.options;
    options.no_referee = true;
    if (!run_while(best->candidate.scenario, &options, (StepVisitor){take_states, &restart, NULL},
                   NULL, error)) {
        return false;
    }
    shift_events(*scenario, restart.step);
    Expectation *expectation = (*scenario)->expectations.at;
    expectation->first_step -=
        expectation->first_step < restart.step ? expectation->first_step : restart.step;
    expectation->last_step -= restart.step;
    (*scenario)->steps -= restart.step;
    return true;
}

const Reduction start_later = {"starting later", SCHEDULE_SINGLY, 0, list_starts, apply_start};
