// The distance of a run from a reference motion: between the origins of each dynamic body in the
// two, over every step after the first state.
#pragma once

#include "tool/scenario/scenario.h"

// Zeroed, it has seen nothing.
typedef struct ReferenceDistance {
    double sum_of_squares;
    uint64_t samples;
    double largest; // m
    uint32_t largest_step, largest_body;
} ReferenceDistance;

// Both lists hold the states of all bodies at the same time, as a frame does. Step 0 adds nothing.
void reference_add(ReferenceDistance *distance, const Scenario *scenario, uint32_t step,
                   const void *states, const void *reference);

// In m.
double reference_rms(const ReferenceDistance *distance);
