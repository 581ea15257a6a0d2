// The end of a step: bodies take their new poses and velocities, and islands at rest fall asleep.
#pragma once

#include "world/world.h"

// Fails the step, naming the first body, if the solver left a state that is not finite.
void check_finite(PhysimWorld *world);

void commit_motion(PhysimWorld *world);
void commit_sleep(Scene *scene, const Plan *plan);
