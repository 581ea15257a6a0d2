// A quaternion hides whole turns, so paths in space are cut into legs of a quarter turn at most.
#pragma once

#include "world/world.h"

// Adds to the step's waypoints, which are in order. Bodies have moved.
void divide_legs(PhysimWorld *world);
