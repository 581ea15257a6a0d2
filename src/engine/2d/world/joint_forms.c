#include "world/joint_forms.h"

const char *joint_form_problem(const PhysimJointDef *def) {
    return def->type == PHYSIM_JOINT_SPHERICAL
               ? "a spherical joint needs three dimensions; in two, use a revolute joint"
               : NULL;
}

void orient_joint(const Scene *scene, const PhysimJointDef *def, Joint *joint) {
    (void)scene, (void)def, (void)joint;
}

void aim_joint(Joint *joint, Attitude offset) {
    joint->reference_angle = offset;
}

void describe_joint_form(const Joint *joint, PhysimJointDef *def) {
    if (joint->kind == JOINT_MOTOR) {
        def->angular_offset = joint->reference_angle;
    }
}
