// An outline reduced to its corners, for the files that implement outline.h.
#pragma once

#include "geometry/outline.h"

typedef struct Ring {
    const DVec *vertices;
    double noise; // a distance that rounding alone can explain
    uint32_t count;
    uint16_t corners[OUTLINE_MAX_VERTICES]; // indices of vertices, counter-clockwise
} Ring;

// Drops repeated and collinear vertices. Returns what outline_check() does, crossings aside.
const char *ring_init(Ring *ring, const DVec *vertices, uint32_t count);

static inline DVec ring_at(const Ring *ring, uint32_t corner) {
    return ring->vertices[ring->corners[corner]];
}

// 1 if a, b, c turn left, −1 if they turn right, and 0 if they are in line but for noise.
static inline int ring_turn(const Ring *ring, DVec a, DVec b, DVec c) {
    const DVec in = dvec_sub(b, a);
    const DVec out = dvec_sub(c, b);
    const double slack = ring->noise * (fabs(in.x) + fabs(in.y) + fabs(out.x) + fabs(out.y));
    const double cross = dvec_cross(in, out);
    return (cross > slack) - (cross < -slack);
}
