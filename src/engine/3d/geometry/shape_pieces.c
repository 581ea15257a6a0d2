#include "geometry/shape_pieces.h"

#include "geometry/mesh_volume.h"
#include "geometry/wrap.h"

#include <string.h>

typedef enum Outcome {
    OUTCOME_DONE,
    OUTCOME_NO_MEMORY,
    OUTCOME_OPEN, // the faces do not close
} Outcome;

// The outline's vertices are relative to `origin`.
static Outcome add_polyhedron(const PhysimAllocator *allocator, const HullOutline *outline,
                              DVec origin, double radius, ShapePieces *pieces) {
    if (!ARRAY_RESERVE(allocator, *pieces, 2 + hull_outline_size(outline) / sizeof(ShapePiece))) {
        return OUTCOME_NO_MEMORY;
    }
    Hull *hull = (Hull *)(void *)(pieces->at + 1);
    DVec centroid;
    if (outline->face_count < 4 || !hull_write_polyhedron(hull, outline, &centroid)) {
        return OUTCOME_OPEN;
    }
    pieces->at[0] = (ShapePiece){{dvec_add(origin, centroid)}, hull->convex.count, radius, hull};
    pieces->count = 1;
    return OUTCOME_DONE;
}

static bool split_box(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                      ShapePieces *pieces) {
    static const uint32_t starts[] = {0, 4, 8, 12, 16, 20, 24};
    static const uint32_t loops[] = {1, 3, 7, 5, 2, 6, 7, 3, 4, 5, 7, 6,
                                     0, 4, 6, 2, 0, 1, 5, 4, 0, 2, 3, 1};
    const DRot rotation = quat_unit(def->rotation);
    DVec vertices[8];
    for (uint32_t i = 0; i < 8; i++) {
        const DVec corner = {i & 1 ? 0.5 : -0.5, i & 2 ? 0.5 : -0.5, i & 4 ? 0.5 : -0.5};
        vertices[i] = dvec_rotate(rotation, vec3_product(corner, def->extent));
    }
    const HullOutline outline = {CORE_BOX, vertices, starts, loops, 8, 6};
    return add_polyhedron(allocator, &outline, def->center, def->radius, pieces) == OUTCOME_DONE;
}

static HullOutline outline_of(const OutlineStore *store) {
    return (HullOutline){CORE_POLYHEDRON, store->vertices.at,    store->starts.at,
                         store->loops.at, store->vertices.count, store->starts.count - 1};
}

// Vertex i is on the end at a, and vertex sides + i on that at b. The two ends are the last faces.
static void outline_prism(const Physim3ShapeDef *def, OutlineStore *store) {
    const uint32_t sides = def->sides;
    const DVec half = dvec_scale(0.5, dvec_sub(def->b, def->a));
    const DVec first = vec3_across(half);
    const DVec second = dvec_cross(dvec_unit(half), first);
    for (uint32_t i = 0; i < sides; i++) {
        const CosSin turn = trig_cos_sin(2 * TRIG_PI * i / sides);
        const DVec out =
            dvec_add_scaled(dvec_scale(def->radius * turn.c, first), def->radius * turn.s, second);
        const uint32_t next = next_index(i, sides);
        const uint32_t wall[] = {i, next, sides + next, sides + i};
        store->vertices.at[i] = dvec_sub(out, half);
        store->vertices.at[sides + i] = dvec_add(out, half);
        store->starts.at[i] = 4 * i;
        memcpy(store->loops.at + store->starts.at[i], wall, sizeof wall);
        store->loops.at[4 * sides + i] = sides - 1 - i;
        store->loops.at[5 * sides + i] = sides + i;
    }
    for (uint32_t i = 0; i < 3; i++) {
        store->starts.at[sides + i] = (4 + i) * sides;
    }
}

static bool split_cylinder(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                           ShapePieces *pieces) {
    OutlineStore store = {0};
    bool fits = ARRAY_RESIZE(allocator, store.vertices, 2 * def->sides) &&
                ARRAY_RESIZE(allocator, store.starts, def->sides + 3) &&
                ARRAY_RESIZE(allocator, store.loops, 6 * def->sides);
    if (fits) {
        outline_prism(def, &store);
        const HullOutline outline = outline_of(&store);
        const DVec middle = dvec_lerp(def->a, def->b, 0.5);
        fits = add_polyhedron(allocator, &outline, middle, 0, pieces) == OUTCOME_DONE;
    }
    outline_store_free(allocator, &store);
    return fits;
}

// A face whose corners were rounded off in a file must still be one face, or bodies would rock on
// it. This is how far out of its plane they may be.
static double merging_tolerance(const Physim3ShapeDef *def) {
    double size = 0;
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        size = dmax(size, dvec_distance(def->vertices[0], def->vertices[i]));
    }
    const double width = size * points_fullness(def->vertices, def->vertex_count);
    return dmin(5e-4 * width, dmax(2e-4, 0x1p-30 * size));
}

static bool split_hull(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                       ShapePieces *pieces) {
    static const double strictness[] = {1, 0x1p-5, 0x1p-12, -1}; // the bare triangles always close
    WrapTriangles triangles = {0};
    OutlineStore store = {0};
    const double tolerance = merging_tolerance(def);
    Outcome outcome = wrap_points(allocator, def->vertices, def->vertex_count, &triangles)
                          ? OUTCOME_OPEN
                          : OUTCOME_NO_MEMORY;
    for (size_t i = 0; i < COUNT_OF(strictness) && outcome == OUTCOME_OPEN; i++) {
        outcome = OUTCOME_NO_MEMORY;
        if (wrap_faces(allocator, def->vertices, def->vertex_count, &triangles,
                       strictness[i] * tolerance, &store)) {
            const HullOutline outline = outline_of(&store);
            outcome = add_polyhedron(allocator, &outline, (DVec){0}, def->radius, pieces);
        }
    }
    ARRAY_FREE(allocator, triangles);
    outline_store_free(allocator, &store);
    return outcome == OUTCOME_DONE;
}

// Twice its area, along its normal.
static DVec area_of(DVec a, DVec b, DVec c) {
    return dvec_cross(dvec_sub(b, a), dvec_sub(c, a));
}

// One whose width is only rounding has no normal, and covers nothing.
static void add_triangle(ShapePieces *pieces, DVec a, DVec b, DVec c) {
    const double length = dvec_taxicab(dvec_sub(b, a)) + dvec_taxicab(dvec_sub(c, a));
    if (dvec_taxicab(area_of(a, b, c)) > 0x1p-44 * length * (length + dvec_taxicab(a))) {
        pieces->at[pieces->count++] = (ShapePiece){.vertices = {a, b, c}, .count = 3};
    }
}

static bool is_flat_and_convex(const DVec p[4]) {
    const DVec normal = dvec_unit(area_of(p[0], p[1], p[2]));
    const double size = dvec_distance(p[0], p[2]) + dvec_distance(p[1], p[3]);
    bool sound = fabs(dvec_dot(normal, dvec_sub(p[3], p[0]))) <= dmin(1e-7 * size, 1e-6);
    for (uint32_t i = 0; i < 4; i++) {
        const DVec corner = area_of(p[i], p[(i + 1) % 4], p[(i + 2) % 4]);
        sound &= dvec_dot(normal, corner) > 1e-9 * size * size;
    }
    return sound;
}

static bool split_mesh(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                       ShapePieces *pieces) {
    if (!ARRAY_RESERVE(allocator, *pieces, def->triangle_count + 2 * (size_t)def->quad_count)) {
        return false;
    }
    const DVec *vertices = def->vertices;
    for (size_t i = 0; i < def->triangle_count; i++) {
        const uint32_t *at = def->triangles + 3 * i;
        add_triangle(pieces, vertices[at[0]], vertices[at[1]], vertices[at[2]]);
    }
    for (size_t i = 0; i < def->quad_count; i++) {
        const uint32_t *at = def->quads + 4 * i;
        const ShapePiece quad = {
            .vertices = {vertices[at[0]], vertices[at[1]], vertices[at[2]], vertices[at[3]]},
            .count = 4};
        if (is_flat_and_convex(quad.vertices)) {
            pieces->at[pieces->count++] = quad;
        } else {
            add_triangle(pieces, quad.vertices[0], quad.vertices[1], quad.vertices[2]);
            add_triangle(pieces, quad.vertices[0], quad.vertices[2], quad.vertices[3]);
        }
    }
    return true;
}

static DVec grid_vertex(const Physim3ShapeDef *def, uint32_t row, uint32_t column) {
    const double height = def->heights[(size_t)row * def->columns + column];
    return dvec_add(def->center, (DVec){column * def->spacing_x, height, row * def->spacing_z});
}

// The triangles face up.
static bool split_heightfield(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                              ShapePieces *pieces) {
    if (!ARRAY_RESERVE(allocator, *pieces, 2 * (size_t)(def->rows - 1) * (def->columns - 1))) {
        return false;
    }
    for (uint32_t row = 0; row + 1 < def->rows; row++) {
        for (uint32_t column = 0; column + 1 < def->columns; column++) {
            const DVec near = grid_vertex(def, row, column);
            const DVec far = grid_vertex(def, row + 1, column + 1);
            add_triangle(pieces, near, grid_vertex(def, row + 1, column), far);
            add_triangle(pieces, near, far, grid_vertex(def, row, column + 1));
        }
    }
    return true;
}

bool shape_split(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                 ShapePieces *pieces) {
    pieces->count = 0;
    switch (def->type) {
    case PHYSIM3_SHAPE_SPHERE:
        return ARRAY_PUSH(allocator, *pieces, (ShapePiece){{def->center}, 1, def->radius, NULL});
    case PHYSIM3_SHAPE_BOX:
        return split_box(allocator, def, pieces);
    case PHYSIM3_SHAPE_CAPSULE: {
        const uint32_t ends = dvec_distance(def->a, def->b) > 1e-6 * def->radius ? 2 : 1;
        return ARRAY_PUSH(allocator, *pieces,
                          (ShapePiece){{def->a, def->b}, ends, def->radius, NULL});
    }
    case PHYSIM3_SHAPE_CYLINDER:
        return split_cylinder(allocator, def, pieces);
    case PHYSIM3_SHAPE_HULL:
        return split_hull(allocator, def, pieces);
    case PHYSIM3_SHAPE_MESH:
        return split_mesh(allocator, def, pieces);
    case PHYSIM3_SHAPE_HEIGHTFIELD:
        return split_heightfield(allocator, def, pieces);
    }
    return true;
}

Physim3Mass mass_sum(Physim3Mass a, Physim3Mass b) {
    if (a.mass == 0 || b.mass == 0) {
        return a.mass == 0 ? b : a;
    }
    const double share = b.mass / (a.mass + b.mass);
    const DVec between = dvec_sub(b.center, a.center);
    const PhysimMat3 apart = mat3_scale(a.mass * share, mat3_point_inertia(between));
    return (Physim3Mass){a.mass + b.mass, mat3_add(mat3_add(a.inertia, b.inertia), apart),
                         dvec_add_scaled(a.center, share, between)};
}

static VolumeMoments piece_moments(const ShapePiece *piece) {
    FlatHull flat;
    DVec origin = piece->vertices[0];
    if (!piece->polyhedron) {
        shape_piece_hull(piece, 0, &flat.hull, &origin);
    }
    VolumeMoments moments =
        hull_moments(piece->polyhedron ? piece->polyhedron : &flat.hull, piece->radius);
    moments.centroid = dvec_add(origin, moments.centroid);
    return moments;
}

bool shape_mass(const PhysimAllocator *allocator, const Physim3ShapeDef *def,
                const ShapePieces *pieces, Physim3Mass *mass) {
    *mass = (Physim3Mass){0};
    if (def->type == PHYSIM3_SHAPE_HEIGHTFIELD || def->density == 0) {
        return true;
    }
    VolumeMoments moments;
    if (def->type != PHYSIM3_SHAPE_MESH) {
        moments = piece_moments(&pieces->at[0]);
    } else if (!mesh_moments(allocator, def, &moments)) {
        return false;
    }
    *mass = (Physim3Mass){def->density * moments.volume, mat3_scale(def->density, moments.inertia),
                          moments.centroid};
    return true;
}

uint32_t shape_piece_hull_size(const ShapePiece *piece) {
    return piece->polyhedron ? hull_size(piece->polyhedron) : hull_flat_size(piece->count);
}

// From its first vertex.
static DVec flat_centroid(const DVec *p, uint32_t count) {
    if (count <= 2) {
        return dvec_scale(0.5, p[count - 1]);
    }
    const DVec first = dvec_scale(1.0 / 3, dvec_add(p[1], p[2]));
    if (count == 3) {
        return first;
    }
    const double areas[2] = {dvec_length(dvec_cross(p[1], p[2])),
                             dvec_length(dvec_cross(p[2], p[3]))};
    return dvec_lerp(first, dvec_scale(1.0 / 3, dvec_add(p[2], p[3])),
                     areas[1] / (areas[0] + areas[1]));
}

void shape_piece_hull(const ShapePiece *piece, double skin, Hull *hull, DVec *centroid) {
    const float radius = (float)(piece->radius + skin);
    if (piece->polyhedron) {
        *centroid = piece->vertices[0];
        memcpy(hull, piece->polyhedron, hull_size(piece->polyhedron));
        hull_round(hull, radius);
        return;
    }
    // Measured from one vertex, equal triangles in different places come out as equal hulls.
    DVec vertices[FLAT_MAX_VERTICES] = {{0}};
    for (uint32_t i = 0; i < piece->count; i++) {
        vertices[i] = dvec_sub(piece->vertices[i], piece->vertices[0]);
    }
    const DVec middle = flat_centroid(vertices, piece->count);
    for (uint32_t i = 0; i < piece->count; i++) {
        vertices[i] = dvec_sub(vertices[i], middle);
    }
    *centroid = dvec_add(piece->vertices[0], middle);
    hull_write_flat(hull, vertices, piece->count, radius);
}
