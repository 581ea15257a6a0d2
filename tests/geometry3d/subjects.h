// Hulls to test with, and their signed distance by brute force.
#pragma once

#include "engine/common/random.h"
#include "geometry/shape_pieces.h"
#include "geometry/sweep.h"
#include "support/check.h"

#include <string.h>

enum {
    MOST_POINTS = 64,
};

// It must not be copied.
typedef struct Subject {
    union {
        Hull hull;
        char bytes[8192];
    };
    Mover mover;
} Subject;

static inline DVec random_point(Random *random, double reach) {
    const double x = random_between(random, -reach, reach);
    const double y = random_between(random, -reach, reach);
    return (DVec){x, y, random_between(random, -reach, reach)};
}

static inline DRot random_rotation(Random *random) {
    return quat_from_turn(random_point(random, 3));
}

static inline Physim3ShapeDef box_def(DVec extent) {
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_BOX);
    def.extent = extent;
    return def;
}

static inline Physim3ShapeDef rod_def(Physim3ShapeType type, DVec a, DVec b, double radius) {
    Physim3ShapeDef def = physim3_shape_def(type);
    def.a = a;
    def.b = b;
    def.radius = radius;
    return def;
}

static inline Physim3ShapeDef hull_def(const DVec *points, uint32_t count) {
    Physim3ShapeDef def = physim3_shape_def(PHYSIM3_SHAPE_HULL);
    def.vertices = points;
    def.vertex_count = count;
    return def;
}

static inline void split(const Physim3ShapeDef *def, ShapePieces *pieces) {
    assert_null(shape_problem(def));
    assert_true(shape_split(&default_allocator, def, pieces));
}

static inline void make_subject(Subject *subject, Physim3ShapeDef def, DVec center, DRot rotation) {
    ShapePieces pieces = {0};
    split(&def, &pieces);
    assert_int_equal(pieces.count, 1);
    assert_true(shape_piece_hull_size(pieces.at) <= sizeof subject->bytes);
    subject->mover = (Mover){&subject->hull, .sweep = {.center = center, .rotation = rotation}};
    shape_piece_hull(pieces.at, 0, &subject->hull, &subject->mover.offset);
    ARRAY_FREE(&default_allocator, pieces);
}

// A shape of any kind. It may use `points`.
static inline Physim3ShapeDef random_def(Random *random, double size, DVec points[12]) {
    static const uint32_t corners[] = {0, 1, 2, 3};
    for (int i = 0; i < 12; i++) {
        points[i] = random_point(random, size);
    }
    const double radius = size * random_between(random, 0.1, 0.5);
    Physim3ShapeDef def = hull_def(points, 4 + random_below(random, 9));
    switch (random_below(random, 9)) {
    case 0:
        return rod_def(PHYSIM3_SHAPE_SPHERE, points[0], points[1], radius);
    case 1:
        return rod_def(PHYSIM3_SHAPE_CAPSULE, points[0], points[1], radius);
    case 2:
        def = rod_def(PHYSIM3_SHAPE_CYLINDER, points[0], points[1], radius);
        def.sides = 3 + random_below(random, 5);
        return def;
    case 3:
        def.type = PHYSIM3_SHAPE_MESH;
        def.triangles = def.quads = corners;
        ++*(random_below(random, 2) ? &def.triangle_count : &def.quad_count);
        points[3] = dvec_add(points[0], dvec_sub(points[2], points[1]));
        return def;
    case 4:
    case 5:
    case 6:
        def = box_def(dvec_add(points[0], (DVec){1.05 * size, 1.05 * size, 1.05 * size}));
        def.rotation = random_below(random, 3) ? DROT_IDENTITY : random_rotation(random);
        break;
    default:
        break;
    }
    def.radius = random_below(random, 4) == 0 ? radius : 0;
    return def;
}

// Some pairs lie 50 km out, some are turned alike or nearly so, and in some the first is a thousand
// times the size of the second.
static inline void make_pair(Random *random, double size, Subject pair[2]) {
    DVec points[12];
    const DVec place = random_point(random, random_below(random, 2) ? 5e4 : 1);
    const DRot rotation = drot_from(rot_from(random_rotation(random)));
    if (random_below(random, 6) == 0) {
        Physim3ShapeDef slab = box_def((DVec){1000, 100, 1000});
        const uint32_t edges = random_below(random, 4);
        slab.center = (DVec){edges & 1 ? 500 : 0, -50, edges & 2 ? 500 : 0};
        make_subject(&pair[SIDE_A], slab, place, DROT_IDENTITY);
    } else {
        const double own_size = size * random_between(random, 0.3, 1);
        make_subject(&pair[SIDE_A], random_def(random, own_size, points), place,
                     quat_unit(rotation));
    }
    static const double turns[] = {3, 3, 3, 0, 1e-5, 1e-3, 0.05};
    const DVec turn = random_point(random, turns[random_below(random, COUNT_OF(turns))]);
    const DVec other_place = dvec_add(place, random_point(random, 1.3 * size));
    const double other_size = size * random_between(random, 0.3, 1);
    make_subject(&pair[SIDE_B], random_def(random, other_size, points), other_place,
                 quat_turned(pair[SIDE_A].mover.sweep.rotation, turn));
}

static inline Physim3ShapeDef square_def(uint32_t kind) {
    static const DVec points[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {0.5, 1, 0.5}};
    static const uint32_t corners[] = {0, 1, 2, 3};
    if (kind < 2) {
        return box_def(kind ? (DVec){1, 1, 1} : (DVec){2, 0.5, 1});
    }
    if (kind < 4) {
        return rod_def(PHYSIM3_SHAPE_CAPSULE, points[0], points[kind - 2], 0.25);
    }
    Physim3ShapeDef def = hull_def(points, 5);
    def.type = kind == 4 ? PHYSIM3_SHAPE_HULL : PHYSIM3_SHAPE_MESH;
    def.triangles = def.quads = corners;
    def.triangle_count = kind == 5;
    def.quad_count = kind == 6;
    return def;
}

// On a grid and turned by quarters, so that faces, edges and vertices coincide exactly.
static inline void make_square_pair(Random *random, Subject pair[2]) {
    for (int i = 0; i < 2; i++) {
        const DVec p = random_point(random, 1.5);
        const DVec place = {floor(p.x) / 2, floor(p.y) / 2, floor(p.z) / 2};
        const DRot turns[] = {DROT_IDENTITY, DROT_IDENTITY, {0.5, 0.5, 0.5, 0.5}, {0, 1, 0, 0}};
        const DRot rotation = turns[random_below(random, COUNT_OF(turns))];
        make_subject(&pair[i], square_def(random_below(random, 7)), place, rotation);
    }
}

// A hull in the world.
typedef struct Cloud {
    const Convex *convex;
    DVec points[MOST_POINTS];
} Cloud;

static inline Cloud cloud_at(const Subject *subject, double time) {
    const BodyPose pose = sweep_pose(&subject->mover.sweep, time);
    Cloud cloud = {.convex = &subject->hull.convex};
    for (uint32_t i = 0; i < cloud.convex->count; i++) {
        const DVec own = dvec_add(subject->mover.offset, hull_vertex(&subject->hull, i));
        cloud.points[i] = dvec_add(pose.center, dvec_rotate(pose.rotation, own));
    }
    return cloud;
}

// For a unit direction from a to b.
static inline double gap_along(const Cloud *a, const Cloud *b, DVec normal) {
    double highest = -INFINITY;
    double lowest = INFINITY;
    for (uint32_t i = 0; i < a->convex->count; i++) {
        highest = dmax(highest, dvec_dot(normal, dvec_sub(a->points[i], b->points[0])));
    }
    for (uint32_t i = 0; i < b->convex->count; i++) {
        lowest = dmin(lowest, dvec_dot(normal, dvec_sub(b->points[i], b->points[0])));
    }
    return lowest - highest - a->convex->radius - b->convex->radius;
}

static inline void try_line(const Cloud *a, const Cloud *b, DVec line, double *best) {
    if (!dvec_is_zero(line)) {
        const DVec unit = dvec_unit(line);
        *best = dmax(*best, dmax(gap_along(a, b, unit), gap_along(a, b, dvec_neg(unit))));
    }
}

static inline DVec cloud_edge(const Cloud *cloud, uint32_t index) {
    const HullEdge edge = convex_edges(cloud->convex)[index];
    return dvec_sub(cloud->points[edge.vertices[1]], cloud->points[edge.vertices[0]]);
}

// The normals of a's faces, and the lines from its edges to b's vertices.
static inline void try_own_lines(const Cloud *a, const Cloud *b, double *best) {
    for (uint32_t face = 0; face < a->convex->face_count; face++) {
        const HullFace loop = convex_face(a->convex, face);
        DVec area = {0};
        for (uint32_t i = 1; i + 1 < loop.count; i++) {
            const DVec arm =
                dvec_sub(a->points[loop.corners[i].vertex], a->points[loop.corners[0].vertex]);
            const DVec side =
                dvec_sub(a->points[loop.corners[i + 1].vertex], a->points[loop.corners[i].vertex]);
            area = dvec_add(area, dvec_cross(arm, side));
        }
        try_line(a, b, area, best);
    }
    for (uint32_t i = 0; i < a->convex->edge_count; i++) {
        const DVec edge = cloud_edge(a, i);
        const DVec start = a->points[convex_edges(a->convex)[i].vertices[0]];
        for (uint32_t k = 0; k < b->convex->count; k++) {
            try_line(a, b, dvec_cross(dvec_cross(edge, dvec_sub(b->points[k], start)), edge), best);
        }
    }
}

static inline double cloud_distance(const Cloud *a, const Cloud *b) {
    // Cores that lie along one line give no direction of their own.
    double best = dmax(gap_along(a, b, (DVec){1, 0, 0}), gap_along(a, b, (DVec){0, 1, 0}));
    try_own_lines(a, b, &best);
    try_own_lines(b, a, &best);
    for (uint32_t i = 0; i < a->convex->edge_count; i++) {
        for (uint32_t k = 0; k < b->convex->edge_count; k++) {
            try_line(a, b, dvec_cross(cloud_edge(a, i), cloud_edge(b, k)), &best);
        }
    }
    for (uint32_t i = 0; i < a->convex->count; i++) {
        for (uint32_t k = 0; k < b->convex->count; k++) {
            try_line(a, b, dvec_sub(b->points[k], a->points[i]), &best);
        }
    }
    return best;
}

static inline double point_distance(const Cloud *cloud, DVec point) {
    const Cloud dot = {&hull_point()->convex, {point}};
    return cloud_distance(cloud, &dot);
}

static inline double distance_at(const Subject pair[2], double time) {
    const Cloud a = cloud_at(&pair[SIDE_A], time);
    const Cloud b = cloud_at(&pair[SIDE_B], time);
    return cloud_distance(&a, &b);
}
