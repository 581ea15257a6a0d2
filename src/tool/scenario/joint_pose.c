#include "tool/scenario/joint_pose.h"

#include "engine/common/vec3.h"

static PhysimVec3 to_world(const Physim3BodyState *state, PhysimVec3 local) {
    return vec3_add(state->position, quat_rotate(state->rotation, local));
}

// b's rotation in a's frame.
static PhysimQuat relative(PhysimQuat a, PhysimQuat b) {
    return quat_mul(quat_inverse(a), b);
}

JointPose joint_pose(const Scenario *scenario, const ScenarioJoint *joint,
                     const Physim3BodyState *a, const Physim3BodyState *b) {
    const Physim3JointDef *def = &joint->def3;
    const PhysimQuat first = relative(scenario_first_state(scenario, joint->a).space.rotation,
                                      scenario_first_state(scenario, joint->b).space.rotation);
    const PhysimQuat turn = quat_mul(relative(a->rotation, b->rotation), quat_inverse(first));
    const PhysimVec3 pivot = vec3_unit(def->type == PHYSIM_JOINT_WHEEL ? def->axle : def->axis);
    const PhysimVec3 swung = quat_rotate(turn, pivot);
    const PhysimVec3 axis = quat_rotate(a->rotation, vec3_unit(def->axis));
    const PhysimVec3 span = vec3_sub(to_world(b, def->anchor_b), to_world(a, def->anchor_a));
    JointPose pose = {.swing = vec3_angle(pivot, swung),
                      .rate = vec3_dot(vec3_sub(b->angular_velocity, a->angular_velocity), axis),
                      .axis = axis};
    if (def->type == PHYSIM_JOINT_PRISMATIC || def->type == PHYSIM_JOINT_WHEEL) {
        pose.coordinate = vec3_dot(span, axis);
    } else if (def->type == PHYSIM_JOINT_DISTANCE) {
        pose.coordinate = vec3_length(span);
    } else {
        const double sine = vec3_dot(quat_vector(turn), pivot);
        pose.coordinate =
            2 * trig_atan2(turn.w < 0 ? -sine : sine, fabs(turn.w)) - def->reference_angle;
        pose.turns = true;
    }
    return pose;
}
