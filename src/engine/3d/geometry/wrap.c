// Quickhull (after Barber, Dobkin and Huhdanpaa), always adding the point that is farthest out.
//
// The points are snapped to a grid of 2⁴⁰ steps, where 128-bit integers tell exactly which
// triangles a point can see. So the skin is a closed convex surface whatever the points are.
#include "geometry/wrap.h"

__extension__ typedef __int128 Exact;

// A point that is out by fewer steps of the grid is left inside.
static const double least_height = 64;

// Four points that span much of the volume, with the last behind the first three.
typedef struct Seed {
    uint32_t corners[4];
    double length, height;
} Seed;

// The point farthest from `from`, not counting how far it is along two directions.
static uint32_t farthest_point(const DVec *points, uint32_t count, DVec from, const DVec ignored[2],
                               DVec *offset) {
    uint32_t farthest = 0;
    *offset = (DVec){0};
    for (uint32_t i = 0; i < count; i++) {
        DVec d = dvec_sub(points[i], from);
        for (int k = 0; k < 2; k++) {
            d = dvec_add_scaled(d, -dvec_dot(d, ignored[k]), ignored[k]);
        }
        if (dvec_dot(d, d) > dvec_dot(*offset, *offset)) {
            *offset = d;
            farthest = i;
        }
    }
    return farthest;
}

static Seed find_seed(const DVec *points, uint32_t count) {
    Seed seed;
    DVec ignored[2] = {{0}};
    DVec offset;
    seed.corners[0] = farthest_point(points, count, points[0], ignored, &offset);
    const DVec from = points[seed.corners[0]];
    seed.corners[1] = farthest_point(points, count, from, ignored, &offset);
    seed.length = dvec_length(offset);
    ignored[0] = dvec_unit(offset);
    seed.corners[2] = farthest_point(points, count, from, ignored, &offset);
    ignored[1] = dvec_unit(offset);
    seed.corners[3] = farthest_point(points, count, from, ignored, &offset);
    seed.height = dvec_length(offset);
    if (dvec_dot(dvec_cross(ignored[0], ignored[1]), offset) > 0) {
        const uint32_t second = seed.corners[1];
        seed.corners[1] = seed.corners[2];
        seed.corners[2] = second;
    }
    return seed;
}

double points_fullness(const DVec *points, uint32_t count) {
    const Seed seed = find_seed(points, count);
    return seed.length > 1e-30 ? seed.height / seed.length : 0;
}

typedef struct Spot {
    DVec place;        // whole numbers
    uint32_t next;     // in its triangle's list of points outside
    uint32_t triangle; // the new one whose side on the horizon starts here
} Spot;

// What goes with each triangle.
typedef struct Outside {
    uint32_t first; // the farthest, or NONE
    double height;
    bool gone;
} Outside;

typedef struct HorizonSide {
    uint32_t from, to, neighbor;
} HorizonSide;

typedef struct Wrapping {
    const PhysimAllocator *allocator;
    ARRAY(Spot) spots;
    WrapTriangles triangles;
    ARRAY(Outside) outside;
    ARRAY(HorizonSide) horizon;
    IndexArray seen, unused, fresh;
} Wrapping;

static void exact_offset(const Wrapping *wrapping, uint32_t from, uint32_t to, Exact offset[3]) {
    const DVec d = dvec_sub(wrapping->spots.at[to].place, wrapping->spots.at[from].place);
    offset[0] = (int64_t)d.x;
    offset[1] = (int64_t)d.y;
    offset[2] = (int64_t)d.z;
}

static void exact_normal(const Wrapping *wrapping, const uint32_t vertices[3], Exact normal[3]) {
    Exact a[3];
    Exact b[3];
    exact_offset(wrapping, vertices[0], vertices[1], a);
    exact_offset(wrapping, vertices[0], vertices[2], b);
    for (int i = 0; i < 3; i++) {
        normal[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

static bool can_see(const Wrapping *wrapping, uint32_t point, const WrapTriangle *triangle) {
    Exact normal[3];
    Exact offset[3];
    exact_normal(wrapping, triangle->vertices, normal);
    exact_offset(wrapping, triangle->vertices[0], point, offset);
    return normal[0] * offset[0] + normal[1] * offset[1] + normal[2] * offset[2] > 0;
}

static bool add_triangle(Wrapping *wrapping, WrapTriangle triangle) {
    Exact normal[3];
    exact_normal(wrapping, triangle.vertices, normal);
    const DVec area = {(double)normal[0], (double)normal[1], (double)normal[2]};
    triangle.normal = dvec_unit(area);
    triangle.area = dvec_length(area);
    const uint32_t index = wrapping->unused.count > 0
                               ? wrapping->unused.at[--wrapping->unused.count]
                               : wrapping->triangles.count;
    if (index == wrapping->triangles.count &&
        !(ARRAY_RESIZE(wrapping->allocator, wrapping->triangles, index + 1) &&
          ARRAY_RESIZE(wrapping->allocator, wrapping->outside, index + 1))) {
        return false;
    }
    wrapping->triangles.at[index] = triangle;
    wrapping->outside.at[index] = (Outside){.first = NONE};
    return ARRAY_PUSH(wrapping->allocator, wrapping->fresh, index);
}

// Gives a point to the fresh triangle that it is farthest outside of, if any.
static void assign_point(Wrapping *wrapping, uint32_t point) {
    Spot *spots = wrapping->spots.at;
    Outside *best = NULL;
    double highest = least_height;
    for (uint32_t i = 0; i < wrapping->fresh.count; i++) {
        const WrapTriangle *triangle = &wrapping->triangles.at[wrapping->fresh.at[i]];
        const double height = dvec_dot(
            triangle->normal, dvec_sub(spots[point].place, spots[triangle->vertices[0]].place));
        if (height > highest) {
            highest = height;
            best = &wrapping->outside.at[wrapping->fresh.at[i]];
        }
    }
    if (best) {
        uint32_t *link = highest > best->height ? &best->first : &spots[best->first].next;
        spots[point].next = *link;
        *link = point;
        best->height = dmax(best->height, highest);
    }
}

static bool begin_wrapping(Wrapping *wrapping, const DVec *points, uint32_t count) {
    static const uint32_t faces[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint32_t neighbors[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const Seed seed = find_seed(points, count);
    if (!ARRAY_RESIZE(wrapping->allocator, wrapping->spots, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const DVec p =
            dvec_scale(0x1p39 / seed.length, dvec_sub(points[i], points[seed.corners[0]]));
        wrapping->spots.at[i].place = (DVec){floor(p.x + 0.5), floor(p.y + 0.5), floor(p.z + 0.5)};
    }
    for (int face = 0; face < 4; face++) {
        WrapTriangle triangle = {0};
        for (int i = 0; i < 3; i++) {
            triangle.vertices[i] = seed.corners[faces[face][i]];
            triangle.neighbors[i] = neighbors[face][i];
        }
        if (!add_triangle(wrapping, triangle)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        assign_point(wrapping, i);
    }
    return true;
}

// Takes away the triangles that the point sees, from `start` outwards.
static bool find_horizon(Wrapping *wrapping, uint32_t point, uint32_t start) {
    const PhysimAllocator *allocator = wrapping->allocator;
    wrapping->seen.count = wrapping->horizon.count = 0;
    wrapping->outside.at[start].gone = true;
    bool fits = ARRAY_PUSH(allocator, wrapping->seen, start);
    for (uint32_t at = 0; fits && at < wrapping->seen.count; at++) {
        const WrapTriangle *triangle = &wrapping->triangles.at[wrapping->seen.at[at]];
        for (uint32_t i = 0; fits && i < 3; i++) {
            const uint32_t neighbor = triangle->neighbors[i];
            if (wrapping->outside.at[neighbor].gone) {
                continue;
            }
            if (can_see(wrapping, point, &wrapping->triangles.at[neighbor])) {
                wrapping->outside.at[neighbor].gone = true;
                fits = ARRAY_PUSH(allocator, wrapping->seen, neighbor);
            } else {
                const HorizonSide side = {triangle->vertices[i],
                                          triangle->vertices[next_index(i, 3)], neighbor};
                fits = ARRAY_PUSH(allocator, wrapping->horizon, side);
            }
        }
    }
    return fits;
}

static bool raise_cone(Wrapping *wrapping, uint32_t point) {
    wrapping->fresh.count = 0;
    for (uint32_t i = 0; i < wrapping->horizon.count; i++) {
        const HorizonSide side = wrapping->horizon.at[i];
        if (!add_triangle(wrapping, (WrapTriangle){.vertices = {side.from, side.to, point},
                                                   .neighbors = {side.neighbor}})) {
            return false;
        }
        wrapping->spots.at[side.from].triangle = wrapping->fresh.at[i];
        WrapTriangle *neighbor = &wrapping->triangles.at[side.neighbor];
        for (int k = 0; k < 3; k++) {
            if (neighbor->vertices[k] == side.to) {
                neighbor->neighbors[k] = wrapping->fresh.at[i];
            }
        }
    }
    for (uint32_t i = 0; i < wrapping->horizon.count; i++) {
        const uint32_t next = wrapping->spots.at[wrapping->horizon.at[i].to].triangle;
        wrapping->triangles.at[wrapping->fresh.at[i]].neighbors[1] = next;
        wrapping->triangles.at[next].neighbors[2] = wrapping->fresh.at[i];
    }
    return true;
}

static bool add_point(Wrapping *wrapping, uint32_t triangle) {
    const uint32_t point = wrapping->outside.at[triangle].first;
    if (!find_horizon(wrapping, point, triangle) || !raise_cone(wrapping, point)) {
        return false;
    }
    for (uint32_t i = 0; i < wrapping->seen.count; i++) {
        Outside *outside = &wrapping->outside.at[wrapping->seen.at[i]];
        for (uint32_t orphan = outside->first; orphan != NONE;) {
            const uint32_t next = wrapping->spots.at[orphan].next;
            assign_point(wrapping, orphan);
            orphan = next;
        }
        outside->height = 0;
        if (!ARRAY_PUSH(wrapping->allocator, wrapping->unused, wrapping->seen.at[i])) {
            return false;
        }
    }
    return true;
}

// The triangle with the point that is farthest out, or NONE.
static uint32_t most_exceeded(const Wrapping *wrapping) {
    uint32_t best = NONE;
    double highest = 0;
    for (uint32_t i = 0; i < wrapping->outside.count; i++) {
        if (wrapping->outside.at[i].height > highest) {
            highest = wrapping->outside.at[i].height;
            best = i;
        }
    }
    return best;
}

static bool copy_skin(Wrapping *wrapping, WrapTriangles *triangles) {
    triangles->count = 0;
    for (uint32_t i = 0; i < wrapping->triangles.count; i++) {
        wrapping->outside.at[i].first = triangles->count;
        if (!wrapping->outside.at[i].gone &&
            !ARRAY_PUSH(wrapping->allocator, *triangles, wrapping->triangles.at[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < triangles->count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t *neighbor = &triangles->at[i].neighbors[k];
            *neighbor = wrapping->outside.at[*neighbor].first;
        }
    }
    return true;
}

bool wrap_points(const PhysimAllocator *allocator, const DVec *points, uint32_t count,
                 WrapTriangles *triangles) {
    Wrapping wrapping = {.allocator = allocator};
    bool fits = begin_wrapping(&wrapping, points, count);
    // A skin of n vertices has 2n − 4 triangles.
    while (fits && wrapping.triangles.count - wrapping.unused.count < 2 * HULL_MAX_VERTICES - 4) {
        const uint32_t triangle = most_exceeded(&wrapping);
        if (triangle == NONE) {
            break;
        }
        fits = add_point(&wrapping, triangle);
    }
    fits = fits && copy_skin(&wrapping, triangles);
    RawArray *arrays[] = {&wrapping.spots.raw,   &wrapping.triangles.raw, &wrapping.outside.raw,
                          &wrapping.horizon.raw, &wrapping.seen.raw,      &wrapping.unused.raw,
                          &wrapping.fresh.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(allocator, arrays[i]);
    }
    return fits;
}
