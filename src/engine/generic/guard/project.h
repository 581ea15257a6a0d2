// Correcting a cluster's paths with pseudo-velocities, which move bodies and leave them no faster.
//
// With h the interval, C a row's error, and κ = C(q + h·path) − C(q) − h·J·path its curvature:
//     path ← path + M⁻¹·Jᵀ·λ     such that C + h·J·path + κ = rest, or ≥ for a contact or a limit
// κ depends on the path, so joints are solved again until it settles.
#pragma once

#include "guard/cluster.h"

// Bends PATH_AFTER so that after `time` the joints are whole and within their limits, and no
// contact has sunk past its rest. In a closed cluster that is zero, and otherwise half the
// overlap that may last. False if the joints would still be astray.
bool project_paths(Cluster *cluster, double time, bool closed);

// Finds PATH_PUSHED, which also takes contacts some of the way out to their rests.
void push_out(Cluster *cluster, double time, bool closed);
