// Keeping the scene's `landed` and `passing` (see one_way.h) from step to step.
#pragma once

#include "scene/scene.h"

// Judges each pair with a one-way piece by how it moved in the last step. It comes between the
// broad phase and the narrow, which gives contacts only to those that have landed.
void update_landings(Scene *scene);

// For a sweep that has seen a pair land within the step, or leave.
void set_landed(Scene *scene, const uint32_t piece[2], bool landed);

// These have the pairs judged afresh, by where they stand: those of a shape, and those of a body
// that has been put somewhere else. What stands on that body is left standing.
void forget_shape_landings(Scene *scene, uint32_t shape);
void forget_body_landings(Scene *scene, uint32_t body);
