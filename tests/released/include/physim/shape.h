// Shapes, in their body's frame. Adding or removing one recomputes the body's mass, and corrects
// its velocity for the moved centre.
#pragma once

#include "physim/types.h"

typedef enum PhysimShapeType {
    PHYSIM_SHAPE_CIRCLE,      // radius, center
    PHYSIM_SHAPE_BOX,         // extent, center, angle, radius
    PHYSIM_SHAPE_CAPSULE,     // a, b, radius
    PHYSIM_SHAPE_POLYGON,     // vertices in either winding, convex or not; radius
    PHYSIM_SHAPE_SEGMENT,     // a, b
    PHYSIM_SHAPE_CHAIN,       // vertices, loop, one_sided
    PHYSIM_SHAPE_HEIGHTFIELD, // heights, spacing, and center as the origin
    PHYSIM_SHAPE_MESH,        // vertices, triangles
} PhysimShapeType;

// A shared non-zero group always collides if positive and never if negative. Otherwise each one's
// category must share a bit with the other's mask.
typedef struct PhysimFilter {
    uint32_t category, mask;
    int32_t group;
} PhysimFilter;

typedef struct PhysimShapeDef {
    uint32_t size;
    PhysimShapeType type;
    PhysimVec2 center;
    PhysimVec2 extent; // full width and height
    PhysimVec2 a, b;
    double angle, radius, spacing;
    const PhysimVec2 *vertices; // the arrays are copied
    const double *heights;
    const uint32_t *triangles; // three indices each
    uint32_t vertex_count, height_count, triangle_count;
    bool loop;
    bool one_sided; // stops only what comes from the right of its direction
    bool sensor;
    double density, friction, restitution;
    PhysimFilter filter;
} PhysimShapeDef;

static inline PhysimShapeDef physim_shape_def(PhysimShapeType type) {
    PhysimShapeDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = type;
    def.density = 1;
    def.friction = 0.6;
    def.filter.category = 1;
    def.filter.mask = UINT32_MAX;
    return def;
}

// `shape` may be NULL.
PHYSIM_API PhysimStatus physim_shape_create(PhysimWorld *world, PhysimBodyId body,
                                            const PhysimShapeDef *def, PhysimShapeId *shape);
PHYSIM_API PhysimStatus physim_shape_destroy(PhysimWorld *world, PhysimShapeId shape);
