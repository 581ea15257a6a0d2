// Carrying out a repair that has been planned.
#pragma once

#include "engine/2d/guard/advance.h"

// Gives the members their new legs and velocities, and reports their contacts. The legs must then
// be swept.
void give_legs(const Repair *repair);
