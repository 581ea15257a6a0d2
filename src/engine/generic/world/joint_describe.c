// Reading a joint back as a definition.
#include "world/joint_forms.h"

static PhysimJointType type_of(JointKind kind) {
    static const PhysimJointType types[JOINT_KINDS] = {
        [JOINT_REVOLUTE] = PHYSIM_JOINT_REVOLUTE,  [JOINT_PRISMATIC] = PHYSIM_JOINT_PRISMATIC,
        [JOINT_WHEEL] = PHYSIM_JOINT_WHEEL,        [JOINT_ROD] = PHYSIM_JOINT_DISTANCE,
        [JOINT_ROPE] = PHYSIM_JOINT_DISTANCE,      [JOINT_WELD] = PHYSIM_JOINT_WELD,
        [JOINT_SOFT_WELD] = PHYSIM_JOINT_WELD,     [JOINT_MOTOR] = PHYSIM_JOINT_MOTOR,
        [JOINT_PULLEY] = PHYSIM_JOINT_PULLEY,      [JOINT_GEAR] = PHYSIM_JOINT_GEAR,
        [JOINT_SPHERICAL] = PHYSIM_JOINT_SPHERICAL};
    return types[kind];
}

static void describe_ends(const Scene *scene, const Joint *joint, PhysimJointDef *def) {
    if (joint->kind == JOINT_GEAR) {
        def->joint_a = joint_id(scene, joint->geared[SIDE_A]);
        def->joint_b = joint_id(scene, joint->geared[SIDE_B]);
        return;
    }
    if (joint->body[SIDE_A] != GROUND) {
        def->a = body_id(scene, joint->body[SIDE_A]);
    }
    def->b = body_id(scene, joint->body[SIDE_B]);
    def->anchor_a = joint->anchor[SIDE_A];
    def->anchor_b = joint->anchor[SIDE_B];
}

// Motor joints and pulleys use these fields of a Joint for their own ends: see joint_from().
static void describe_parts(const Joint *joint, PhysimJointDef *def) {
    def->axis = dvec_from(joint->axis);
    def->reference_angle = joint->reference_angle;
    def->length = joint->length;
    def->has_limits = joint->has_limits;
    def->lower = joint->lower;
    def->upper = joint->upper;
    def->has_spring = joint->has_spring;
    def->spring_hz = joint->spring_hz;
    def->spring_damping = joint->spring_damping;
    def->spring_target = joint->target;
    def->has_motor = joint->has_motor;
    def->motor_speed = joint->motor_speed;
    def->motor_max = joint->motor_max;
}

PhysimStatus physim_joint_describe(const PhysimWorld *world, PhysimJointId joint,
                                   PhysimJointDef *def) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    if (joint_index(scene, joint) == NONE) {
        return PHYSIM_UNKNOWN_ID;
    }
    const Joint *record = &scene->joints.at[joint.index];
    PhysimJointDef own = physim_joint_def(type_of(record->kind));
    describe_ends(scene, record, &own);
    own.collide = record->collide;
    own.break_force = record->break_force;
    own.break_torque = record->break_torque;
    if (record->kind == JOINT_MOTOR) {
        own.linear_offset = record->correction > 0 ? record->anchor[SIDE_A] : own.linear_offset;
        own.max_force = record->max_force;
        own.max_torque = record->motor_max;
        own.correction = record->correction;
    } else if (record->kind == JOINT_PULLEY || record->kind == JOINT_GEAR) {
        own.ground_a = record->ground[SIDE_A];
        own.ground_b = record->ground[SIDE_B];
        own.ratio = record->ratio;
        own.slack = record->slack;
    } else {
        describe_parts(record, &own);
    }
    describe_joint_form(record, &own);
    return write_sized(def, &own, sizeof own);
}

bool physim_joint_is_enabled(const PhysimWorld *world, PhysimJointId joint) {
    const uint32_t index = joint_index(&world->scene, joint);
    return index != NONE && world->scene.joints.at[index].enabled;
}
