// The one convex primitive: a core of 1 to 8 vertices, rounded by a radius. One vertex makes a
// circle and two a capsule or a segment. Every shape is split into hulls.
#pragma once

#include "engine/common/quad.h"
#include "geometry/box.h"

enum {
    HULL_MAX_VERTICES = 8,
};

// A value for each vertex or face, read singly or four at a time.
typedef union PerVertex {
    float at[HULL_MAX_VERTICES];
    Quad quad[HULL_MAX_VERTICES / 4];
} PerVertex;

// Counter-clockwise. Face i runs from vertex i to the next, in the line normal·p = offset.
// Entries past `count` repeat the first, so that all lanes may be used.
typedef struct Convex {
    uint32_t count;
    float radius;
    float core_extent;  // from the centroid to the farthest vertex
    float inner_radius; // from the centroid to the nearest point of the outline
    PerVertex x, y, normal_x, normal_y, offset;
} Convex;

// Its origin is its centroid.
typedef struct Hull {
    Convex convex;
    DVec exact[HULL_MAX_VERTICES]; // the vertices again, for hulls too large for floats
} Hull;

// Of a uniform plate of unit density.
typedef struct AreaMoments {
    double area;
    DVec centroid;
    double inertia; // about the centroid
} AreaMoments;

// `vertices` are convex and counter-clockwise.
AreaMoments hull_moments(const DVec *vertices, uint32_t count, double radius);
DVec hull_core_centroid(const DVec *vertices, uint32_t count);

// `vertices` are relative to their core's centroid.
Hull hull_make(const DVec *vertices, uint32_t count, float radius);

static inline DVec hull_vertex(const Hull *hull, uint32_t i) {
    return hull->exact[i];
}

static inline Vec convex_vertex(const Convex *convex, uint32_t i) {
    return (Vec){convex->x.at[i], convex->y.at[i]};
}

static inline Vec convex_normal(const Convex *convex, uint32_t i) {
    return (Vec){convex->normal_x.at[i], convex->normal_y.at[i]};
}

static inline uint32_t next_index(uint32_t i, uint32_t count) {
    return i + 1 < count ? i + 1 : 0;
}

static inline uint32_t convex_next(const Convex *convex, uint32_t i) {
    return next_index(i, convex->count);
}

// The least of direction·vertex in each lane, over one or both quads.
static inline Quad convex_lowest_lanes(const Convex *convex, Vec direction) {
    const Quad low = direction.x * convex->x.quad[0] + direction.y * convex->y.quad[0];
    if (convex->count <= 4) {
        return low;
    }
    return quad_min(low, direction.x * convex->x.quad[1] + direction.y * convex->y.quad[1]);
}

// The least of direction·vertex.
static inline float convex_lowest(const Convex *convex, Vec direction) {
    return quad_least(convex_lowest_lanes(convex, direction));
}

// Relative to the hull's centre.
static inline Box convex_box(const Convex *convex, Rot q) {
    const Quad x = q.c * convex->x.quad[0] - q.s * convex->y.quad[0];
    const Quad y = q.s * convex->x.quad[0] + q.c * convex->y.quad[0];
    Quad sides[4] = {x, y, -x, -y};
    if (convex->count > 4) {
        const Quad more_x = q.c * convex->x.quad[1] - q.s * convex->y.quad[1];
        const Quad more_y = q.s * convex->x.quad[1] + q.c * convex->y.quad[1];
        const Quad more[4] = {more_x, more_y, -more_x, -more_y};
        for (int i = 0; i < 4; i++) {
            sides[i] = quad_min(sides[i], more[i]);
        }
    }
    const Quad least =
        quad_least_of_each(sides) - (convex->radius + 0x1p-21F * convex->core_extent);
    return (Box){{least[0], least[1]}, {-least[2], -least[3]}};
}
