// What the files that make, change and break joints share.
#pragma once

#include "world/world.h"

static inline bool takes_motor(JointKind kind) {
    return kind == JOINT_REVOLUTE || kind == JOINT_PRISMATIC || kind == JOINT_WHEEL;
}

static inline bool takes_limits(JointKind kind) {
    return takes_motor(kind) || kind == JOINT_ROD || kind == JOINT_ROPE || kind == JOINT_SPHERICAL;
}

static inline float bounded_strength(double strength) {
    return (float)dmin(strength, 1e30);
}

static inline bool joint_is_breakable(const Joint *joint) {
    return joint->break_force > 0 || joint->break_torque > 0;
}

// Wakes both of a joint's bodies.
void stir_bodies(Scene *scene, const Joint *joint);

// Enables or disables a joint, and clears its forces.
void switch_joint(Scene *scene, Joint *joint, bool enabled);

// For a change. NULL if the id names nothing, or memory has run out.
Joint *find_joint(PhysimWorld *world, PhysimJointId id);

// Why a joint cannot change: it was not found, or else it has this problem.
PhysimStatus decline_change(PhysimWorld *world, PhysimJointId id, const char *problem);

PhysimStatus joint_changed(PhysimWorld *world, const Joint *record);
