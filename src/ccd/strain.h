// What the guard makes of the constraints that the solver took note of: small islands in trouble
// are solved again exactly, and islands under load get finer sub-steps from the next step on.
#pragma once

#include "ccd/timeline.h"

void review_islands(Timeline *timeline);
