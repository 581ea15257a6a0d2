// The sizes of tetrahedra and triangles, by the names that code of any dimension knows them by.
#pragma once

#include "math/dvec.h"

// Towards where the corners are seen to run counter-clockwise, and as long as the side is large.
static inline DVec side_area(const DVec corner[3]) {
    return dvec_scale(0.5,
                      dvec_cross(dvec_sub(corner[1], corner[0]), dvec_sub(corner[2], corner[0])));
}

// Positive if the last corner sees the others run counter-clockwise.
static inline double simplex_volume(const DVec corner[4]) {
    return dvec_dot(side_area(corner), dvec_sub(corner[3], corner[0])) / 3;
}

// The corners of the side that is opposite each corner, wound outward.
static const uint8_t simplex_sides[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};

// The volume of a regular simplex whose edges have this square.
static inline double regular_volume(double square) {
    return 0.11785113019775792 * square * sqrt(square);
}
