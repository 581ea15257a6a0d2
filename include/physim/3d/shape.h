// Shapes, in their body's frame: see physim/shape.h.
//
// Meshes and heightfields are surfaces: they are hollow and smooth across shared edges, and pass
// through each other. A closed mesh has the mass of its volume, and any other surface has none.
#pragma once

#include "physim/3d/types.h"
#include "physim/shape.h"

typedef enum Physim3ShapeType {
    PHYSIM3_SHAPE_SPHERE,      // radius, center
    PHYSIM3_SHAPE_BOX,         // extent, center, rotation, radius
    PHYSIM3_SHAPE_CAPSULE,     // a, b, radius
    PHYSIM3_SHAPE_CYLINDER,    // a, b, radius, sides: a prism with its corners on the radius
    PHYSIM3_SHAPE_HULL,        // the convex hull of vertices; radius
    PHYSIM3_SHAPE_MESH,        // vertices, triangles, quads, one_sided
    PHYSIM3_SHAPE_HEIGHTFIELD, // heights, rows, columns, spacing, and center as the origin
} Physim3ShapeType;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it follows the order of the 2D one.
typedef struct Physim3ShapeDef {
    uint32_t size;
    Physim3ShapeType type;
    PhysimVec3 center;
    PhysimVec3 extent; // full lengths
    PhysimQuat rotation;
    PhysimVec3 a, b;
    double radius;
    double spacing_x, spacing_z;
    const PhysimVec3 *vertices; // the arrays are copied
    const uint32_t *triangles;  // three indices each
    const uint32_t *quads;      // four each, cut from the first to the third
    const double *heights;      // row after row; a row runs along x
    uint32_t vertex_count, triangle_count, quad_count, rows, columns, sides;
    bool one_sided; // stops only what comes from where its vertices run counter-clockwise
    bool sensor;
    double density, friction, restitution;
    PhysimFilter filter;
    PhysimVec3 one_way;
    PhysimVec3 surface_speed; // a velocity in the body's frame; its part along the surface acts
    double rolling_resistance;
} Physim3ShapeDef;

static inline Physim3ShapeDef physim3_shape_def(Physim3ShapeType type) {
    const PhysimShapeDef flat = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    Physim3ShapeDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = type;
    def.rotation.w = 1;
    def.sides = 24;
    def.density = flat.density;
    def.friction = flat.friction;
    def.filter = flat.filter;
    return def;
}

PHYSIM_API PhysimStatus physim3_shape_create(Physim3World *world, PhysimBodyId body,
                                             const Physim3ShapeDef *def, PhysimShapeId *shape);
PHYSIM_API PhysimStatus physim3_shape_destroy(Physim3World *world, PhysimShapeId shape);
PHYSIM_API PhysimStatus physim3_shapes_create(Physim3World *world, PhysimBodyId body,
                                              const Physim3ShapeDef *const *defs, size_t count,
                                              PhysimShapeId *shapes, size_t *added);

PHYSIM_API PhysimStatus physim3_shape_set_filter(Physim3World *world, PhysimShapeId shape,
                                                 PhysimFilter filter);
PHYSIM_API PhysimStatus physim3_shape_set_friction(Physim3World *world, PhysimShapeId shape,
                                                   double friction);
PHYSIM_API PhysimStatus physim3_shape_set_restitution(Physim3World *world, PhysimShapeId shape,
                                                      double restitution);
PHYSIM_API PhysimStatus physim3_shape_set_surface_speed(Physim3World *world, PhysimShapeId shape,
                                                        PhysimVec3 surface_speed);
PHYSIM_API PhysimStatus physim3_shape_set_rolling_resistance(Physim3World *world,
                                                             PhysimShapeId shape,
                                                             double rolling_resistance);
PHYSIM_API PhysimStatus physim3_shape_set_one_way(Physim3World *world, PhysimShapeId shape,
                                                  PhysimVec3 one_way);
