// Time-of-impact sub-stepping, in the manner of Box2D 2.4. Each impact is solved with the static,
// kinematic and bullet bodies around it; joints and other dynamic bodies wait for the next step.
#pragma once

#include "engine/2d/ccd/timeline.h"

void resolve_impacts(Timeline *timeline, Scene *scene);
