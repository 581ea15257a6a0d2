// The nearest points of two cores, by the method of Gilbert, Johnson and Keerthi.
#pragma once

#include "math/vec.h"

// A vertex of each core.
typedef struct SimplexCorner {
    DVec from, to;
    uint32_t vertices[2];
} SimplexCorner;

// A zeroed one is empty.
typedef struct Simplex {
    uint32_t count;
    SimplexCorner corners[4];
    double weights[4];
    DVec between; // from the first core's nearest point to the second's; zero if they overlap
} Simplex;

// Takes the vertices that reach farthest towards each other along `between`. False once that can
// bring the points no nearer.
bool simplex_add(Simplex *simplex, const SimplexCorner *corner);

// The second core's nearest point.
DVec simplex_point(const Simplex *simplex);
