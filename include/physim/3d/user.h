// A number of your own on each body, shape and joint: see physim/user.h.
#pragma once

#include "physim/3d/types.h"

PHYSIM_API PhysimStatus physim3_body_set_user(Physim3World *world, PhysimBodyId body,
                                              uint64_t user);
PHYSIM_API PhysimStatus physim3_shape_set_user(Physim3World *world, PhysimShapeId shape,
                                               uint64_t user);
PHYSIM_API PhysimStatus physim3_joint_set_user(Physim3World *world, PhysimJointId joint,
                                               uint64_t user);

PHYSIM_API uint64_t physim3_body_user(const Physim3World *world, PhysimBodyId body);
PHYSIM_API uint64_t physim3_shape_user(const Physim3World *world, PhysimShapeId shape);
PHYSIM_API uint64_t physim3_joint_user(const Physim3World *world, PhysimJointId joint);
