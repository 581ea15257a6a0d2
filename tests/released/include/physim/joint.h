// Joints. A joint's coordinate is its angle (angle_b − angle_a − reference_angle, never wrapped),
// its translation along the axis, or its length. Every change wakes both bodies.
#pragma once

#include "physim/types.h"

typedef enum PhysimJointType {
    PHYSIM_JOINT_REVOLUTE,  // limits, spring, motor
    PHYSIM_JOINT_PRISMATIC, // axis, limits, spring, motor
    PHYSIM_JOINT_WHEEL,     // axis; limits and spring along it; a motor that turns
    PHYSIM_JOINT_DISTANCE,  // length, limits, spring; rigid with neither
    PHYSIM_JOINT_WELD,      // a spring softens the angle
    PHYSIM_JOINT_MOTOR,     // offsets, max_force, max_torque, correction
    PHYSIM_JOINT_PULLEY,    // ground_a, ground_b, ratio
    PHYSIM_JOINT_GEAR,      // joint_a, joint_b, ratio; no bodies of its own
} PhysimJointType;

typedef struct PhysimJointDef {
    uint32_t size;
    PhysimJointType type;
    PhysimBodyId a, b;             // a zeroed `a` is the fixed world
    PhysimVec2 anchor_a, anchor_b; // in each body's frame
    PhysimVec2 axis;               // in a's frame, of any length
    double reference_angle;
    double length;
    bool collide, has_limits, has_spring, has_motor;
    double lower, upper;
    double spring_hz, spring_damping;
    double spring_target; // the rest coordinate; a distance joint's too
    double motor_speed;
    double motor_max;         // a force on a prismatic joint, otherwise a torque
    PhysimVec2 linear_offset; // b's origin in a's frame; with correction 0 the anchors are used
    double angular_offset;    // angle_b − angle_a
    double max_force, max_torque, correction;
    PhysimVec2 ground_a, ground_b;  // in the world
    PhysimJointId joint_a, joint_b; // revolute or prismatic
    double ratio;                   // a + ratio·b keeps the value that it has at creation
} PhysimJointDef;

static inline PhysimJointDef physim_joint_def(PhysimJointType type) {
    PhysimJointDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = type;
    def.axis.x = 1;
    def.max_force = def.max_torque = def.ratio = 1;
    def.correction = 0.3;
    return def;
}

// `joint` may be NULL.
PHYSIM_API PhysimStatus physim_joint_create(PhysimWorld *world, const PhysimJointDef *def,
                                            PhysimJointId *joint);
// Gears that use it go with it.
PHYSIM_API PhysimStatus physim_joint_destroy(PhysimWorld *world, PhysimJointId joint);

// For revolute, prismatic, wheel and distance joints.
PHYSIM_API PhysimStatus physim_joint_coordinate(const PhysimWorld *world, PhysimJointId joint,
                                                double *coordinate);
PHYSIM_API PhysimStatus physim_joint_set_limits(PhysimWorld *world, PhysimJointId joint,
                                                double lower, double upper);
// For a joint that has a motor.
PHYSIM_API PhysimStatus physim_joint_set_motor_speed(PhysimWorld *world, PhysimJointId joint,
                                                     double speed);
PHYSIM_API PhysimStatus physim_joint_set_enabled(PhysimWorld *world, PhysimJointId joint,
                                                 bool enabled);
