// Volumes and their moments, from which masses follow. All are at unit density.
#pragma once

#include "tool/referee/3d/polytope.h"
#include "tool/referee/generic/model.h"

// Of a sphere, if the ends are one, or a capsule.
Mass volume_of_capsule(DVec a, DVec b, double radius);

// Of a hull that is rounded by `radius`.
Mass volume_of_hull(const Polytope *hull, double radius);

// Of the inside of a mesh, or zero unless it is closed. False for want of memory.
bool volume_of_mesh(const ShapeDef *def, Mass *mass);
