// Meshes and heightfields as pieces.
#pragma once

#include "tool/referee/generic/builder.h"

// Adds the builder's shape, which is a surface. False for want of memory.
bool surface_add(Builder *builder);

// Makes a piece of scenery in `draft`, and returns it.
const ModelPiece *scenery_draft(const Model *model, uint32_t index, Draft *draft);
