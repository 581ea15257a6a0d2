// Taking a region's events in order of time, to the end of the step.
#pragma once

#include "guard/region.h"

void repair_region(Region *region);
