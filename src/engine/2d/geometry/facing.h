// Two hulls in one frame, and the axis that separates them best.
//
// The frame is the smaller hull's. The larger one is used through its planes wherever it can be,
// and those are placed in double precision if it is huge. So single precision is enough whatever
// the sizes, and however far the pair is from the origin.
//
// For a unit axis n out of A, with core vertices a and b and radii rA and rB, the separation is
//     s(n) = min n·b − max n·a − (rA + rB)
// The signed distance is the greatest s over both hulls' face normals and the line between their
// nearest vertices (the separating axis theorem).
#pragma once

#include "geometry/hull.h"

// It points into itself, so it must not be copied.
typedef struct Facing {
    const Convex *side[2];
    DVec origin;
    Rot rotation;
    Convex larger;
} Facing;

void facing_init(Facing *facing, const PlacedHull *a, const PlacedHull *b);

typedef struct Axis {
    float separation; // between the surfaces; negative in overlap
    Vec normal;       // out of `owner`, in the facing's frame
    Side owner;
    bool on_face;      // else it joins two vertices
    uint32_t feature;  // the owner's face or vertex
    uint32_t opposite; // the other hull's vertex, unless on_face
} Axis;

// The signed distance, to within a fraction of a millimetre and never over. Beyond `margin` it may
// stop at any lower bound that is also beyond it.
Axis facing_axis(const Facing *facing, float margin);

// From A to B.
static inline Vec axis_world_normal(const Facing *facing, const Axis *axis) {
    return vec_scale(axis->owner == SIDE_A ? 1 : -1, vec_rotate(facing->rotation, axis->normal));
}

// The separation along one of the owner's faces.
Axis facing_face_axis(const Facing *facing, Side owner, uint32_t face);

// As facing_axis(), for those who need only the number.
float hull_separation(const PlacedHull *a, const PlacedHull *b, float margin);
