// Carrying out a repair that has been planned.
#pragma once

#include "guard/advance.h"

// Gives the members their new intervals and velocities, and reports their contacts. The intervals
// must then be swept.
void give_intervals(const Repair *repair);
