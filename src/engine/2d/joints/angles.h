// The part of a joint's frame that is of a plane, where a joint has one angle:
// θB − θA − reference.
#pragma once

#include "scene/scene.h"

// The fields, of type T, in rows of four. The solver keeps the same fields for each lane.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define JOINT_FRAME_FIELDS(T, Vector, Rotation)                                                    \
    Vector arm_a, arm_b; /* the anchors from the centres of mass */                                \
    Vector gap;          /* from anchor a to anchor b */                                           \
    T angle, length;                                                                               \
    Vector axis;                                                                                   \
    T ratio, max_force;                                                                            \
    T lower[LIMITED_ROWS], upper[LIMITED_ROWS], motor_speed, motor_max;                            \
    T target, spring_hz, spring_damping, correction;                                               \
    Vector rope_a, rope_b /* a pulley's anchors from its ground points */
// NOLINTEND(bugprone-macro-parentheses)

enum {
    FRAME_ROWS = 6,
    MOST_FREE_ROWS = 2,
};

typedef union JointFrame {
    struct {
        JOINT_FRAME_FIELDS(float, Vec, Rot);
    };
    Quad rows[FRAME_ROWS];
} JointFrame;

// The rows that a plain joint uses.
static inline int basic_frame_rows(JointKind kind) {
    (void)kind;
    return 2;
}

// Whether its coordinate is an angle.
static inline bool joint_turns(JointKind kind) {
    return kind == JOINT_REVOLUTE || kind == JOINT_SOFT_WELD || kind == JOINT_MOTOR;
}

// Whether any of its free rows has a limit.
static inline bool joint_is_limited(const Joint *joint) {
    return joint->has_limits;
}

static inline double joint_angle(const Joint *joint, const BodyPose poses[2]) {
    return poses[SIDE_B].angle - poses[SIDE_A].angle - joint->reference_angle;
}

static inline void frame_basic_angles(const Joint *joint, const BodyPose poses[2],
                                      JointFrame *frame) {
    frame->angle = (float)joint_angle(joint, poses);
}

// Completes a frame. An angle that is the coordinate is counted from where it is.
static inline void frame_angles(const Scene *scene, const Joint *joint, const BodyPose poses[2],
                                JointFrame *frame) {
    (void)scene, (void)poses;
    frame->angle = joint_turns(joint->kind) ? 0 : frame->angle;
}

// A body's angle has its whole turns, so there are none to count.
static inline void follow_twists(Scene *scene) {
    (void)scene;
}

static inline void refresh_twists(Scene *scene, uint32_t body) {
    (void)scene, (void)body;
}

static inline float joint_winding(const Joint *joint, const BodyPose poses[2]) {
    (void)joint, (void)poses;
    return 0;
}
