// Tells the planner which bodies a scene's joints and contacts link.
#pragma once

#include "solver/kernels.h"

// Plans the awake bodies for batches of this many lanes. A link's item is its joint or contact.
void plan_scene(Plan *plan, Scene *scene, uint32_t lanes);

// After the solver: the same without soft bodies' neighbours that they did not push.
void plan_outcome(Plan *plan, Scene *scene);
