#include "geometry/shape_pieces.h"
#include "geometry/wrap.h"

static const char *vertices_problem(const Physim3ShapeDef *def, uint32_t least) {
    const char *problem = shape_vertices_problem(def, least);
    if (problem || def->type != PHYSIM3_SHAPE_HULL) {
        return problem;
    }
    return points_fullness(def->vertices, def->vertex_count) > LEAST_FULLNESS
               ? NULL
               : "the hull is flat: its vertices all lie in one plane";
}

static const char *heightfield_problem(const Physim3ShapeDef *def) {
    if (!def->heights || def->rows < 2 || def->columns < 2 ||
        !(def->spacing_x > 0 && is_usable(def->spacing_x)) ||
        !(def->spacing_z > 0 && is_usable(def->spacing_z))) {
        return "a heightfield needs two rows of two heights, and spacings above zero";
    }
    return shape_heights_problem(def, (size_t)def->rows * def->columns);
}

static bool are_below(const uint32_t *indices, size_t count, uint32_t limit) {
    bool below = true;
    for (size_t i = 0; i < count; i++) {
        below &= indices[i] < limit;
    }
    return below;
}

static const char *mesh_problem(const Physim3ShapeDef *def) {
    if ((def->triangle_count == 0 && def->quad_count == 0) ||
        (def->triangle_count > 0 && !def->triangles) || (def->quad_count > 0 && !def->quads)) {
        return "the mesh has no triangles or quads";
    }
    if (!are_below(def->triangles, 3 * (size_t)def->triangle_count, def->vertex_count)) {
        return "a triangle refers to a vertex that the mesh does not have";
    }
    if (!are_below(def->quads, 4 * (size_t)def->quad_count, def->vertex_count)) {
        return "a quad refers to a vertex that the mesh does not have";
    }
    return vertices_problem(def, 3);
}

static const char *cylinder_problem(const Physim3ShapeDef *def) {
    if (def->sides < 3 || def->sides > HULL_MAX_VERTICES / 2) {
        return "a cylinder must have from 3 to 2048 sides";
    }
    if (!(def->radius > 0)) {
        return "the radius must be above zero";
    }
    return dvec_distance(def->a, def->b) > 0 ? NULL : "the cylinder has no length";
}

static const char *box_problem(const Physim3ShapeDef *def) {
    const double square = quat_dot(def->rotation, def->rotation);
    if (!(square > 1e-30 && is_usable(square))) {
        return "a box's rotation must be finite and not zero";
    }
    return def->extent.x > 0 && def->extent.y > 0 && def->extent.z > 0
               ? NULL
               : "a box's size must be above zero";
}

const char *shape_problem(const Physim3ShapeDef *def) {
    const char *problem = shape_numbers_problem(def, dvec_is_usable(def->surface_speed));
    if (problem) {
        return problem;
    }
    switch (def->type) {
    case PHYSIM3_SHAPE_SPHERE:
    case PHYSIM3_SHAPE_CAPSULE:
        return def->radius > 0 ? NULL : "the radius must be above zero";
    case PHYSIM3_SHAPE_BOX:
        return box_problem(def);
    case PHYSIM3_SHAPE_CYLINDER:
        return cylinder_problem(def);
    case PHYSIM3_SHAPE_HULL:
        return vertices_problem(def, 4);
    case PHYSIM3_SHAPE_MESH:
        return mesh_problem(def);
    case PHYSIM3_SHAPE_HEIGHTFIELD:
        return heightfield_problem(def);
    }
    return "unknown shape type";
}
