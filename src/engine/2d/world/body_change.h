// What the files that change bodies between steps share.
#pragma once

#include "engine/2d/world/world.h"

// Sets `*index` to the body that is to change, or says why it cannot.
PhysimStatus admit_body(PhysimWorld *world, PhysimBodyId body, bool usable, uint32_t *index);

// Wakes it, and starts its wait for sleep again.
void stir_body(Scene *scene, uint32_t body);

// For a body that no longer moves, and is not going to sleep with an island.
void leave_awake(Scene *scene, uint32_t body);

// For a dynamic body. The angular impulse is about its centre of mass.
void add_momentum(Scene *scene, uint32_t body, DVec impulse, double angular_impulse);
