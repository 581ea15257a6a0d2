// `guarded`: let the wide solver try the step, check what it did, and repair only what is wrong.
// docs/guarded.md explains the design.
#pragma once

#include "ccd/timeline.h"
#include "solver/solver.h"

void guard_step(Timeline *timeline, Scene *scene, Solver *solver);
