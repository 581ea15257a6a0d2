// Changing joints between steps.
#include "world/joint.h"
#include "world/joint_forms.h"

Joint *find_joint(PhysimWorld *world, PhysimJointId id) {
    const uint32_t index = joint_index(&world->scene, id);
    return index != NONE && world_outcome(world) == PHYSIM_OK ? &world->scene.joints.at[index]
                                                              : NULL;
}

PhysimStatus decline_change(PhysimWorld *world, PhysimJointId id, const char *problem) {
    if (joint_index(&world->scene, id) == NONE) {
        return refuse(world, PHYSIM_UNKNOWN_ID, UNKNOWN_JOINT);
    }
    const PhysimStatus status = world_outcome(world);
    return status != PHYSIM_OK ? status : refuse(world, PHYSIM_INVALID, problem);
}

PhysimStatus joint_changed(PhysimWorld *world, const Joint *record) {
    stir_bodies(&world->scene, record);
    return world_outcome(world);
}

static bool takes_spring(JointKind kind) {
    return takes_limits(kind) || kind == JOINT_WELD || kind == JOINT_SOFT_WELD;
}

// Limits or a spring make a rigid distance joint a rope, and a spring makes a weld soft.
static void loosen(Scene *scene, Joint *joint) {
    if (joint->kind == JOINT_ROD || joint->kind == JOINT_WELD) {
        joint->kind = joint->kind == JOINT_ROD ? JOINT_ROPE : JOINT_SOFT_WELD;
        scene->graph_changed = true;
    }
}

PhysimStatus physim_joint_set_limits(PhysimWorld *world, PhysimJointId joint, double lower,
                                     double upper) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || !takes_limits(record->kind) || !(lower <= upper)) {
        return decline_change(world, joint,
                              "the joint takes no limits, or the lower is above the upper");
    }
    record->has_limits = true;
    record->lower = lower;
    record->upper = upper;
    record->force[FORCE_LOWER] = record->force[FORCE_UPPER] = 0;
    loosen(&world->scene, record);
    return joint_changed(world, record);
}

PhysimStatus physim_joint_set_motor_speed(PhysimWorld *world, PhysimJointId joint, double speed) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || !takes_motor(record->kind) || !record->has_motor || !is_usable(speed)) {
        return decline_change(world, joint, "the joint has no motor, or the speed is not finite");
    }
    record->motor_speed = (float)speed;
    return joint_changed(world, record);
}

PhysimStatus physim_joint_set_motor(PhysimWorld *world, PhysimJointId joint, double speed,
                                    double motor_max) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || !takes_motor(record->kind) || !is_usable(speed) || !(motor_max >= 0)) {
        return decline_change(
            world, joint, "the joint takes no motor, or a number is not finite or is out of range");
    }
    record->has_motor = true;
    record->motor_speed = (float)speed;
    record->motor_max = bounded_strength(motor_max);
    record->force[FORCE_MOTOR] =
        clampf(record->force[FORCE_MOTOR], -record->motor_max, record->motor_max);
    return joint_changed(world, record);
}

PhysimStatus physim_joint_set_spring(PhysimWorld *world, PhysimJointId joint, double hz,
                                     double damping, double target) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || !takes_spring(record->kind) || !is_usable_size(hz) || !is_usable_size(damping) ||
        !is_usable(target)) {
        return decline_change(
            world, joint,
            "the joint takes no spring, or a number is not finite or is out of range");
    }
    record->has_spring = true;
    record->spring_hz = (float)hz;
    record->spring_damping = (float)damping;
    record->target = target;
    record->force[FORCE_SPRING] = hz > 0 ? record->force[FORCE_SPRING] : 0;
    loosen(&world->scene, record);
    return joint_changed(world, record);
}

PhysimStatus physim_joint_set_length(PhysimWorld *world, PhysimJointId joint, double length) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || (record->kind != JOINT_ROD && record->kind != JOINT_PULLEY)) {
        return decline_change(
            world, joint,
            "only a pulley, or a distance joint with no limits or spring, has a length");
    }
    if (!is_usable_size(length)) {
        return decline_change(world, joint, "the length is not finite, or is out of range");
    }
    record->length = length;
    return joint_changed(world, record);
}

PhysimStatus physim_joint_set_anchors(PhysimWorld *world, PhysimJointId joint, DVec anchor_a,
                                      DVec anchor_b) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || record->kind == JOINT_GEAR || !dvec_is_usable(anchor_a) ||
        !dvec_is_usable(anchor_b)) {
        return decline_change(world, joint, "the joint is a gear, or an anchor is not finite");
    }
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        record->anchor[side] = side == SIDE_A ? anchor_a : anchor_b;
        record->arm[side] = dvec_sub(record->anchor[side],
                                     world->scene.profiles.at[record->body[side]].mass.center);
    }
    return joint_changed(world, record);
}

PhysimStatus physim_joint_set_target(PhysimWorld *world, PhysimJointId joint, DVec linear_offset,
                                     Attitude angular_offset) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || record->kind != JOINT_MOTOR || !dvec_is_usable(linear_offset) ||
        !attitude_is_usable(angular_offset)) {
        return decline_change(world, joint, "it is no motor joint, or an offset is not finite");
    }
    aim_joint(record, angular_offset);
    return physim_joint_set_anchors(world, joint, linear_offset, record->anchor[SIDE_B]);
}

PhysimStatus physim_joint_set_break(PhysimWorld *world, PhysimJointId joint, double break_force,
                                    double break_torque) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || !is_usable_size(break_force) || !is_usable_size(break_torque)) {
        return decline_change(world, joint, "a number is not finite, or is out of range");
    }
    record->break_force = break_force;
    record->break_torque = break_torque;
    world->scene.settings.has_breakable |= joint_is_breakable(record);
    return joint_changed(world, record);
}

PhysimStatus physim_joint_set_enabled(PhysimWorld *world, PhysimJointId joint, bool enabled) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record) {
        return decline_change(world, joint, UNKNOWN_JOINT);
    }
    if (record->enabled != enabled && !record->broken) {
        switch_joint(&world->scene, record, enabled);
    }
    return joint_changed(world, record);
}
