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
    PHYSIM_JOINT_SPHERICAL, // only in 3D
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
    // The joint breaks in the first step in which its reaction is larger. 0 is never.
    double break_force, break_torque;
    bool slack; // a pulley's rope pulls and never pushes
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
// These two give the joint a motor or a spring if it takes one and had none. A `motor_max` or an
// `hz` of 0 switches it off.
PHYSIM_API PhysimStatus physim_joint_set_motor(PhysimWorld *world, PhysimJointId joint,
                                               double speed, double motor_max);
PHYSIM_API PhysimStatus physim_joint_set_spring(PhysimWorld *world, PhysimJointId joint, double hz,
                                                double damping, double target);
// Of a rigid distance joint, or of a pulley's rope: length_a + ratio·length_b. A rope's length is
// its upper limit, and a spring's its target.
PHYSIM_API PhysimStatus physim_joint_set_length(PhysimWorld *world, PhysimJointId joint,
                                                double length);
// In each body's frame; for any joint but a gear. A motor joint draws anchor_b to anchor_a. With a
// correction above 0 it ignores the anchors of its definition, so this is how to give it a grip.
PHYSIM_API PhysimStatus physim_joint_set_anchors(PhysimWorld *world, PhysimJointId joint,
                                                 PhysimVec2 anchor_a, PhysimVec2 anchor_b);
// Where a motor joint draws b's origin, or the anchor_b that has been set, and to what angle.
PHYSIM_API PhysimStatus physim_joint_set_target(PhysimWorld *world, PhysimJointId joint,
                                                PhysimVec2 linear_offset, double angular_offset);
PHYSIM_API PhysimStatus physim_joint_set_break(PhysimWorld *world, PhysimJointId joint,
                                               double break_force, double break_torque);
// A broken joint stays disabled, whatever this says.
PHYSIM_API PhysimStatus physim_joint_set_enabled(PhysimWorld *world, PhysimJointId joint,
                                                 bool enabled);

// What a joint did to its body b, as a mean over a step, with its limits, spring and motor.
typedef struct PhysimReaction {
    PhysimVec2 force; // N, in the world's frame, at b's anchor
    double torque;    // N·m, about that anchor
} PhysimReaction;

// Over the last step. A sleeping joint keeps the reaction that it fell asleep with. One that is
// disabled has none, but for the step in which it broke. A gear's is on the moving body of joint_b.
PHYSIM_API PhysimStatus physim_joint_reaction(const PhysimWorld *world, PhysimJointId joint,
                                              PhysimReaction *reaction);

// A joint that breaks reports PHYSIM_EVENT_JOINT_BREAK and is disabled for good. Its id holds until
// it is destroyed. False for an unknown id.
PHYSIM_API bool physim_joint_is_broken(const PhysimWorld *world, PhysimJointId joint);
