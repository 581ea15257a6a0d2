// The motion of an island's particles through its sub-steps.
#pragma once

#include "soft/island.h"

void load_particles(SoftIsland *island, uint32_t soft);
void predict_particles(const SoftIsland *island, uint32_t soft);

// A particle that has joints is also a rigid body to them. It takes its velocity from there, and
// gives back its corrections.
void follow_joints(const SoftIsland *island);
void pull_joints(const SoftIsland *island);

// After its own constraints. Those are implicit, and so would slowly take a body's angular
// momentum. What they change of a free one's momenta is put back at the end of the step.
void note_drift(const SoftIsland *island, uint32_t soft);

void store_particles(const SoftIsland *island, uint32_t soft);
