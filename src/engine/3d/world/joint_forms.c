#include "world/joint_forms.h"

#include "joints/frame.h"
#include "world/joint.h"

#define BAD_CONE "a cone must be at least 0 and under pi"

static bool is_cone(double cone) {
    return cone >= 0 && cone < TRIG_PI;
}

const char *joint_form_problem(const PhysimJointDef *def) {
    const PhysimJointType type = def->type;
    if (def->has_cone && type != PHYSIM_JOINT_SPHERICAL) {
        return "only a spherical joint has a cone";
    }
    if (def->has_cone && !is_cone(def->cone)) {
        return BAD_CONE;
    }
    if (def->reference_angle != 0 && type != PHYSIM_JOINT_REVOLUTE) {
        return "only a revolute joint has a reference angle";
    }
    if (type == PHYSIM_JOINT_WHEEL && !(dvec_is_usable(def->axle) && dvec_length(def->axle) > 0)) {
        return "the axle has no length, or is not finite";
    }
    const bool turns = type == PHYSIM_JOINT_REVOLUTE || type == PHYSIM_JOINT_SPHERICAL;
    return turns && dvec_length(def->axis) == 0 ? "the axis has no length" : NULL;
}

// The shortest turn that takes x to a direction. None for a vector of zero.
static DRot basis_along(DVec direction) {
    const DVec to = dvec_unit(direction);
    const double across = to.y * to.y + to.z * to.z;
    if (to.x < 0 && across < 1e-100) {
        return (DRot){0, 0, 1, 0};
    }
    return quat_unit((DRot){0, -to.z, to.y, to.x < 0 ? across / (1 - to.x) : 1 + to.x});
}

void orient_joint(const Scene *scene, const PhysimJointDef *def, Joint *joint) {
    joint->has_cone = def->has_cone;
    joint->cone = def->has_cone ? def->cone : 0;
    if (joint->kind == JOINT_MOTOR) {
        return;
    }
    const DRot basis = basis_along(joint->kind == JOINT_WHEEL ? def->axle : def->axis);
    const DRot in_world = quat_mul(scene->bodies.at[joint->body[SIDE_A]].rotation, basis);
    joint->basis[SIDE_A] = basis;
    joint->basis[SIDE_B] =
        quat_unit(quat_mul(quat_inverse(scene->bodies.at[joint->body[SIDE_B]].rotation), in_world));
}

void aim_joint(Joint *joint, Attitude offset) {
    joint->basis[SIDE_A] = attitude_rotation(offset);
    joint->basis[SIDE_B] = DROT_IDENTITY;
}

void describe_joint_form(const Joint *joint, PhysimJointDef *def) {
    def->has_cone = joint->has_cone;
    def->cone = joint->cone;
    if (joint->kind == JOINT_MOTOR) {
        def->angular_offset = joint->basis[SIDE_A];
    } else if (joint->kind == JOINT_WHEEL) {
        def->axle = quat_rotate(joint->basis[SIDE_A], (DVec){1, 0, 0});
    }
}

PhysimStatus physim3_joint_swing(const Physim3World *world, PhysimJointId joint, double *swing) {
    STANDARD_FLOAT_MODE;
    const Scene *scene = &world->scene;
    const uint32_t index = joint_index(scene, joint);
    if (index == NONE || scene->joints.at[index].kind != JOINT_SPHERICAL) {
        return index == NONE ? PHYSIM_UNKNOWN_ID : PHYSIM_INVALID;
    }
    const Joint *record = &scene->joints.at[index];
    const BodyPose poses[2] = {body_pose(&scene->bodies.at[record->body[SIDE_A]]),
                               body_pose(&scene->bodies.at[record->body[SIDE_B]])};
    *swing = joint_swing(record, poses);
    return PHYSIM_OK;
}

PhysimStatus physim3_joint_set_cone(Physim3World *world, PhysimJointId joint, double cone) {
    STANDARD_FLOAT_MODE;
    Joint *record = find_joint(world, joint);
    if (!record || record->kind != JOINT_SPHERICAL || !is_cone(cone)) {
        return decline_change(world, joint, "it is no spherical joint, or " BAD_CONE);
    }
    record->has_cone = true;
    record->cone = cone;
    record->force[FORCE_UPPER + 1] = 0;
    return joint_changed(world, record);
}
