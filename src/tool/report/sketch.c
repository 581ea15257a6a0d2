#include "tool/report/sketch.h"

#include "engine/common/sort.h"
#include "tool/referee/wrapping.h"

enum {
    FEWEST_TRIANGLES = 64, // that a surface is cut down to
    CELL_BITS = 21,
};

Extent shape_extent(const Physim3ShapeDef *shape) {
    Extent extent = extent_empty();
    for (uint32_t i = 0, count = shape_point_count(shape); i < count; i++) {
        extent = extent_join(extent, extent_around(shape_point(shape, i), shape_rounding(shape)));
    }
    return extent;
}

// Replaces the points with the corners of their hull.
static void wrap(Sketch *sketch, double rounding, double size) {
    Wrapping hull;
    wrap_points(sketch->points.at, sketch->points.count, rounding, dmax(rounding / 16, 1e-9 * size),
                &hull);
    sketch->points.count = 0;
    for (uint32_t i = 0; i < hull.corner_count; i++) {
        sketch_add(sketch, hull.corners[i]);
    }
    for (uint32_t i = 0; i < hull.face_count; i++) {
        sketch->failed |= !ARRAY_PUSH(&default_allocator, sketch->faces, hull.faces[i]);
    }
}

static uint64_t key_of_three(uint64_t a, uint64_t b, uint64_t c) {
    return (a << CELL_BITS | b) << CELL_BITS | c;
}

// Vertex clustering (Rossignac and Borrel 1993): the vertices in each cell of a grid become one.
typedef struct Clustering {
    KeyArray cells, faces, spare; // a face is the key of its three cells' places, in order
    IndexArray cell_of;           // each vertex
} Clustering;

static uint64_t cell_key(PhysimVec3 offset, double cell) {
    return key_of_three((uint64_t)(offset.x / cell), (uint64_t)(offset.y / cell),
                        (uint64_t)(offset.z / cell));
}

static bool cluster_points(Clustering *c, const Points *points, PhysimVec3 low, double cell) {
    if (!ARRAY_RESIZE(&default_allocator, c->cells, points->count) ||
        !ARRAY_RESIZE(&default_allocator, c->cell_of, points->count)) {
        return false;
    }
    for (uint32_t i = 0; i < points->count; i++) {
        c->cells.at[i] = cell_key(vec3_sub(points->at[i], low), cell);
    }
    const bool ok = sort_unique_keys(&default_allocator, &c->cells, &c->spare);
    for (uint32_t i = 0; ok && i < points->count; i++) {
        c->cell_of.at[i] =
            keys_lower_bound(&c->cells, cell_key(vec3_sub(points->at[i], low), cell));
    }
    return ok;
}

static bool cluster_faces(Clustering *c, const Physim3ShapeDef *shape) {
    bool ok = true;
    c->faces.count = 0;
    for (uint32_t i = 0, count = shape_face_count(shape); ok && i < count; i++) {
        const Face face = shape_face(shape, i);
        uint32_t least = UINT32_MAX, most = 0, middle = 0;
        for (int k = 0; k < 3; k++) {
            const uint32_t cell = c->cell_of.at[face.corners[k]];
            least = cell < least ? cell : least;
            most = cell > most ? cell : most;
            middle += cell;
        }
        middle -= least + most;
        ok = middle == least || middle == most ||
             ARRAY_PUSH(&default_allocator, c->faces, key_of_three(least, middle, most));
    }
    return ok && sort_unique_keys(&default_allocator, &c->faces, &c->spare);
}

// Each cell stands at the mean of its vertices.
static bool adopt_clusters(Sketch *sketch, const Clustering *c, const Physim3ShapeDef *shape) {
    IndexArray counts = {0};
    bool ok = ARRAY_RESIZE(&default_allocator, counts, c->cells.count);
    for (uint32_t i = 0; ok && i < counts.count; i++) {
        counts.at[i] = 0;
    }
    for (uint32_t i = 0; ok && i < c->cell_of.count; i++) {
        PhysimVec3 *mean = &sketch->points.at[c->cell_of.at[i]];
        *mean = vec3_lerp(*mean, shape_point(shape, i), 1.0 / ++counts.at[c->cell_of.at[i]]);
    }
    sketch->points.count = c->cells.count;
    for (uint32_t i = 0; ok && i < c->faces.count; i++) {
        Face face;
        for (int k = 0; k < 3; k++) {
            face.corners[k] = (c->faces.at[i] >> k * CELL_BITS) & ((1U << CELL_BITS) - 1);
        }
        ok = ARRAY_PUSH(&default_allocator, sketch->faces, face);
    }
    ARRAY_FREE(&default_allocator, counts);
    return ok;
}

static void coarsen(Sketch *sketch, const Physim3ShapeDef *shape, double most) {
    const Extent extent = shape_extent(shape);
    Clustering c = {0};
    double cell = dmax(extent_size(extent) / (2 * sqrt(most)), 1e-9);
    bool ok = true;
    for (double excess = 2; ok && excess > 1; cell *= dclamp(sqrt(excess), 1.1, 4)) {
        ok = cluster_points(&c, &sketch->points, extent.low, cell);
        const bool fits = c.cells.count < 1U << CELL_BITS;
        ok = ok && (!fits || cluster_faces(&c, shape));
        excess = fits ? dmax(c.faces.count, c.cells.count / 2.0) / most : 4;
    }
    sketch->failed |= !ok || !adopt_clusters(sketch, &c, shape);
    sketch->coarse = true;
    ARRAY_FREE(&default_allocator, c.cells);
    ARRAY_FREE(&default_allocator, c.faces);
    ARRAY_FREE(&default_allocator, c.spare);
    ARRAY_FREE(&default_allocator, sketch->point_of);
    sketch->point_of = c.cell_of;
}

void sketch_shape(Sketch *sketch, const Physim3ShapeDef *shape, double share) {
    sketch->points.count = sketch->faces.count = 0;
    for (uint32_t i = 0, count = shape_point_count(shape); i < count; i++) {
        sketch_add(sketch, shape_point(shape, i));
    }
    const uint32_t faces = shape_face_count(shape);
    const double most = dmax(share * faces, FEWEST_TRIANGLES);
    if (sketch->failed) {
        sketch->points.count = 0;
    } else if (!shape_is_surface(shape)) {
        wrap(sketch, shape_rounding(shape), extent_size(shape_extent(shape)));
    } else if (faces > most) {
        coarsen(sketch, shape, most);
    } else {
        for (uint32_t i = 0; i < faces; i++) {
            sketch->failed |= !ARRAY_PUSH(&default_allocator, sketch->faces, shape_face(shape, i));
        }
    }
    sketch->faces.count = sketch->failed ? 0 : sketch->faces.count;
}

double sketch_share(const Scenario *scenario, uint32_t most_triangles) {
    double triangles = 1;
    for (uint32_t i = 0; i < scenario->shapes.count; i++) {
        triangles += shape_face_count(&scenario->shapes.at[i].def3);
    }
    return most_triangles / triangles;
}

void sketch_free(Sketch *sketch) {
    ARRAY_FREE(&default_allocator, sketch->points);
    ARRAY_FREE(&default_allocator, sketch->faces);
    ARRAY_FREE(&default_allocator, sketch->point_of);
}
