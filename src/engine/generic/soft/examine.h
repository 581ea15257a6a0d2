// Making a couple's contacts. It is swept through the sub-step, and takes its normal from where it
// meets.
#pragma once

#include "soft/island.h"

// Gives it its presses, if it is near, and a new slack.
void examine_watch(SoftIsland *island, Watch *watch);
