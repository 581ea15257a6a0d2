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
    // A direction in the body's frame, of any length. The shape is then solid only to what lands on
    // that side of it from outside; all else passes untouched until they part. Zero is solid.
    PhysimVec2 one_way;
    double surface_speed; // m/s, clockwise round the shape: a box on top is carried towards +x
    // A ball of radius r that is pressed by a force N meets a torque of rolling_resistance·r·N. A
    // pair takes the larger coefficient.
    double rolling_resistance;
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

// Adds `count` shapes, as if in turn, apart from rounding in a spinning body's velocity. The body
// is measured once and not after each, so the time grows with the count and not with its square. It
// stops at the first that fails, and sets `*added` to how many came before. `shapes` and `added`
// may be NULL.
PHYSIM_API PhysimStatus physim_shapes_create(PhysimWorld *world, PhysimBodyId body,
                                             const PhysimShapeDef *const *defs, size_t count,
                                             PhysimShapeId *shapes, size_t *added);

// Each of these wakes the shape's body and what touches it, and holds from the next step, for the
// contacts that it has already too.
PHYSIM_API PhysimStatus physim_shape_set_filter(PhysimWorld *world, PhysimShapeId shape,
                                                PhysimFilter filter);
PHYSIM_API PhysimStatus physim_shape_set_friction(PhysimWorld *world, PhysimShapeId shape,
                                                  double friction);
PHYSIM_API PhysimStatus physim_shape_set_restitution(PhysimWorld *world, PhysimShapeId shape,
                                                     double restitution);
PHYSIM_API PhysimStatus physim_shape_set_surface_speed(PhysimWorld *world, PhysimShapeId shape,
                                                       double surface_speed);
PHYSIM_API PhysimStatus physim_shape_set_rolling_resistance(PhysimWorld *world, PhysimShapeId shape,
                                                            double rolling_resistance);
// What rests on the shape stays only if it is on the new solid side.
PHYSIM_API PhysimStatus physim_shape_set_one_way(PhysimWorld *world, PhysimShapeId shape,
                                                 PhysimVec2 one_way);
