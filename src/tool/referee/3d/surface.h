// The triangles of a mesh or a heightfield.
#pragma once

#include "tool/referee/3d/space.h"

static inline size_t surface_triangle_count(const ShapeDef *def) {
    return def->type == PHYSIM3_SHAPE_MESH ? def->triangle_count + 2 * (size_t)def->quad_count
                                           : 2 * (size_t)(def->rows - 1) * (def->columns - 1);
}

// The numbers of its three vertices, counter-clockwise.
static inline void surface_triangle(const ShapeDef *def, size_t index, uint32_t vertices[3]) {
    if (def->type == PHYSIM3_SHAPE_HEIGHTFIELD) {
        const uint32_t cell = (uint32_t)(index / 2);
        const uint32_t first = cell + cell / (def->columns - 1);
        vertices[0] = first;
        vertices[1] = first + def->columns + index % 2;
        vertices[2] = first + 1 + (index % 2 ? 0 : def->columns);
    } else if (index < def->triangle_count) {
        for (size_t i = 0; i < 3; i++) {
            vertices[i] = def->triangles[3 * index + i];
        }
    } else {
        const size_t half = index - def->triangle_count;
        const uint32_t *quad = def->quads + 4 * (half / 2);
        vertices[0] = quad[0];
        vertices[1] = quad[1 + half % 2];
        vertices[2] = quad[2 + half % 2];
    }
}

static inline DVec surface_vertex(const ShapeDef *def, uint32_t vertex) {
    if (def->type == PHYSIM3_SHAPE_MESH) {
        return def->vertices[vertex];
    }
    const uint32_t row = vertex / def->columns;
    return dvec_add(def->center, (DVec){vertex % def->columns * def->spacing_x,
                                        def->heights[vertex], row * def->spacing_z});
}
