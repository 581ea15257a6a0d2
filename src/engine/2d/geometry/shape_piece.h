// A convex part of a shape, before it is made a hull.
#pragma once

#include "geometry/hull.h"

// In the body's frame, counter-clockwise.
typedef struct ShapePiece {
    DVec vertices[HULL_MAX_VERTICES];
    uint32_t count;
    double radius;
} ShapePiece;

// The piece as a hull with this much more radius, and where that hull's origin is.
Hull shape_piece_hull(const ShapePiece *piece, double skin, DVec *centroid);
