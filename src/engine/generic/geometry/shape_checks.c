#include "geometry/shape_pieces.h"

const char *shape_numbers_problem(const PhysimShapeDef *def, bool speed_is_usable) {
    if (!(is_usable_size(def->density) && is_usable_size(def->friction) &&
          is_usable_size(def->restitution) && is_usable_size(def->radius))) {
        return "density, friction, restitution and radius must be finite and not negative";
    }
    if (!(dvec_is_usable(def->one_way) && speed_is_usable &&
          is_usable_size(def->rolling_resistance))) {
        return "one_way, surface_speed and rolling_resistance must be finite, and the last not "
               "negative";
    }
    return dvec_is_usable(def->center) && dvec_is_usable(def->a) && dvec_is_usable(def->b) &&
                   dvec_is_usable(def->extent)
               ? NULL
               : UNUSABLE_COORDINATE;
}

const char *shape_vertices_problem(const PhysimShapeDef *def, uint32_t least) {
    if (!def->vertices || def->vertex_count < least) {
        return "the shape has too few vertices";
    }
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        if (!dvec_is_usable(def->vertices[i])) {
            return "a vertex is not finite, or is too large";
        }
    }
    return NULL;
}

const char *shape_heights_problem(const PhysimShapeDef *def, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!is_usable(def->heights[i])) {
            return "a height is not finite, or is too large";
        }
    }
    return NULL;
}
