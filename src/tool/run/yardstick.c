#include "tool/run/yardstick.h"

#include "engine/2d/math/dvec.h"

#include <string.h>

// The usual rates, from 30 to 240 Hz, all divide this one, so their runs share one reference.
#define FINE_HZ 3840.0

enum {
    LEAST_FACTOR = 16,
    GREATEST_FACTOR = 1024,
};

// It uses the default method whatever the run's, so that the errors of methods can be compared.
static bool make_fine_scenario(Yardstick *yardstick, Error *error) {
    const Scenario *scenario = yardstick->scenario;
    const double factor = dclamp(ceil(FINE_HZ / scenario->hz), LEAST_FACTOR, GREATEST_FACTOR);
    if (factor * scenario->steps >= UINT32_MAX) {
        return error_set(error, ERROR_INPUT, "%s: it has too many steps for --reference auto",
                         scenario->name);
    }
    yardstick->factor = (uint32_t)factor;
    Scenario *fine = &yardstick->fine;
    *fine = *scenario;
    fine->hz *= factor;
    fine->steps *= yardstick->factor;
    fine->method = method_default();
    fine->events.raw = (RawArray){0};
    for (uint32_t i = 0; i < scenario->events.count; i++) {
        ScenarioEvent event = scenario->events.at[i];
        if (event.step >= scenario->steps) {
            break;
        }
        event.step *= yardstick->factor;
        if (!ARRAY_PUSH(&default_allocator, fine->events, event)) {
            return error_no_memory(error);
        }
    }
    return true;
}

bool yardstick_create(const char *reference, const Scenario *scenario, Machine machine,
                      Yardstick *yardstick, Error *error) {
    *yardstick = (Yardstick){.scenario = scenario};
    if (strcmp(reference, "auto") != 0) {
        return trace_open(reference, scenario, &yardstick->trace, error);
    }
    return make_fine_scenario(yardstick, error) &&
           simulation_create(&yardstick->fine, machine, &yardstick->simulation, error);
}

void yardstick_free(Yardstick *yardstick) {
    trace_close(yardstick->trace);
    simulation_free(&yardstick->simulation);
    ARRAY_FREE(&default_allocator, yardstick->fine.events);
}

static bool play_to(Yardstick *yardstick, uint32_t step, Frame *frame, Error *error) {
    if (yardstick->trace) {
        do {
            if (trace_next(yardstick->trace, frame, error) != TRACE_FRAME) {
                return false;
            }
        } while (frame->step < step);
        return true;
    }
    while (yardstick->simulation.frame.step < step * yardstick->factor) {
        if (!simulation_step(&yardstick->simulation, error)) {
            return false;
        }
    }
    *frame = yardstick->simulation.frame;
    return true;
}

bool yardstick_measure(Yardstick *yardstick, const Frame *frame, Error *error) {
    Frame reference;
    if (!play_to(yardstick, frame->step, &reference, error)) {
        return false;
    }
    reference_add(&yardstick->distance, yardstick->scenario, frame->step, frame->states,
                  reference.states);
    return true;
}
