// RMS = √(Σ |x − x_ref|² / N), over N samples of a body's origin x and its place in the reference.
#include "tool/referee/reference.h"

#include "engine/2d/math/dvec.h"

void reference_add(ReferenceDistance *distance, const Scenario *scenario, uint32_t step,
                   const PhysimBodyState *states, const PhysimBodyState *reference) {
    for (uint32_t body = 0; step > 0 && body < scenario->bodies.count; body++) {
        if (scenario->bodies.at[body].def.type != PHYSIM_BODY_DYNAMIC) {
            continue;
        }
        const double apart = dvec_distance(states[body].position, reference[body].position);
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
