// Volumes and their moments, from which masses follow. All are at unit density.
#pragma once

#include "tool/referee/3d/polytope.h"
#include "tool/referee/generic/model.h"

// V, ∫x dV and ∫x·xᵀ dV.
typedef struct Moments {
    double volume;
    DVec first;
    PhysimMat3 second;
} Moments;

void moments_add(Moments *whole, double scale, Moments part);
// Its fourth corner is the origin. It counts against the whole if the origin sees the others run
// counter-clockwise.
void moments_add_tetrahedron(Moments *whole, const DVec corners[3]);
// `origin` is the point about which they were taken.
Mass moments_mass(Moments moments, DVec origin);

// Of a sphere, if the ends are one, or a capsule.
Mass volume_of_capsule(DVec a, DVec b, double radius);

// Of a hull that is rounded by `radius`.
Mass volume_of_hull(const Polytope *hull, double radius);
