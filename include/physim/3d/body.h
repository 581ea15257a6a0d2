// Bodies: see physim/body.h. Angular velocities, torques and angular impulses are vectors in the
// world's frame. A body with no locked axis keeps its angular momentum, so a lopsided one tumbles.
#pragma once

#include "physim/3d/types.h"
#include "physim/body.h"

typedef struct Physim3BodyState {
    PhysimVec3 position; // of the body's origin
    PhysimQuat rotation;
    PhysimVec3 velocity; // of the centre of mass
    PhysimVec3 angular_velocity;
} Physim3BodyState;

typedef struct Physim3Mass {
    double mass;
    PhysimMat3 inertia; // symmetric, about the centre of mass and along the body's axes
    PhysimVec3 center;  // in the body's frame
} Physim3Mass;

// Bits for the world's axes.
enum {
    PHYSIM_AXIS_X = 1,
    PHYSIM_AXIS_Y = 2,
    PHYSIM_AXIS_Z = 4,
    PHYSIM_ALL_AXES = 7,
};

typedef struct Physim3BodyDef {
    uint32_t size;
    PhysimBodyType type;
    Physim3BodyState state;
    double linear_damping, angular_damping, gravity_scale;
    uint32_t fixed_rotation; // the axes about which it cannot turn
    bool bullet, welding, awake, can_sleep, enabled;
    bool has_mass, has_inertia, has_center;
    Physim3Mass mass;
} Physim3BodyDef;

static inline Physim3BodyDef physim3_body_def(void) {
    Physim3BodyDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = PHYSIM_BODY_DYNAMIC;
    def.state.rotation.w = def.gravity_scale = 1;
    def.awake = def.can_sleep = def.enabled = true;
    return def;
}

PHYSIM_API PhysimStatus physim3_body_create(Physim3World *world, const Physim3BodyDef *def,
                                            PhysimBodyId *body);
PHYSIM_API PhysimStatus physim3_body_destroy(Physim3World *world, PhysimBodyId body);

PHYSIM_API PhysimStatus physim3_body_state(const Physim3World *world, PhysimBodyId body,
                                           Physim3BodyState *state);
PHYSIM_API PhysimStatus physim3_body_mass(const Physim3World *world, PhysimBodyId body,
                                          Physim3Mass *mass);
// PHYSIM_BODY_FIXED_ROTATION stands for all three axes.
PHYSIM_API bool physim3_body_flag(const Physim3World *world, PhysimBodyId body,
                                  PhysimBodyFlag flag);
PHYSIM_API PhysimStatus physim3_body_point_velocity(const Physim3World *world, PhysimBodyId body,
                                                    PhysimVec3 point, PhysimVec3 *velocity);

PHYSIM_API PhysimVec3 physim3_point_to_world(const Physim3BodyState *state, PhysimVec3 point);
PHYSIM_API PhysimVec3 physim3_point_to_local(const Physim3BodyState *state, PhysimVec3 point);
PHYSIM_API PhysimVec3 physim3_vector_to_world(const Physim3BodyState *state, PhysimVec3 vector);
PHYSIM_API PhysimVec3 physim3_vector_to_local(const Physim3BodyState *state, PhysimVec3 vector);
// A turn about an axis of any length, with the same bits on every machine.
PHYSIM_API PhysimQuat physim3_rotation(PhysimVec3 axis, double angle);

PHYSIM_API PhysimStatus physim3_body_set_type(Physim3World *world, PhysimBodyId body,
                                              PhysimBodyType type);
PHYSIM_API PhysimStatus physim3_body_set_damping(Physim3World *world, PhysimBodyId body,
                                                 double linear, double angular);
PHYSIM_API PhysimStatus physim3_body_set_gravity_scale(Physim3World *world, PhysimBodyId body,
                                                       double scale);
PHYSIM_API PhysimStatus physim3_body_set_mass(Physim3World *world, PhysimBodyId body,
                                              const double *mass, const PhysimMat3 *inertia,
                                              const PhysimVec3 *center);
PHYSIM_API PhysimStatus physim3_body_set_flag(Physim3World *world, PhysimBodyId body,
                                              PhysimBodyFlag flag, bool value);
// It stops a dynamic body's spin about those axes.
PHYSIM_API PhysimStatus physim3_body_set_fixed_rotation(Physim3World *world, PhysimBodyId body,
                                                        uint32_t axes);

PHYSIM_API PhysimStatus physim3_body_teleport(Physim3World *world, PhysimBodyId body,
                                              PhysimVec3 position, PhysimQuat rotation);
PHYSIM_API PhysimStatus physim3_body_set_velocity(Physim3World *world, PhysimBodyId body,
                                                  PhysimVec3 velocity, PhysimVec3 angular_velocity);
// It turns the short way.
PHYSIM_API PhysimStatus physim3_body_set_velocity_to_reach(Physim3World *world, PhysimBodyId body,
                                                           PhysimVec3 position, PhysimQuat rotation,
                                                           double seconds);

PHYSIM_API PhysimStatus physim3_body_apply_impulse(Physim3World *world, PhysimBodyId body,
                                                   PhysimVec3 impulse, const PhysimVec3 *point);
PHYSIM_API PhysimStatus physim3_body_apply_angular_impulse(Physim3World *world, PhysimBodyId body,
                                                           PhysimVec3 impulse);
PHYSIM_API PhysimStatus physim3_body_apply_force(Physim3World *world, PhysimBodyId body,
                                                 PhysimVec3 force, const PhysimVec3 *point);
PHYSIM_API PhysimStatus physim3_body_apply_torque(Physim3World *world, PhysimBodyId body,
                                                  PhysimVec3 torque);
PHYSIM_API PhysimStatus physim3_body_set_force(Physim3World *world, PhysimBodyId body,
                                               PhysimVec3 force);
PHYSIM_API PhysimStatus physim3_body_set_torque(Physim3World *world, PhysimBodyId body,
                                                PhysimVec3 torque);

// `impulse` is in N·s for each square metre that shapes show to the centre.
PHYSIM_API PhysimStatus physim3_world_explode(Physim3World *world, PhysimVec3 center, double radius,
                                              double impulse, uint32_t mask);
