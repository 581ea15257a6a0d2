// Joints: see physim/joint.h. Axes are in a's frame, and b's are the directions that match them
// when the joint is made. Angles start at 0 there, and are never wrapped.
//
// A revolute joint turns about `axis`. A wheel slides along `axis` and turns about `axle`. A
// spherical joint has a `cone`, limits on its twist about `axis`, and a spring towards its first
// pose, twisted by `spring_target`. Its coordinate is that twist.
#pragma once

#include "physim/3d/types.h"
#include "physim/joint.h"

typedef struct Physim3JointDef {
    uint32_t size;
    PhysimJointType type;
    PhysimBodyId a, b;
    PhysimVec3 anchor_a, anchor_b;
    PhysimVec3 axis, axle;  // of any length
    double reference_angle; // a revolute joint's angle is its turn less this
    double length;
    bool collide, has_limits, has_spring, has_motor, has_cone, slack;
    double lower, upper;
    double cone; // the most that b's axis may swing from a's; under π
    double spring_hz, spring_damping, spring_target;
    double motor_speed, motor_max;
    PhysimVec3 linear_offset;  // b's origin in a's frame
    PhysimQuat angular_offset; // b's rotation in a's frame
    double max_force, max_torque, correction;
    PhysimVec3 ground_a, ground_b;
    PhysimJointId joint_a, joint_b;
    double ratio;
    double break_force, break_torque;
} Physim3JointDef;

static inline Physim3JointDef physim3_joint_def(PhysimJointType type) {
    Physim3JointDef def = PHYSIM_ZEROED;
    def.size = sizeof def;
    def.type = type;
    def.axis.y = type == PHYSIM_JOINT_WHEEL;
    def.axis.z = type == PHYSIM_JOINT_REVOLUTE;
    def.axis.x = 1 - def.axis.y - def.axis.z;
    def.axle.z = def.angular_offset.w = def.max_force = def.max_torque = def.ratio = 1;
    def.correction = physim_joint_def(type).correction;
    return def;
}

PHYSIM_API PhysimStatus physim3_joint_create(Physim3World *world, const Physim3JointDef *def,
                                             PhysimJointId *joint);
PHYSIM_API PhysimStatus physim3_joint_destroy(Physim3World *world, PhysimJointId joint);

PHYSIM_API PhysimStatus physim3_joint_coordinate(const Physim3World *world, PhysimJointId joint,
                                                 double *coordinate);
// These two are for a spherical joint. The swing is the angle between its bodies' axes.
PHYSIM_API PhysimStatus physim3_joint_swing(const Physim3World *world, PhysimJointId joint,
                                            double *swing);
PHYSIM_API PhysimStatus physim3_joint_set_cone(Physim3World *world, PhysimJointId joint,
                                               double cone);

PHYSIM_API PhysimStatus physim3_joint_set_limits(Physim3World *world, PhysimJointId joint,
                                                 double lower, double upper);
PHYSIM_API PhysimStatus physim3_joint_set_motor_speed(Physim3World *world, PhysimJointId joint,
                                                      double speed);
PHYSIM_API PhysimStatus physim3_joint_set_motor(Physim3World *world, PhysimJointId joint,
                                                double speed, double motor_max);
PHYSIM_API PhysimStatus physim3_joint_set_spring(Physim3World *world, PhysimJointId joint,
                                                 double hz, double damping, double target);
PHYSIM_API PhysimStatus physim3_joint_set_length(Physim3World *world, PhysimJointId joint,
                                                 double length);
PHYSIM_API PhysimStatus physim3_joint_set_anchors(Physim3World *world, PhysimJointId joint,
                                                  PhysimVec3 anchor_a, PhysimVec3 anchor_b);
PHYSIM_API PhysimStatus physim3_joint_set_target(Physim3World *world, PhysimJointId joint,
                                                 PhysimVec3 linear_offset,
                                                 PhysimQuat angular_offset);
PHYSIM_API PhysimStatus physim3_joint_set_break(Physim3World *world, PhysimJointId joint,
                                                double break_force, double break_torque);
PHYSIM_API PhysimStatus physim3_joint_set_enabled(Physim3World *world, PhysimJointId joint,
                                                  bool enabled);

typedef struct Physim3Reaction {
    PhysimVec3 force, torque; // on b, in the world's frame, at its anchor
} Physim3Reaction;

PHYSIM_API PhysimStatus physim3_joint_reaction(const Physim3World *world, PhysimJointId joint,
                                               Physim3Reaction *reaction);
PHYSIM_API bool physim3_joint_is_broken(const Physim3World *world, PhysimJointId joint);
