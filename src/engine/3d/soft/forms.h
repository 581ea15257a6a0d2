// What soft bodies need of space.
#pragma once

#include "scene/scene.h"

// Room for a facet as a hull.
typedef union FacetHull {
    Hull hull;
    unsigned char bytes[320]; // at least hull_flat_size(3)
} FacetHull;

// `points` are relative to their centroid.
static inline void write_facet_hull(FacetHull *room, const DVec *points, uint32_t count,
                                    float radius) {
    hull_write_flat(&room->hull, points, count, radius);
}

// Whether a facet's points span a plane.
static inline bool spans_facet(const DVec points[FACET_CORNERS]) {
    const DVec u = dvec_sub(points[1], points[0]);
    const DVec v = dvec_sub(points[2], points[0]);
    return dvec_length(dvec_cross(u, v)) > 1e-5 * (dvec_dot(u, u) + dvec_dot(v, v));
}

static inline void tangents_of(DVec normal, DVec tangents[DIMENSIONS - 1]) {
    tangents[0] = vec3_across(normal);
    tangents[1] = dvec_cross(normal, tangents[0]);
}

// The volume of the cell with these edges from its first corner, times the factorial of the
// dimensions; and how that grows with each edge.
static inline float cell_measure(const Vec edges[DIMENSIONS]) {
    return vec_dot(edges[0], vec_cross(edges[1], edges[2]));
}

static inline void cell_slopes(const Vec edges[DIMENSIONS], Vec slopes[DIMENSIONS]) {
    slopes[0] = vec_cross(edges[1], edges[2]);
    slopes[1] = vec_cross(edges[2], edges[0]);
    slopes[2] = vec_cross(edges[0], edges[1]);
}

static const float measures_per_volume = 6;

// The velocity of a conveyor's surface where it faces along `outward`.
static inline Vec belt_velocity(const Shape *shape, DRot rotation, Vec outward) {
    const Vec belt = vec_from(dvec_rotate(rotation, shape->surface_speed));
    return vec_add_scaled(belt, -vec_dot(belt, outward), outward);
}

// A cross product in two stages, between which it may be summed.
static inline Quad quad_cross_parts(Quad a, Quad b) {
    return a * __builtin_shufflevector(b, b, 1, 2, 0, 3) -
           __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
}

static inline Spin spin_of_parts(Quad parts) {
    return (Spin){parts[1], parts[2], parts[0]};
}

// The spin with which point masses have an angular momentum about the origin.
typedef PhysimMat3 PointInertia;

static inline PointInertia add_point_inertia(PointInertia sum, double mass, DVec arm) {
    return mat3_add(sum, mat3_scale(mass, mat3_point_inertia(arm)));
}

// A straight rope has no inertia about its length, and is lent a little.
static inline DSpin spin_for_momentum(PointInertia inertia, DSpin momentum) {
    const double least = 0x1p-16 * (inertia.x.x + inertia.y.y + inertia.z.z);
    return mat3_times(mat3_inverse(mat3_add(inertia, mat3_diagonal((DVec){least, least, least}))),
                      momentum);
}
