// The first sweep of a step, over all the paths that the solver has left and on all threads.
#pragma once

#include "guard/region.h"

// Lists the events that it finds, in no order, with the region of each worker.
void scan_paths(const Commons *commons, Region *regions);
