// What soft bodies need of a plane.
#pragma once

#include "scene/scene.h"

// Room for a facet as a hull.
typedef struct FacetHull {
    Hull hull;
} FacetHull;

// `points` are relative to their centroid.
static inline void write_facet_hull(FacetHull *room, const DVec *points, uint32_t count,
                                    float radius) {
    room->hull = hull_make(points, count, radius);
}

// Whether a facet's points span a line.
static inline bool spans_facet(const DVec points[FACET_CORNERS]) {
    return !dvec_is_zero(dvec_sub(points[1], points[0]));
}

static inline void tangents_of(DVec normal, DVec tangents[DIMENSIONS - 1]) {
    tangents[0] = dvec_left(normal);
}

// The volume of the cell with these edges from its first corner, times the factorial of the
// dimensions; and how that grows with each edge.
static inline float cell_measure(const Vec edges[DIMENSIONS]) {
    return vec_cross(edges[0], edges[1]);
}

static inline void cell_slopes(const Vec edges[DIMENSIONS], Vec slopes[DIMENSIONS]) {
    slopes[0] = vec_neg(vec_left(edges[1]));
    slopes[1] = vec_left(edges[0]);
}

static const float measures_per_volume = 2;

// The velocity of a conveyor's surface where it faces along `outward`.
static inline Vec belt_velocity(const Shape *shape, DRot rotation, Vec outward) {
    (void)rotation;
    return vec_scale(-(float)shape->surface_speed, vec_left(outward));
}

// A cross product in two stages, between which it may be summed.
static inline Quad quad_cross_parts(Quad a, Quad b) {
    return a * __builtin_shufflevector(b, b, 1, 0, 2, 3);
}

static inline Spin spin_of_parts(Quad parts) {
    return parts[0] - parts[1];
}

// The spin with which point masses have an angular momentum about the origin.
typedef double PointInertia;

static inline PointInertia add_point_inertia(PointInertia sum, double mass, DVec arm) {
    return sum + mass * dvec_dot(arm, arm);
}

static inline DSpin spin_for_momentum(PointInertia inertia, DSpin momentum) {
    return inertia > 0 ? momentum / inertia : 0;
}
