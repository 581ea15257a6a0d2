// The sizes of triangles and edges, by the names that code of any dimension knows them by.
#pragma once

#include "math/dvec.h"

// Positive if the corners run counter-clockwise.
static inline double simplex_volume(const DVec corner[3]) {
    return dvec_cross(dvec_sub(corner[1], corner[0]), dvec_sub(corner[2], corner[0])) / 2;
}

// Outward, and as long as the side is.
static inline DVec side_area(const DVec corner[2]) {
    return dvec_right(dvec_sub(corner[1], corner[0]));
}

// The corners of the side that is opposite each corner, wound outward.
static const uint8_t simplex_sides[3][2] = {{1, 2}, {2, 0}, {0, 1}};

// The volume of a regular simplex whose edges have this square.
static inline double regular_volume(double square) {
    return 0.4330127018922193 * square;
}
