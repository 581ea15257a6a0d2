// The part of a joint's frame that is of a plane, where a joint has one angle:
// θB − θA − reference.
#pragma once

#include "math/dtensor.h"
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

static inline double joint_angle(const Scene *scene, const Joint *joint, const BodyPose poses[2]) {
    (void)scene;
    return poses[SIDE_B].angle - poses[SIDE_A].angle - joint->reference_angle;
}

static inline void frame_basic_angles(const Joint *joint, const BodyPose poses[2],
                                      JointFrame *frame) {
    frame->angle = (float)joint_angle(NULL, joint, poses);
}

// Completes a frame whose coordinate is counted from `origin`.
static inline void frame_angles(const Scene *scene, const Joint *joint, const BodyPose poses[2],
                                double origin, JointFrame *frame) {
    (void)scene, (void)poses, (void)origin;
    frame->angle = joint_turns(joint->kind) ? 0 : frame->angle;
}

// A body's angle has its whole turns, so there are none to count.
static inline void follow_twists(Scene *scene) {
    (void)scene;
}

// How fast the Jacobians of its angles turn, when its bodies have these spins.
static inline double angle_rows_spin(JointKind kind, const JointFrame *frame, DSpin a, DSpin b) {
    (void)kind, (void)frame, (void)a, (void)b;
    return 0;
}

// How fast a unit force across an arm sets a body of this inverse inertia spinning up.
static inline double turning_on_arm(DTensor inverse_inertia, Vec arm) {
    return inverse_inertia * vec_length(arm);
}

// The bound on one rigid row of a motor joint, for a solver that bounds each row alone.
static inline double motor_row_strength(const Joint *joint, uint32_t row) {
    (void)row;
    return joint->max_force;
}
