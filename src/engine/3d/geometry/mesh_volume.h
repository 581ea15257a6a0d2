// The solid that a mesh encloses.
#pragma once

#include "engine/common/memory.h"
#include "geometry/hull.h"
#include "physim/3d/shape.h"

// Each closed shell counts, however its faces are wound, and an open one does not. A shell inside
// another and wound against it is a cavity. False when memory runs out.
bool mesh_moments(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                  VolumeMoments *moments);
