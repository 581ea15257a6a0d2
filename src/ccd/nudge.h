// The guard's repair inside a large island, where the solver's answer must stand: a few bodies
// around an impact get impulses on top of it. Their paths and their final velocities are mended
// apart, so that keeping the paths from crossing adds no energy.
#pragma once

#include "ccd/timeline.h"

void nudge_cluster(Timeline *timeline);
