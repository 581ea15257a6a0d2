#include "tool/run/reference_run.h"

#include "engine/2d/math/dvec.h"

#include <string.h>

// The usual rates, from 30 to 240 Hz, all divide this one, so their runs share one reference.
#define FINE_HZ 3840.0

enum {
    LEAST_FACTOR = 16,
    GREATEST_FACTOR = 1024,
};

static bool too_long(const Scenario *scenario, Error *error) {
    return error_set(error, ERROR_INPUT, "%s: it has too many steps for --reference auto",
                     scenario->name);
}

// It uses the default method whatever the run's, so that the errors of methods can be compared.
static bool make_fine_scenario(ReferenceRun *reference_run, Error *error) {
    const Scenario *scenario = reference_run->scenario;
    const double factor = dclamp(ceil(FINE_HZ / scenario->hz), LEAST_FACTOR, GREATEST_FACTOR);
    if (factor * scenario->steps >= UINT32_MAX) {
        return too_long(scenario, error);
    }
    reference_run->factor = (uint32_t)factor;
    Scenario *fine = &reference_run->fine;
    *fine = *scenario;
    fine->hz *= factor;
    fine->steps *= reference_run->factor;
    fine->method = method_default();
    fine->events.raw = (RawArray){0};
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        ScenarioEvent event = scenario->events.at[i];
        if (event.step >= scenario->steps && !event.when) {
            continue;
        }
        if (factor * (scenario->steps + event.move_to.steps) >= UINT32_MAX) {
            return too_long(scenario, error);
        }
        event.step *= reference_run->factor;
        event.every = (uint32_t)dmin(event.every, scenario->steps) * reference_run->factor;
        event.move_to.steps *= reference_run->factor;
        if (!ARRAY_PUSH(&default_allocator, fine->events, event)) {
            return error_no_memory(error);
        }
    }
    return true;
}

bool reference_run_create(const char *reference, const Scenario *scenario, Machine machine,
                          ReferenceRun *reference_run, Error *error) {
    *reference_run = (ReferenceRun){.scenario = scenario};
    if (strcmp(reference, "auto") != 0) {
        return trace_open(reference, scenario, &reference_run->trace, error);
    }
    return make_fine_scenario(reference_run, error) &&
           simulation_create(&reference_run->fine, machine, &reference_run->simulation, error);
}

void reference_run_free(ReferenceRun *reference_run) {
    trace_close(reference_run->trace);
    simulation_free(&reference_run->simulation);
    ARRAY_FREE(&default_allocator, reference_run->fine.events);
}

static bool play_to(ReferenceRun *reference_run, uint32_t step, Frame *frame, Error *error) {
    if (reference_run->trace) {
        do {
            if (trace_next(reference_run->trace, frame, error) != TRACE_FRAME) {
                return false;
            }
        } while (frame->step < step);
        return true;
    }
    while (reference_run->simulation.frame.step < step * reference_run->factor) {
        if (!simulation_step(&reference_run->simulation, error)) {
            return false;
        }
    }
    *frame = reference_run->simulation.frame;
    return true;
}

bool reference_run_measure(ReferenceRun *reference_run, const Frame *frame, Error *error) {
    Frame reference;
    if (!play_to(reference_run, frame->step, &reference, error)) {
        return false;
    }
    reference_add(&reference_run->distance, reference_run->scenario, frame->step, frame->states,
                  reference.states);
    return true;
}
