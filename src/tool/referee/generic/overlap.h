// How deeply two convex pieces overlap: the shortest move that would part them.
#pragma once

#include "tool/referee/generic/model.h"
#include "tool/referee/generic/path.h"

typedef struct Overlap {
    double depth; // minus their distance, if they are apart
    DVec normal;  // in the world, from a to b; `depth` is their overlap along it
    bool exact;   // otherwise they are farther apart than `depth` says
} Overlap;

// It is exact if they overlap, or are within `range` of each other.
Overlap overlap_measure(const ModelPiece *a, const Pose *pose_a, const ModelPiece *b,
                        const Pose *pose_b, double range);

// Along any unit vector from a to b. It is never less than their depth.
double overlap_along(const ModelPiece *a, const Pose *pose_a, const ModelPiece *b,
                     const Pose *pose_b, DVec normal);
