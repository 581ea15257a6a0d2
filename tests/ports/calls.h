// The calls that a tape holds, for the dimension that this is compiled for.
#pragma once

#include "math/dvec.h"
#include "physim/physim.h"
#include "tape.h"

#define QUOTED(name) #name
#define NAME_OF(call) QUOTED(call)

#if DIMENSIONS == 2
typedef double Attitude;
#define SHAPE_ARRAYS(EACH)                                                                         \
    EACH(vertices, def->vertex_count)                                                              \
    EACH(heights, def->height_count) EACH(triangles, (size_t)3 * def->triangle_count)
#define SOFT_ARRAYS(EACH) EACH(vertices, def->vertex_count) EACH(pinned, def->pinned_count)
#define replay_dimension replay_2d
#else
typedef PhysimQuat Attitude;
#define SHAPE_ARRAYS(EACH)                                                                         \
    EACH(vertices, def->vertex_count)                                                              \
    EACH(heights, (size_t)def->rows * def->columns)                                                \
    EACH(triangles, (size_t)3 * def->triangle_count) EACH(quads, (size_t)4 * def->quad_count)
#define SOFT_ARRAYS(EACH)                                                                          \
    EACH(vertices, def->vertex_count)                                                              \
    EACH(pinned, def->pinned_count) EACH(triangles, (size_t)3 * def->triangle_count)
#define replay_dimension replay_3d
#endif

// Those whose arguments are all values, by how many follow the world.
#define PLAIN_CALLS(ONE, TWO, THREE, FOUR)                                                         \
    ONE(physim_world_step, double)                                                                 \
    ONE(physim_world_set_gravity, DVec)                                                            \
    TWO(physim_body_apply_angular_impulse, PhysimBodyId, DSpin)                                    \
    TWO(physim_body_set_force, PhysimBodyId, DVec)                                                 \
    TWO(physim_body_set_torque, PhysimBodyId, DSpin)                                               \
    TWO(physim_joint_set_enabled, PhysimJointId, bool)                                             \
    TWO(physim_joint_set_motor_speed, PhysimJointId, double)                                       \
    THREE(physim_body_set_flag, PhysimBodyId, PhysimBodyFlag, bool)                                \
    THREE(physim_body_set_velocity, PhysimBodyId, DVec, DSpin)                                     \
    THREE(physim_body_teleport, PhysimBodyId, DVec, Attitude)                                      \
    THREE(physim_joint_set_limits, PhysimJointId, double, double)                                  \
    FOUR(physim_world_explode, DVec, double, double, uint32_t)

static inline void carry_world_def(PhysimWorldDef *def, PhysimMethod *method) {
    CARRY(def->sleep);
    CARRY(def->contact_events);
    CARRY(def->destroy_events);
    CARRY(def->gravity);
    CARRY(def->restitution_threshold);
    CARRY(def->hit_speed);
    CARRY(*method);
}

static inline void carry_shape_def(PhysimShapeDef *def) {
    carry(&def->type, offsetof(PhysimShapeDef, vertices) - offsetof(PhysimShapeDef, type));
    carry(&def->vertex_count,
          offsetof(PhysimShapeDef, sensor) + 1 - offsetof(PhysimShapeDef, vertex_count));
    carry(&def->density, sizeof *def - offsetof(PhysimShapeDef, density));
#define CARRY_ARRAY(field, count)                                                                  \
    def->field = carry_array(def->field, (count) * sizeof *def->field);
    SHAPE_ARRAYS(CARRY_ARRAY)
}

// Where pointers take four bytes, there may be padding after the counts.
static inline void carry_soft_def(PhysimSoftDef *def) {
    carry(&def->type, offsetof(PhysimSoftDef, vertices) - offsetof(PhysimSoftDef, type));
    CARRY(def->vertex_count), CARRY(def->pinned_count);
#if DIMENSIONS == 3
    CARRY(def->triangle_count), CARRY(def->extent_x), CARRY(def->extent_z);
#endif
    carry(&def->mass, offsetof(PhysimSoftDef, self_collide) + 1 - offsetof(PhysimSoftDef, mass));
    SOFT_ARRAYS(CARRY_ARRAY)
}
