// What the guard makes of the constraints that the solver took note of. An island under load gets
// finer sub-steps from the next step on. A medium one gets them at once, and is solved again. A
// small one in trouble is rewound, to be solved exactly.
#pragma once

#include "ccd/timeline.h"
#include "solver/solver.h"

void review_islands(Timeline *timeline, Solver *solver);

// Sorted: the bodies that are deep in a static shape, and that the solver takes deeper still.
void list_sinking_bodies(const Timeline *timeline, IndexArray *bodies);
