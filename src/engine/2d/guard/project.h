// Correcting a cluster's paths with pseudo-velocities, which move bodies and leave them no faster.
#pragma once

#include "engine/2d/guard/cluster.h"

// Bends PATH_AFTER so that after `time` the joints are whole and within their limits, and no
// contact has sunk past its rest. In a closed cluster that is zero, and otherwise half its
// allowance. False if the joints would still be astray.
bool project_paths(Cluster *cluster, double time, bool closed);

// Finds PATH_PUSHED, which also takes contacts some of the way out to their rests.
void push_out(Cluster *cluster, double time, bool closed);
