// A joint as single-precision numbers, relative to its bodies' poses at one moment.
//
// With x a centre of mass, R its rotation and r = R·arm, the gap is  d = xB + rB − xA − rA.  It is
// found in double precision, so that it is as fine far from the origin as near it. The coordinate
// is an angle for a hinge, (RA·axis)·d for a slider, and |d| for a distance.
#pragma once

#include "joints/angles.h"

// Stands for a limit that is not there. Unlike infinity, it can be multiplied by zero.
#define NO_LIMIT 1e15F

// What acts on a joint's free rows. A row that nothing acts on need not be made.
typedef struct JointParts {
    bool limits, spring, motor;
} JointParts;

static inline JointParts joint_parts(const Joint *joint) {
    return (JointParts){joint_is_limited(joint), joint->has_spring, joint->has_motor};
}

// It needs only the basic rows of its frame.
static inline bool joint_is_plain(const Joint *joint) {
    return (joint->kind == JOINT_REVOLUTE || joint->kind == JOINT_ROD ||
            joint->kind == JOINT_WELD || joint->kind == JOINT_SPHERICAL) &&
           !(joint_is_limited(joint) || joint->has_spring || joint->has_motor);
}

static inline void joint_frame_basics(const Joint *joint, const BodyPose poses[2],
                                      JointFrame *frame) {
    const DVec arm_a = dvec_rotate(poses[0].rotation, joint->arm[0]);
    const DVec arm_b = dvec_rotate(poses[1].rotation, joint->arm[1]);
    frame->arm_a = vec_from(arm_a);
    frame->arm_b = vec_from(arm_b);
    frame->gap =
        vec_from(dvec_add(dvec_sub(poses[1].center, poses[0].center), dvec_sub(arm_b, arm_a)));
    frame->length = (float)joint->length;
    frame_basic_angles(joint, poses, frame);
}

// For any joint but a gear.
JointFrame joint_frame(const Scene *scene, const Joint *joint, const BodyPose poses[2]);

// For half of a gear: its joint's frame, with the gear's ratio and error. `poses` are those of the
// first joint's bodies and then the second's.
JointFrame gear_frame(const Scene *scene, const Joint *gear, uint32_t half,
                      const BodyPose poses[4]);

// The angle, translation or length; for a pulley, length_a + ratio·length_b.
double joint_position(const Joint *joint, const BodyPose poses[2]);

// As that, at the bodies' present poses. For a gear, coordinate_a + ratio·coordinate_b.
double joint_position_now(const Scene *scene, const Joint *joint);

static inline bool joint_slides(JointKind kind) {
    return kind == JOINT_PRISMATIC || kind == JOINT_WHEEL;
}

// A slack pulley is a pulley to all but the solver, whose batches must not mix the two.
static inline JointKind solved_kind(const Joint *joint) {
    return joint->kind == JOINT_PULLEY && joint->slack ? JOINT_SLACK_PULLEY : joint->kind;
}

// The body by which a gear holds on to one of its joints.
static inline uint32_t gear_body(const Scene *scene, const Joint *geared) {
    const uint32_t owner = joint_owner(scene, geared);
    return owner != NONE ? owner : geared->body[SIDE_B];
}

// Body 0 to 3 of a gear, or 0 to 1 of another joint.
static inline uint32_t joint_end(const Scene *scene, const Joint *joint, uint32_t end) {
    return joint->kind == JOINT_GEAR ? scene->joints.at[joint->geared[end / 2]].body[end % 2]
                                     : joint->body[end % 2];
}

static inline uint32_t joint_end_count(const Joint *joint) {
    return joint->kind == JOINT_GEAR ? 4 : 2;
}
