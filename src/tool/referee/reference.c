// RMS = √(Σ |x − x_ref|² / N), over N samples of a body's origin x and its place in the reference.
#include "tool/referee/reference.h"

#include "engine/common/vec3.h"

static PhysimVec3 origin_of(const Scenario *scenario, const void *states, uint32_t body) {
    return scenario->dimensions == 3
               ? ((const Physim3BodyState *)states)[body].position
               : vec2_in_space(((const PhysimBodyState *)states)[body].position);
}

void reference_add(ReferenceDistance *distance, const Scenario *scenario, uint32_t step,
                   const void *states, const void *reference) {
    for (uint32_t body = 0; step > 0 && body < scenario->bodies.count; body++) {
        if (scenario->bodies.at[body].def.type != PHYSIM_BODY_DYNAMIC) {
            continue;
        }
        const double apart =
            vec3_distance(origin_of(scenario, states, body), origin_of(scenario, reference, body));
        distance->sum_of_squares += apart * apart;
        distance->samples++;
        if (apart > distance->largest) {
            distance->largest = apart;
            distance->largest_step = step;
            distance->largest_body = body;
        }
    }
}

double reference_rms(const ReferenceDistance *distance) {
    return distance->samples ? sqrt(distance->sum_of_squares / (double)distance->samples) : 0;
}
