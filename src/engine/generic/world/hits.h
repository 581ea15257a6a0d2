// What a step's impacts leave behind: hit events, and impulses for the contacts to report.
#pragma once

#include "world/world.h"

// Call it once bodies have moved. It appends to the step's events, in their order.
void publish_hits(PhysimWorld *world);

// What impacts within the last step gave two pieces, beyond their contact's own `impulse`.
double blow_impulse(const Scene *scene, uint64_t pieces);
