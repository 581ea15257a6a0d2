// Taking a region's events in order of time, to the end of the step.
#pragma once

#include "guard/region.h"

// Throws away the solver's answer for an island and solves it rigidly, unless that turns out to
// cost too much. It must come before any event.
void redo_island(Region *region, uint32_t index);

void repair_region(Region *region);
