// Listing what a world holds, and reading it back: see physim/inspect.h.
#pragma once

#include "physim/3d/body.h"
#include "physim/3d/joint.h"
#include "physim/3d/shape.h"

PHYSIM_API size_t physim3_world_bodies(const Physim3World *world, PhysimBodyId *bodies,
                                       size_t capacity);
PHYSIM_API size_t physim3_world_shapes(const Physim3World *world, PhysimShapeId *shapes,
                                       size_t capacity);
PHYSIM_API size_t physim3_world_joints(const Physim3World *world, PhysimJointId *joints,
                                       size_t capacity);
PHYSIM_API size_t physim3_body_shapes(const Physim3World *world, PhysimBodyId body,
                                      PhysimShapeId *shapes, size_t capacity);
PHYSIM_API size_t physim3_body_joints(const Physim3World *world, PhysimBodyId body,
                                      PhysimJointId *joints, size_t capacity);
PHYSIM_API PhysimBodyId physim3_shape_body(const Physim3World *world, PhysimShapeId shape);

// All that lies within `radius` of a triangle, in its body's frame. It runs counter-clockwise from
// outside. A sphere's has its three corners in one place, and a capsule's two of them.
typedef struct Physim3Triangle {
    PhysimVec3 corners[3];
    double radius;
} Physim3Triangle;

// The skin of a shape of any type. It never changes.
PHYSIM_API size_t physim3_shape_triangles(const Physim3World *world, PhysimShapeId shape,
                                          Physim3Triangle *triangles, size_t capacity);

PHYSIM_API PhysimStatus physim3_body_describe(const Physim3World *world, PhysimBodyId body,
                                              Physim3BodyDef *def);
// The arrays are left NULL: read a hull, mesh or heightfield as its triangles.
PHYSIM_API PhysimStatus physim3_shape_describe(const Physim3World *world, PhysimShapeId shape,
                                               Physim3ShapeDef *def);
PHYSIM_API PhysimStatus physim3_joint_describe(const Physim3World *world, PhysimJointId joint,
                                               Physim3JointDef *def);

PHYSIM_API bool physim3_joint_is_enabled(const Physim3World *world, PhysimJointId joint);
PHYSIM_API PhysimVec3 physim3_world_gravity(const Physim3World *world);
