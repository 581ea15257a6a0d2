// Lays out a hull from its vertices and faces.
#pragma once

#include "geometry/hull.h"

// Face i has the vertices loops[starts[i]] up to loops[starts[i + 1]], counter-clockwise.
typedef struct HullOutline {
    CoreKind kind;
    const DVec *vertices;
    const uint32_t *starts, *loops;
    uint32_t vertex_count, face_count;
} HullOutline;

uint32_t hull_outline_size(const HullOutline *outline);

// Writes a polyhedron about its centroid, and says where that was. False unless the faces close.
bool hull_write_polyhedron(Hull *hull, const HullOutline *outline, DVec *centroid);

// For a hull that has no radius yet.
static inline void hull_round(Hull *hull, float radius) {
    hull->convex.radius = radius;
    hull->convex.inner_radius += radius;
}
