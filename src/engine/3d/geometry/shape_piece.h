// A convex part of a shape, before it is made a hull.
#pragma once

#include "geometry/hull.h"

// In the body's frame. A polyhedron is always its shape's only piece, and its hull lies in the
// spare room of the array of pieces, so it lasts until that is next used.
typedef struct ShapePiece {
    // A point, a segment or a flat polygon; or first of all a polyhedron's centroid.
    _Alignas(16) DVec vertices[FLAT_MAX_VERTICES];
    uint32_t count;
    double radius;
    const Hull *polyhedron; // or NULL
} ShapePiece;

// The bytes that its hull takes.
uint32_t shape_piece_hull_size(const ShapePiece *piece);

// Writes the piece as a hull with this much more radius, and says where that hull's origin is.
void shape_piece_hull(const ShapePiece *piece, double skin, Hull *hull, DVec *centroid);

// Room for the hull of any piece but a polyhedron.
typedef union FlatHull {
    Hull hull;
    char bytes[352];
} FlatHull;
