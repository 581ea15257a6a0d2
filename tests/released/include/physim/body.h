// Bodies. Every change wakes the body and whatever touches it.
#pragma once

#include "physim/types.h"

typedef enum PhysimBodyType {
    PHYSIM_BODY_STATIC,
    PHYSIM_BODY_KINEMATIC,
    PHYSIM_BODY_DYNAMIC,
} PhysimBodyType;

typedef struct PhysimBodyState {
    PhysimVec2 position; // of the body's origin
    double angle;        // never wrapped
    PhysimVec2 velocity; // of the centre of mass
    double angular_velocity;
} PhysimBodyState;

typedef struct PhysimMass {
    double mass;
    double inertia;    // about the centre of mass
    PhysimVec2 center; // in the body's frame
} PhysimMass;

typedef struct PhysimBodyDef {
    uint32_t size;
    PhysimBodyType type;
    PhysimBodyState state;
    double linear_damping, angular_damping; // over a time h, v becomes v / (1 + h·damping)
    double gravity_scale;
    bool fixed_rotation, bullet, welding, awake, can_sleep, enabled;
    // Each part of `mass` that is flagged replaces what the shapes give.
    bool has_mass, has_inertia, has_center;
    PhysimMass mass;
} PhysimBodyDef;

static inline PhysimBodyDef physim_body_def(void) {
    PhysimBodyDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = PHYSIM_BODY_DYNAMIC;
    def.gravity_scale = 1;
    def.awake = def.can_sleep = def.enabled = true;
    return def;
}

typedef enum PhysimBodyFlag {
    PHYSIM_BODY_ENABLED,
    PHYSIM_BODY_AWAKE, // can be set, not cleared
    PHYSIM_BODY_BULLET,
    PHYSIM_BODY_WELDING,
    PHYSIM_BODY_CCD_ACTIVE, // read only: it moved fast enough to be swept in the last step
} PhysimBodyFlag;

// Adding a shape moves the centre of mass, and so changes the velocity of a spinning body. To
// start one at a known velocity, set that after its shapes.
PHYSIM_API PhysimStatus physim_body_create(PhysimWorld *world, const PhysimBodyDef *def,
                                           PhysimBodyId *body);
// Its shapes and joints go with it.
PHYSIM_API PhysimStatus physim_body_destroy(PhysimWorld *world, PhysimBodyId body);

PHYSIM_API PhysimStatus physim_body_state(const PhysimWorld *world, PhysimBodyId body,
                                          PhysimBodyState *state);
PHYSIM_API PhysimStatus physim_body_mass(const PhysimWorld *world, PhysimBodyId body,
                                         PhysimMass *mass);
// False for an unknown id.
PHYSIM_API bool physim_body_flag(const PhysimWorld *world, PhysimBodyId body, PhysimBodyFlag flag);

PHYSIM_API PhysimStatus physim_body_set_flag(PhysimWorld *world, PhysimBodyId body,
                                             PhysimBodyFlag flag, bool value);
PHYSIM_API PhysimStatus physim_body_teleport(PhysimWorld *world, PhysimBodyId body,
                                             PhysimVec2 position, double angle);
// A static body ignores it.
PHYSIM_API PhysimStatus physim_body_set_velocity(PhysimWorld *world, PhysimBodyId body,
                                                 PhysimVec2 velocity, double angular_velocity);

// The rest act on dynamic bodies only. `point` is in the world; NULL is the centre of mass.
PHYSIM_API PhysimStatus physim_body_apply_impulse(PhysimWorld *world, PhysimBodyId body,
                                                  PhysimVec2 impulse, const PhysimVec2 *point);
PHYSIM_API PhysimStatus physim_body_apply_angular_impulse(PhysimWorld *world, PhysimBodyId body,
                                                          double impulse);
// Held until changed; while either is not zero the body stays awake.
PHYSIM_API PhysimStatus physim_body_set_force(PhysimWorld *world, PhysimBodyId body,
                                              PhysimVec2 force);
PHYSIM_API PhysimStatus physim_body_set_torque(PhysimWorld *world, PhysimBodyId body,
                                               double torque);
