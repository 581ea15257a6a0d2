#include "joints/frame.h"

static DVec anchor_at(const Joint *joint, const BodyPose poses[2], Side side) {
    return dvec_add(poses[side].center, dvec_rotate(poses[side].rotation, joint->arm[side]));
}

double joint_position(const Joint *joint, const BodyPose poses[2]) {
    if (joint_turns(joint->kind)) {
        return joint_angle(joint, poses);
    }
    const DVec a = anchor_at(joint, poses, SIDE_A);
    const DVec b = anchor_at(joint, poses, SIDE_B);
    if (joint_slides(joint->kind)) {
        return dvec_dot(dvec_rotate(poses[SIDE_A].rotation, dvec_from(joint->axis)),
                        dvec_sub(b, a));
    }
    if (joint->kind == JOINT_PULLEY) {
        return dvec_distance(joint->ground[SIDE_A], a) +
               joint->ratio * dvec_distance(joint->ground[SIDE_B], b);
    }
    return dvec_distance(a, b);
}

static double gear_position(const Scene *scene, const Joint *gear, const BodyPose poses[4]) {
    return joint_position(&scene->joints.at[gear->geared[0]], poses) +
           gear->ratio * joint_position(&scene->joints.at[gear->geared[1]], poses + 2);
}

double joint_position_now(const Scene *scene, const Joint *joint) {
    BodyPose poses[4];
    for (uint32_t end = 0; end < joint_end_count(joint); end++) {
        poses[end] = body_pose(&scene->bodies.at[joint_end(scene, joint, end)]);
    }
    return joint->kind == JOINT_GEAR ? gear_position(scene, joint, poses)
                                     : joint_position(joint, poses);
}

static float limit_from(double limit, double origin) {
    return (float)dclamp(limit - origin, -NO_LIMIT, NO_LIMIT);
}

JointFrame joint_frame(const Scene *scene, const Joint *joint, const BodyPose poses[2]) {
    JointFrame frame;
    joint_frame_basics(joint, poses, &frame);
    // An angle may be of many turns, so it is counted from where it is now.
    const double origin = joint_turns(joint->kind) ? joint_position(joint, poses) : 0;
    // No length is below zero, and a rope's ends must be free to pass each other.
    const bool has_lower = joint->has_limits && (joint->kind != JOINT_ROPE || joint->lower > 0);
    frame.axis = vec_rotate(rot_from(poses[SIDE_A].rotation), joint->axis);
    frame.ratio = joint->ratio;
    frame.max_force = joint->max_force;
    frame.lower[0] = has_lower ? limit_from(joint->lower, origin) : -NO_LIMIT;
    frame.upper[0] = joint->has_limits ? limit_from(joint->upper, origin) : NO_LIMIT;
    frame.motor_speed = joint->has_motor ? joint->motor_speed : 0;
    frame.motor_max = joint->has_motor ? joint->motor_max : 0;
    frame.target = (float)(joint->target - origin);
    frame.spring_hz = joint->has_spring ? joint->spring_hz : 0;
    frame.spring_damping = joint->spring_damping;
    frame.correction = joint->correction;
    frame.rope_a = frame.rope_b = (Vec){0};
    if (joint->kind == JOINT_PULLEY) {
        const float stub =
            0.004F * frame.length / (1 + frame.ratio); // a rope of no length has no direction
        frame.lower[0] = stub;
        frame.upper[0] = frame.length - frame.ratio * stub;
        frame.rope_a = vec_from(dvec_sub(anchor_at(joint, poses, SIDE_A), joint->ground[SIDE_A]));
        frame.rope_b = vec_from(dvec_sub(anchor_at(joint, poses, SIDE_B), joint->ground[SIDE_B]));
    }
    frame_angles(scene, joint, poses, &frame);
    return frame;
}

JointFrame gear_frame(const Scene *scene, const Joint *gear, uint32_t half,
                      const BodyPose poses[4]) {
    const Joint *joint = &scene->joints.at[gear->geared[half]];
    const BodyPose *own = half == 0 ? poses : poses + 2;
    JointFrame frame = joint_frame(scene, joint, own);
    frame.ratio = half == 0 ? 1 : gear->ratio;
    // Each half's error is ratio·coordinate − length; the first starts with all of the gear's.
    const double counted = joint_turns(joint->kind) ? 0 : joint_position(joint, own);
    const double error = half == 0 ? gear_position(scene, gear, poses) - gear->length : 0;
    frame.length = (float)(frame.ratio * counted - error);
    return frame;
}
