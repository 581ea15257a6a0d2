// Listing what a world holds, and reading it back: enough to draw it.
#pragma once

#include "physim/body.h"
#include "physim/joint.h"
#include "physim/shape.h"

// A list writes up to `capacity` items, in order of index, and returns how many it wrote. If the
// array is NULL it returns how many there are. An unknown id has none.
PHYSIM_API size_t physim_world_bodies(const PhysimWorld *world, PhysimBodyId *bodies,
                                      size_t capacity);
PHYSIM_API size_t physim_world_shapes(const PhysimWorld *world, PhysimShapeId *shapes,
                                      size_t capacity);
PHYSIM_API size_t physim_world_joints(const PhysimWorld *world, PhysimJointId *joints,
                                      size_t capacity);
PHYSIM_API size_t physim_body_shapes(const PhysimWorld *world, PhysimBodyId body,
                                     PhysimShapeId *shapes, size_t capacity);
// A gear has no bodies of its own, and is listed only with the world's joints.
PHYSIM_API size_t physim_body_joints(const PhysimWorld *world, PhysimBodyId body,
                                     PhysimJointId *joints, size_t capacity);

// A zeroed id for an unknown shape.
PHYSIM_API PhysimBodyId physim_shape_body(const PhysimWorld *world, PhysimShapeId shape);

enum {
    PHYSIM_PIECE_VERTICES = 8,
};

// All that lies within `radius` of a point, a segment or a convex polygon, in its body's frame. A
// polygon runs counter-clockwise, and a chain's edge in the chain's direction.
typedef struct PhysimPiece {
    PhysimVec2 vertices[PHYSIM_PIECE_VERTICES];
    uint32_t count;
    double radius;
} PhysimPiece;

// The convex pieces that a shape of any type is made of. They never change.
PHYSIM_API size_t physim_shape_pieces(const PhysimWorld *world, PhysimShapeId shape,
                                      PhysimPiece *pieces, size_t capacity);

// These fill in a definition of the thing as it is now. Start it from its function, for its `size`.
// Some numbers come back rounded to single precision, and one with no effect may be its default.
PHYSIM_API PhysimStatus physim_body_describe(const PhysimWorld *world, PhysimBodyId body,
                                             PhysimBodyDef *def);
// The arrays are left NULL: read a polygon, chain, heightfield or mesh as its pieces.
PHYSIM_API PhysimStatus physim_shape_describe(const PhysimWorld *world, PhysimShapeId shape,
                                              PhysimShapeDef *def);
PHYSIM_API PhysimStatus physim_joint_describe(const PhysimWorld *world, PhysimJointId joint,
                                              PhysimJointDef *def);

// False for an unknown id, and for a joint that is disabled or broken.
PHYSIM_API bool physim_joint_is_enabled(const PhysimWorld *world, PhysimJointId joint);

PHYSIM_API PhysimVec2 physim_world_gravity(const PhysimWorld *world);
