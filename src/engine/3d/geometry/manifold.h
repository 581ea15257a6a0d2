// Where two hulls touch: a normal and up to four points.
//
// On a face with the plane n·p = offset, the other hull's most opposed face is cut off at the
// face's sides. Each corner p of what is left has the separation  n·p − offset − (rA + rB),  for
// radii rA and rB. The deepest is kept, and three more that span the most.
#pragma once

#include "geometry/facing.h"

enum {
    MANIFOLD_MAX_POINTS = 4,
};

typedef struct ManifoldPoint {
    Vec on_a; // on A's surface, from the manifold's origin; B's is `separation` along the normal
    float separation;
    uint32_t id; // the features of A and of B that made it, to find it again in the next step
} ManifoldPoint;

// Directions are the world's. The first point is the deepest.
typedef struct Manifold {
    DVec origin;
    Vec normal; // from A to B
    uint32_t count;
    ManifoldPoint points[MANIFOLD_MAX_POINTS];
} Manifold;

// The points within `margin` on an axis of the facing. A face that the other hull does not reach
// over gives none.
void manifold_on_axis(Manifold *manifold, const Facing *facing, const Axis *axis, float margin);

// As that, for the best axis, which always gives a point if its separation is within `margin`.
void manifold_make(Manifold *manifold, const Facing *facing, const Axis *best, float margin);

static inline DVec manifold_point(const Manifold *manifold, uint32_t i) {
    return dvec_add(manifold->origin, dvec_from(manifold->points[i].on_a));
}
