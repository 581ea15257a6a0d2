// Sums of a solid's moments over its parts, about a point near it so that nothing cancels.
#pragma once

#include "geometry/hull.h"

typedef struct MomentSums {
    double volume;
    DVec first;        // ∫ p dV
    PhysimMat3 second; // ∫ p·pᵀ dV
} MomentSums;

// With its fourth corner at the origin. It counts against the sums if a, b, c run clockwise.
void moments_add_tetrahedron(MomentSums *sums, DVec a, DVec b, DVec c);

// Adds a multiple of sums that were taken about `place`.
void moments_add(MomentSums *sums, double multiple, const MomentSums *part, DVec place);

// `origin` is the point that the sums are about.
VolumeMoments moments_finish(const MomentSums *sums, DVec origin);
