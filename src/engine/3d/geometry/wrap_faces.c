// Each face grows from the largest triangle that is left, over neighbours that are near its plane.
// It grows only in ways that keep it a disc, and starts again more strictly if it is not convex.
#include "engine/common/sort.h"
#include "geometry/wrap.h"

#include <stdlib.h>

typedef struct Ranked {
    double area;
    uint32_t triangle;
} Ranked;

typedef struct PointUse {
    uint32_t growth; // the last to reach it
    uint32_t next;   // on that growth's rim
    uint32_t faces;  // how many have it on their rims
    uint32_t index;  // in the outline
} PointUse;

typedef struct Merger {
    const DVec *points;
    const WrapTriangle *triangles;
    ARRAY(Ranked) order;
    ARRAY(PointUse) uses;
    IndexArray growth_of; // for each triangle, or zero
    IndexArray members;
    uint32_t growth;
    uint32_t rim; // a point on it
} Merger;

static int by_falling_area(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    ORDER_BY(b->area, a->area)
    ORDER_BY(a->triangle, b->triangle)
    return 0;
}

static void enlist(Merger *merger, uint32_t triangle) {
    merger->growth_of.at[triangle] = merger->growth;
    merger->members.at[merger->members.count++] = triangle;
}

// Takes in the triangle across the side of the rim that starts at `from`, if that keeps a disc.
static void try_neighbor(Merger *merger, const WrapTriangle *seed, uint32_t index, uint32_t from,
                         double tolerance) {
    const WrapTriangle *triangle = &merger->triangles[index];
    PointUse *uses = merger->uses.at;
    const uint32_t at = triangle->vertices[0] == from ? 0 : triangle->vertices[1] == from ? 1 : 2;
    const uint32_t tip = triangle->vertices[(at + 1) % 3];
    const uint32_t to = triangle->vertices[(at + 2) % 3];
    const DVec offset = dvec_sub(merger->points[tip], merger->points[seed->vertices[0]]);
    if (!(fabs(dvec_dot(seed->normal, offset)) <= tolerance)) {
        return;
    }
    const bool before = merger->growth_of.at[triangle->neighbors[at]] == merger->growth;
    const bool after = merger->growth_of.at[triangle->neighbors[(at + 1) % 3]] == merger->growth;
    if (before == after && (before || uses[tip].growth == merger->growth)) {
        return;
    }
    uses[tip].growth = merger->growth;
    if (!before) {
        uses[from].next = tip;
    }
    if (!after) {
        uses[tip].next = to;
    }
    merger->rim = tip;
    enlist(merger, index);
}

static void grow(Merger *merger, uint32_t first, double tolerance) {
    const WrapTriangle *seed = &merger->triangles[first];
    merger->growth++;
    merger->members.count = 0;
    merger->rim = seed->vertices[0];
    enlist(merger, first);
    for (uint32_t i = 0; i < 3; i++) {
        merger->uses.at[seed->vertices[i]].growth = merger->growth;
        merger->uses.at[seed->vertices[i]].next = seed->vertices[next_index(i, 3)];
    }
    for (uint32_t at = 0; at < merger->members.count; at++) {
        const WrapTriangle *member = &merger->triangles[merger->members.at[at]];
        for (int i = 0; i < 3; i++) {
            if (merger->growth_of.at[member->neighbors[i]] == 0) {
                try_neighbor(merger, seed, member->neighbors[i], member->vertices[i], tolerance);
            }
        }
    }
}

// No point of the rim is dented in by more than the tolerance.
static bool is_convex(const Merger *merger, DVec normal, double tolerance) {
    const PointUse *uses = merger->uses.at;
    uint32_t point = merger->rim;
    do {
        const uint32_t next = uses[point].next;
        const DVec side = dvec_sub(merger->points[next], merger->points[point]);
        const DVec chord = dvec_sub(merger->points[uses[next].next], merger->points[point]);
        if (dvec_dot(normal, dvec_cross(side, chord)) < -tolerance * dvec_length(chord)) {
            return false;
        }
        point = next;
    } while (point != merger->rim);
    return true;
}

static void add_face(Merger *merger, uint32_t seed, double tolerance, OutlineStore *store) {
    grow(merger, seed, tolerance);
    for (int tries = 1; !is_convex(merger, merger->triangles[seed].normal, 2 * fabs(tolerance)) &&
                        merger->members.count > 1;
         tries++) {
        for (uint32_t i = 0; i < merger->members.count; i++) {
            merger->growth_of.at[merger->members.at[i]] = 0;
        }
        tolerance = tries < 4 ? tolerance / 16 : -1;
        grow(merger, seed, tolerance);
    }
    uint32_t point = merger->rim;
    do {
        store->loops.at[store->loops.count++] = point;
        merger->uses.at[point].faces++;
        point = merger->uses.at[point].next;
    } while (point != merger->rim);
    store->starts.at[store->starts.count++] = store->loops.count;
}

// A point on only two faces lies along an edge. A face that is left with no area goes too.
static void keep_corners(Merger *merger, OutlineStore *store) {
    PointUse *uses = merger->uses.at;
    for (uint32_t point = 0; point < merger->uses.count; point++) {
        if (uses[point].faces >= 3) {
            uses[point].index = store->vertices.count;
            store->vertices.at[store->vertices.count++] = merger->points[point];
        }
    }
    const uint32_t faces = store->starts.count - 1;
    store->starts.count = 1;
    store->loops.count = 0;
    for (uint32_t face = 0, from = 0; face < faces; face++) {
        const uint32_t first = store->loops.count;
        for (const uint32_t end = store->starts.at[face + 1]; from < end; from++) {
            if (uses[store->loops.at[from]].faces >= 3) {
                store->loops.at[store->loops.count++] = uses[store->loops.at[from]].index;
            }
        }
        if (store->loops.count - first < 3) {
            store->loops.count = first;
        } else {
            store->starts.at[store->starts.count++] = store->loops.count;
        }
    }
}

bool wrap_faces(const PhysimAllocator *allocator, const DVec *points, uint32_t count,
                const WrapTriangles *triangles, double tolerance, OutlineStore *store) {
    Merger merger = {.points = points, .triangles = triangles->at};
    const uint32_t most = triangles->count;
    const bool fits = ARRAY_RESIZE(allocator, merger.order, most) &&
                      ARRAY_RESIZE(allocator, merger.uses, count) &&
                      ARRAY_RESIZE(allocator, merger.growth_of, most) &&
                      ARRAY_RESIZE(allocator, merger.members, most) &&
                      ARRAY_RESERVE(allocator, store->vertices, most) &&
                      ARRAY_RESERVE(allocator, store->starts, most + 1) &&
                      ARRAY_RESERVE(allocator, store->loops, 3 * most);
    if (fits) {
        for (uint32_t i = 0; i < count; i++) {
            merger.uses.at[i] = (PointUse){0};
        }
        for (uint32_t i = 0; i < most; i++) {
            merger.order.at[i] = (Ranked){triangles->at[i].area, i};
            merger.growth_of.at[i] = 0;
        }
        qsort(merger.order.at, most, sizeof *merger.order.at, by_falling_area);
        store->vertices.count = store->loops.count = store->starts.at[0] = 0;
        store->starts.count = 1;
        for (uint32_t i = 0; i < most; i++) {
            if (merger.growth_of.at[merger.order.at[i].triangle] == 0) {
                add_face(&merger, merger.order.at[i].triangle, tolerance, store);
            }
        }
        keep_corners(&merger, store);
    }
    ARRAY_FREE(allocator, merger.order);
    ARRAY_FREE(allocator, merger.uses);
    ARRAY_FREE(allocator, merger.growth_of);
    ARRAY_FREE(allocator, merger.members);
    return fits;
}

void outline_store_free(const PhysimAllocator *allocator, OutlineStore *store) {
    ARRAY_FREE(allocator, store->vertices);
    ARRAY_FREE(allocator, store->starts);
    ARRAY_FREE(allocator, store->loops);
}
