// Time-of-impact sub-stepping, in the manner of Box2D 2.4. Each impact is solved with the static,
// kinematic and bullet bodies around it; joints and other dynamic bodies wait for the next step.
//
// After an impact at the share t of the step, a body goes on by  (1 − t)·Δt·(v⁺ + w).  v⁺ is its
// new velocity, and w one that it does not keep, which would take its overlaps back to the slop in
// a step.
#pragma once

#include "ccd/timeline.h"

void resolve_impacts(Timeline *timeline, Scene *scene);
