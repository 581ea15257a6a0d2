// The record of a joint.
#pragma once

#include "math/twist.h"

enum {
    TURNS = FREEDOMS - DIMENSIONS, // the ways in which a body can turn
    LIMITED_ROWS = DIMENSIONS - 1, // a joint's coordinate, and in 3D a cone's swing
};

// The forces that a joint keeps to warm-start the next step. Each kind is the first of a run.
typedef enum JointForce {
    FORCE_RIGID,
    FORCE_SPRING = FREEDOMS,
    FORCE_LOWER = FORCE_SPRING + TURNS,
    FORCE_UPPER = FORCE_LOWER + LIMITED_ROWS,
    FORCE_MOTOR = FORCE_UPPER + LIMITED_ROWS,
    JOINT_FORCES = (FORCE_MOTOR + 4) / 4 * 4,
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
    JOINT_SPHERICAL,    // only in 3D
    JOINT_SLACK_PULLEY, // only in the solver: see solved_kind()
    JOINT_KINDS,
} JointKind;

typedef struct Joint {
    _Alignas(64) float force[JOINT_FORCES];
    PackedTwist reaction; // the mean force on B over the last step, and the torque about its anchor
    DVec arm[2];          // the anchors from the centres of mass, in the bodies' frames
    uint32_t body[2];     // of a gear: one that moves from each of its joints
    JointKind kind;
    bool has_limits, has_spring, has_motor, enabled;
#if DIMENSIONS == 3
    bool has_cone;
    float leeway; // how far its bodies may yet turn before `twist` has to be found again
    // The joint's own frame in each body. They coincide when its angles are zero, and it twists
    // about their x axes.
    DRot basis[2];
    double twist; // to within a radian, with its whole turns, which poses do not tell
    double cone;
#endif
    double reference_angle;
    double lower, upper;
    float motor_speed, motor_max;
    Vec axis;
    float ratio, max_force;
    float winding; // in 3D: what the guard last saw added to `twist` in this step, or 0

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
