// Taking a cluster forward rigidly, in place of the solver: the guard's exact repair.
//
// A leg is one step of RATTLE (Hans Andersen's constrained velocity Verlet), which keeps energy
// where joints turn. It is short enough that its chords stay close to the arcs that they stand for.
#pragma once

#include "ccd/timeline.h"

// Resolves the cluster's impacts, and gives each member that can be pushed a new leg.
// Returns false, having changed nothing, if the cluster is being crushed.
bool advance_exactly(Timeline *timeline, const Event *event);
