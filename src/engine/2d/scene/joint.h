// The record of a joint.
#pragma once

#include "math/packed.h"

// The forces that a joint keeps to warm-start the next step.
typedef enum JointForce {
    FORCE_RIGID, // three of them
    FORCE_SPRING = 3,
    FORCE_LOWER,
    FORCE_UPPER,
    FORCE_MOTOR,
    JOINT_FORCES = 8,
} JointForce;

// A joint's type, or a variant of it that holds other things rigid.
typedef enum JointKind {
    JOINT_REVOLUTE,
    JOINT_PRISMATIC,
    JOINT_WHEEL,
    JOINT_ROD,
    JOINT_ROPE, // a distance joint with limits or a spring
    JOINT_WELD,
    JOINT_SOFT_WELD,
    JOINT_MOTOR,
    JOINT_PULLEY,
    JOINT_GEAR,
    JOINT_SLACK_PULLEY, // only in the solver: see solved_kind()
    JOINT_KINDS,
} JointKind;

typedef struct Joint {
    _Alignas(64) float force[JOINT_FORCES];
    Quad reaction;    // the mean force on B over the last step, and the torque about its anchor
    DVec arm[2];      // the anchors from the centres of mass, in the bodies' frames
    uint32_t body[2]; // of a gear: one that moves from each of its joints
    JointKind kind;
    bool has_limits, has_spring, has_motor, enabled;
    double reference_angle;
    double lower, upper;
    float motor_speed, motor_max;
    Vec axis;
    float ratio, max_force;

    double target; // of the spring
    double length; // what a rod, pulley or gear keeps constant
    float spring_hz, spring_damping, correction;
    DVec anchor[2];
    DVec ground[2];
    uint32_t geared[2];
    uint32_t next[2]; // in each body's list
    uint32_t generation;
    bool alive, collide;
    bool slack, broken;
    double break_force, break_torque; // 0 is never
    uint64_t user;
} Joint;
