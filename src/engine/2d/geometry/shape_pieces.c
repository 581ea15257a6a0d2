#include "geometry/shape_pieces.h"

#include "geometry/outline.h"

static const char *heightfield_problem(const PhysimShapeDef *def) {
    if (!def->heights || def->height_count < 2 || !(def->spacing > 0 && is_usable(def->spacing))) {
        return "a heightfield needs two heights and a spacing above zero";
    }
    return shape_heights_problem(def, def->height_count);
}

static const char *mesh_problem(const PhysimShapeDef *def) {
    if (!def->triangles || def->triangle_count == 0) {
        return "the mesh has no triangles";
    }
    for (size_t i = 0; i < 3 * (size_t)def->triangle_count; i++) {
        if (def->triangles[i] >= def->vertex_count) {
            return "a triangle refers to a vertex that the mesh does not have";
        }
    }
    return shape_vertices_problem(def, 3);
}

const char *shape_problem(const PhysimShapeDef *def) {
    const char *numbers = shape_numbers_problem(def, is_usable(def->surface_speed));
    if (numbers || !is_usable(def->angle)) {
        return numbers ? numbers : UNUSABLE_COORDINATE;
    }
    switch (def->type) {
    case PHYSIM_SHAPE_CIRCLE:
    case PHYSIM_SHAPE_CAPSULE:
        return def->radius > 0 ? NULL : "the radius must be above zero";
    case PHYSIM_SHAPE_BOX:
        return def->extent.x > 0 && def->extent.y > 0 ? NULL : "a box's size must be above zero";
    case PHYSIM_SHAPE_SEGMENT:
        return dvec_distance(def->a, def->b) > 0 ? NULL : "the segment has no length";
    case PHYSIM_SHAPE_POLYGON: {
        const char *problem = shape_vertices_problem(def, 3);
        return problem ? problem : outline_check(def->vertices, def->vertex_count);
    }
    case PHYSIM_SHAPE_CHAIN:
        return shape_vertices_problem(def, 2);
    case PHYSIM_SHAPE_HEIGHTFIELD:
        return heightfield_problem(def);
    case PHYSIM_SHAPE_MESH:
        return mesh_problem(def);
    }
    return "unknown shape type";
}

static ShapePiece box_piece(const PhysimShapeDef *def) {
    static const DVec corners[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    const CosSin rotation = trig_cos_sin(def->angle);
    ShapePiece piece = {.count = 4, .radius = def->radius};
    for (uint32_t i = 0; i < piece.count; i++) {
        const DVec corner = {corners[i].x * def->extent.x, corners[i].y * def->extent.y};
        piece.vertices[i] = dvec_add(def->center, dvec_rotate(rotation, corner));
    }
    return piece;
}

static bool split_polygon(const PhysimAllocator *allocator, const PhysimShapeDef *def,
                          ShapePieces *pieces) {
    OutlinePieces outline = {0};
    const bool split =
        outline_split(allocator, def->vertices, def->vertex_count, HULL_MAX_VERTICES, &outline) &&
        ARRAY_RESIZE(allocator, *pieces, outline.count);
    for (uint32_t i = 0; split && i < outline.count; i++) {
        ShapePiece *piece = &pieces->at[i];
        *piece = (ShapePiece){.radius = def->radius};
        for (uint32_t at = outline.starts.at[i]; at < outline.starts.at[i + 1]; at++) {
            piece->vertices[piece->count++] = outline.vertices.at[at];
        }
    }
    outline_pieces_free(allocator, &outline);
    return split;
}

static DVec line_vertex(const PhysimShapeDef *def, uint32_t i) {
    return def->type == PHYSIM_SHAPE_CHAIN
               ? def->vertices[i % def->vertex_count]
               : dvec_add(def->center, (DVec){i * def->spacing, def->heights[i]});
}

// A repeated vertex makes no edge.
static bool split_line(const PhysimAllocator *allocator, const PhysimShapeDef *def, uint32_t edges,
                       ShapePieces *pieces) {
    for (uint32_t i = 0; i < edges; i++) {
        const ShapePiece edge = {{line_vertex(def, i), line_vertex(def, i + 1)}, 2, 0};
        if (dvec_distance(edge.vertices[0], edge.vertices[1]) > 0 &&
            !ARRAY_PUSH(allocator, *pieces, edge)) {
            return false;
        }
    }
    return true;
}

// A flat triangle covers nothing.
static bool split_mesh(const PhysimAllocator *allocator, const PhysimShapeDef *def,
                       ShapePieces *pieces) {
    for (size_t i = 0; i < def->triangle_count; i++) {
        const DVec a = def->vertices[def->triangles[3 * i]];
        const DVec b = def->vertices[def->triangles[3 * i + 1]];
        const DVec c = def->vertices[def->triangles[3 * i + 2]];
        const double winding = dvec_cross(dvec_sub(b, a), dvec_sub(c, a));
        const ShapePiece triangle = {{a, winding > 0 ? b : c, winding > 0 ? c : b}, 3, 0};
        if (winding != 0 && !ARRAY_PUSH(allocator, *pieces, triangle)) {
            return false;
        }
    }
    return true;
}

bool shape_split(const PhysimAllocator *allocator, const PhysimShapeDef *def, ShapePieces *pieces) {
    pieces->count = 0;
    switch (def->type) {
    case PHYSIM_SHAPE_CIRCLE:
        return ARRAY_PUSH(allocator, *pieces, (ShapePiece){{def->center}, 1, def->radius});
    case PHYSIM_SHAPE_BOX:
        return ARRAY_PUSH(allocator, *pieces, box_piece(def));
    case PHYSIM_SHAPE_CAPSULE: {
        const uint32_t ends = dvec_distance(def->a, def->b) > 1e-6 * def->radius ? 2 : 1;
        return ARRAY_PUSH(allocator, *pieces, (ShapePiece){{def->a, def->b}, ends, def->radius});
    }
    case PHYSIM_SHAPE_SEGMENT:
        return ARRAY_PUSH(allocator, *pieces, (ShapePiece){{def->a, def->b}, 2, 0});
    case PHYSIM_SHAPE_POLYGON:
        return split_polygon(allocator, def, pieces);
    case PHYSIM_SHAPE_CHAIN:
        return split_line(allocator, def, def->vertex_count - !(def->loop && def->vertex_count > 2),
                          pieces);
    case PHYSIM_SHAPE_HEIGHTFIELD:
        return split_line(allocator, def, def->height_count - 1, pieces);
    case PHYSIM_SHAPE_MESH:
        return split_mesh(allocator, def, pieces);
    }
    return true;
}

PhysimMass mass_sum(PhysimMass a, PhysimMass b) {
    if (a.mass == 0 || b.mass == 0) {
        return a.mass == 0 ? b : a;
    }
    const double mass = a.mass + b.mass;
    const DVec between = dvec_sub(b.center, a.center);
    return (PhysimMass){
        mass, a.inertia + b.inertia + a.mass * (b.mass / mass) * dvec_dot(between, between),
        dvec_add_scaled(a.center, b.mass / mass, between)};
}

static void add_mass(PhysimMass *total, const PhysimShapeDef *def, const DVec *vertices,
                     uint32_t count, double radius) {
    const AreaMoments moments = hull_moments(vertices, count, radius);
    *total = mass_sum(*total, (PhysimMass){def->density * moments.area,
                                           def->density * moments.inertia, moments.centroid});
}

bool shape_mass(const PhysimAllocator *allocator, const PhysimShapeDef *def,
                const ShapePieces *pieces, PhysimMass *mass) {
    *mass = (PhysimMass){0};
    if (def->type != PHYSIM_SHAPE_POLYGON || pieces->count == 1) {
        for (uint32_t i = 0; i < pieces->count; i++) {
            add_mass(mass, def, pieces->at[i].vertices, pieces->at[i].count, pieces->at[i].radius);
        }
        return true;
    }
    // Cuts made only to keep hulls small must not each add a rounded edge.
    OutlinePieces parts = {0};
    const bool split =
        outline_split(allocator, def->vertices, def->vertex_count, OUTLINE_MAX_VERTICES, &parts);
    for (uint32_t i = 0; split && i < parts.count; i++) {
        add_mass(mass, def, parts.vertices.at + parts.starts.at[i],
                 parts.starts.at[i + 1] - parts.starts.at[i], def->radius);
    }
    outline_pieces_free(allocator, &parts);
    return split;
}

Hull shape_piece_hull(const ShapePiece *piece, double skin, DVec *centroid) {
    *centroid = hull_core_centroid(piece->vertices, piece->count);
    DVec vertices[HULL_MAX_VERTICES] = {{0}};
    for (uint32_t i = 0; i < piece->count; i++) {
        vertices[i] = dvec_sub(piece->vertices[i], *centroid);
    }
    return hull_make(vertices, piece->count, (float)(piece->radius + skin));
}
