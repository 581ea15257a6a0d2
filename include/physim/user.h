// A number of your own on each body, shape and joint, such as an index or a pointer cast to
// uintptr_t. It starts as 0 and changes no result. Checkpoints and snapshots keep it.
#pragma once

#include "physim/types.h"

// These wake nothing.
PHYSIM_API PhysimStatus physim_body_set_user(PhysimWorld *world, PhysimBodyId body, uint64_t user);
PHYSIM_API PhysimStatus physim_shape_set_user(PhysimWorld *world, PhysimShapeId shape,
                                              uint64_t user);
PHYSIM_API PhysimStatus physim_joint_set_user(PhysimWorld *world, PhysimJointId joint,
                                              uint64_t user);

// 0 for an unknown id.
PHYSIM_API uint64_t physim_body_user(const PhysimWorld *world, PhysimBodyId body);
PHYSIM_API uint64_t physim_shape_user(const PhysimWorld *world, PhysimShapeId shape);
PHYSIM_API uint64_t physim_joint_user(const PhysimWorld *world, PhysimJointId joint);
