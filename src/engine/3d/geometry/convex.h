// The one convex primitive: a core rounded by a radius. The core is a point, a segment, a flat
// polygon or a polyhedron. Every shape is split into hulls.
//
// A hull is `size` bytes of plain data, with its arrays after its header. It holds no address and
// no unset byte, so it may be moved, hashed and compared as bytes.
#pragma once

#include "geometry/box.h"
#include "geometry/quad_vec.h"

#include <stddef.h>

enum {
    HULL_MAX_VERTICES = 4096,
    HULL_MAX_FACES = 2 * HULL_MAX_VERTICES,
    HULL_MAX_EDGES = 3 * HULL_MAX_VERTICES,
    FLAT_MAX_VERTICES = 4,
};

typedef enum CoreKind {
    CORE_POINT,
    CORE_SEGMENT, // one edge, and no face
    CORE_FLAT,    // face 0 is its front and face 1 its back; edge i starts at vertex i
    CORE_POLYHEDRON,
    // A polyhedron too. Faces i and i + 3 are opposite, and bit i of a vertex's index is set if it
    // is on face i.
    CORE_BOX,
} CoreKind;

// Four planes normal·p = offset.
typedef struct QuadPlane {
    QuadVec normal;
    Quad offset;
} QuadPlane;

// It runs counter-clockwise round faces[0], and clockwise round faces[1].
typedef struct HullEdge {
    uint16_t vertices[2], faces[2];
} HullEdge;

// A vertex of a face, and the edge from it to the next.
typedef struct HullCorner {
    uint16_t vertex, edge;
} HullCorner;

// Lanes past the last vertex or face repeat the first.
typedef struct Convex {
    _Alignas(16) uint32_t count; // of vertices
    float radius;
    float core_extent;  // from the centroid to the farthest vertex
    float inner_radius; // from the centroid to the nearest point of the surface
    uint16_t face_count, edge_count;
    uint32_t kind; // a CoreKind
    uint32_t size; // of the whole hull in bytes, a multiple of 16
    uint32_t planes_at, edges_at, starts_at, corners_at, exact_at; // in bytes from the header
} Convex;

// Its origin is its centroid. Use it only by its address.
typedef struct Hull {
    Convex convex;
} Hull;

// A point of no radius.
const Hull *hull_point(void);

static inline uint32_t hull_size(const Hull *hull) {
    return hull->convex.size;
}

static inline const void *convex_part(const Convex *convex, size_t at) {
    return (const char *)convex + at;
}

static inline const QuadVec *convex_vertices(const Convex *convex) {
    return convex_part(convex, sizeof *convex);
}

static inline const QuadPlane *convex_planes(const Convex *convex) {
    return convex_part(convex, convex->planes_at);
}

static inline const HullEdge *convex_edges(const Convex *convex) {
    return convex_part(convex, convex->edges_at);
}

// The vertices again, in double precision.
static inline const DVec *convex_exact(const Convex *convex) {
    return convex_part(convex, convex->exact_at);
}

static inline DVec hull_vertex(const Hull *hull, uint32_t i) {
    return convex_exact(&hull->convex)[i];
}

static inline Vec convex_vertex(const Convex *convex, uint32_t i) {
    return quads_lane(&convex_vertices(convex)[i / 4], i % 4);
}

static inline Vec convex_normal(const Convex *convex, uint32_t face) {
    return quads_lane(&convex_planes(convex)[face / 4].normal, face % 4);
}

static inline float convex_offset(const Convex *convex, uint32_t face) {
    return convex_planes(convex)[face / 4].offset[face % 4];
}

// Counter-clockwise from outside.
typedef struct HullFace {
    const HullCorner *corners;
    uint32_t count;
} HullFace;

static inline HullFace convex_face(const Convex *convex, uint32_t face) {
    const uint16_t *starts = convex_part(convex, convex->starts_at);
    const HullCorner *corners = convex_part(convex, convex->corners_at);
    return (HullFace){corners + starts[face], (uint32_t)(starts[face + 1] - starts[face])};
}

// The edges that meet at a polyhedron's vertex, each with the vertex at its far end.
static inline HullFace convex_fan(const Convex *convex, uint32_t vertex) {
    return convex_face(convex, convex->face_count + vertex);
}

// In double precision.
DVec convex_exact_normal(const Convex *convex, uint32_t face);

// The vertex with the most of direction·vertex, in double precision.
uint32_t convex_farthest_exact(const Convex *convex, DVec direction);

// UINT32_MAX if the two vertices have none.
uint32_t convex_edge_between(const Convex *convex, uint32_t from, uint32_t to);

static inline uint32_t next_index(uint32_t i, uint32_t count) {
    return i + 1 < count ? i + 1 : 0;
}

// The least of direction·vertex.
static inline float convex_lowest(const Convex *convex, Vec direction) {
    const QuadVec *vertices = convex_vertices(convex);
    Quad least = quads_along(vertices[0], direction);
    for (uint32_t i = 1; 4 * i < convex->count; i++) {
        least = quad_min(least, quads_along(vertices[i], direction));
    }
    return quad_least(least);
}

// A vertex that has it.
static inline uint32_t convex_lowest_vertex(const Convex *convex, Vec direction) {
    const QuadVec *vertices = convex_vertices(convex);
    QuadBest best = quad_best_of(-quads_along(vertices[0], direction));
    for (uint32_t i = 1; 4 * i < convex->count; i++) {
        quad_best_add(&best, -quads_along(vertices[i], direction), i);
    }
    return quad_best_index(best);
}

// Relative to the hull's centre.
static inline Box convex_box(const Convex *convex, Rot q) {
    const float grown = convex->radius + 0x1p-20F * convex->core_extent;
    if (convex->count == 1) {
        return (Box){{-grown, -grown, -grown}, {grown, grown, grown}};
    }
    const Basis basis = basis_of(q);
    const QuadVec *vertices = convex_vertices(convex);
    QuadVec low = quads_rotate(&basis, vertices[0]);
    QuadVec high = low;
    for (uint32_t i = 1; 4 * i < convex->count; i++) {
        const QuadVec p = quads_rotate(&basis, vertices[i]);
        low = (QuadVec){quad_min(low.x, p.x), quad_min(low.y, p.y), quad_min(low.z, p.z)};
        high = (QuadVec){quad_max(high.x, p.x), quad_max(high.y, p.y), quad_max(high.z, p.z)};
    }
    const Quad lower = quad_least_of_each((Quad[]){low.x, low.y, low.z, low.z}) - grown;
    const Quad upper = grown - quad_least_of_each((Quad[]){-high.x, -high.y, -high.z, -high.z});
    return (Box){{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}};
}

// A point, a segment or a flat convex polygon, whose vertices are relative to its centroid. The
// same vertices give the same bytes.
uint32_t hull_flat_size(uint32_t count);
void hull_write_flat(Hull *hull, const DVec *vertices, uint32_t count, float radius);

// For `size` bytes from a snapshot, aligned as a Hull. False if they are no hull; else all that
// follows from its exact vertices and its faces is worked out afresh, to the same bits.
bool hull_restore(Hull *hull, size_t size);

// The core's skin, counter-clockwise. A flat core has only its front, and a point or a segment is
// one triangle with corners that repeat.
uint32_t hull_triangle_count(const Hull *hull);
void hull_triangle(const Hull *hull, uint32_t index, DVec corners[3]);

// Of a uniform solid of unit density, in the hull's frame.
typedef struct VolumeMoments {
    double volume;
    DVec centroid;
    PhysimMat3 inertia; // about the centroid
} VolumeMoments;

// With this radius in place of its own.
VolumeMoments hull_moments(const Hull *hull, double radius);
