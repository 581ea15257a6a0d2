// A 3D shape as plain points and triangles, in its body's frame.
#pragma once

#include "physim/3d/shape.h"

static inline bool shape_is_surface(const Physim3ShapeDef *shape) {
    return shape->type == PHYSIM3_SHAPE_MESH || shape->type == PHYSIM3_SHAPE_HEIGHTFIELD;
}

// The vertices of a surface. Any other shape is the convex hull of these, grown by its rounding.
uint32_t shape_point_count(const Physim3ShapeDef *shape);
PhysimVec3 shape_point(const Physim3ShapeDef *shape, uint32_t index);
double shape_rounding(const Physim3ShapeDef *shape);

typedef struct Face {
    uint32_t corners[3];
} Face;

// The triangles of a surface: a mesh's own, and then two for each quad or cell.
uint32_t shape_face_count(const Physim3ShapeDef *shape);
Face shape_face(const Physim3ShapeDef *shape, uint32_t index);
