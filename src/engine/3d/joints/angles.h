// The part of a joint's frame that is of space.
//
// With a and b the joint's bases in the world, r = a⁻¹·b is a twist about x and then a swing about
// an axis across x. The twist is 2·atan2(r.x, r.w), which poses give but for whole turns.
#pragma once

#include "scene/scene.h"

// The fields, of type T, in rows of four. The solver keeps the same fields for each lane.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define JOINT_FRAME_FIELDS(T, Vector, Rotation)                                                    \
    Vector arm_a, arm_b; /* the anchors from the centres of mass */                                \
    Vector gap;          /* from anchor a to anchor b */                                           \
    T length, ratio, max_force;                                                                    \
    Rotation basis_a, basis_b;                                                                     \
    Vector axis, across; /* a slider's, and a direction at right angles to it */                   \
    T lower[LIMITED_ROWS], upper[LIMITED_ROWS], motor_speed, motor_max;                            \
    T target, spring_hz, spring_damping, correction;                                               \
    T rest_cos, rest_sin; /* of half the twist at which a ball's spring is at rest */              \
    T turn_mass[TURNS], turn_mix[TURNS]; /* see rows_of_turn() */                                  \
    Vector rope_a, rope_b;               /* a pulley's anchors from its ground points */           \
    T start_cos, start_sin               /* r.w and r.x, from which a twist is counted */
// NOLINTEND(bugprone-macro-parentheses)

enum {
    FRAME_ROWS = 13,
    MOST_FREE_ROWS = 5,
};

// Below this r.w² + r.x², the swing is within 60° of half a turn. The twist changes at any rate
// there, and by a whole turn on passing through, so it is taken as the one nearest to its limits.
#define POLAR_UPRIGHT 0.25F

typedef union JointFrame {
    struct {
        JOINT_FRAME_FIELDS(float, Vec, Rot);
    };
    Quad rows[FRAME_ROWS];
} JointFrame;

// The rows that a plain joint uses.
static inline int basic_frame_rows(JointKind kind) {
    return kind == JOINT_ROD || kind == JOINT_SPHERICAL ? 3 : 5;
}

// Whether its coordinate is an angle.
static inline bool joint_turns(JointKind kind) {
    return kind == JOINT_REVOLUTE || kind == JOINT_SPHERICAL;
}

// Whether its spring acts about every axis.
static inline bool springs_all_round(JointKind kind) {
    return kind == JOINT_SPHERICAL || kind == JOINT_SOFT_WELD;
}

// Whether any of its free rows has a limit.
static inline bool joint_is_limited(const Joint *joint) {
    return joint->has_limits || joint->has_cone;
}

// At poses within the step, or at its start.
double joint_angle(const Joint *joint, const BodyPose poses[2]);

// What its `winding` is to be at these poses.
float joint_winding(const Joint *joint, const BodyPose poses[2]);

// The angle between the x axes of its bases.
double joint_swing(const Joint *joint, const BodyPose poses[2]);

// Counts the whole turns of the joints' twists. Call it once the bodies have moved by their
// shifts.
void follow_twists(Scene *scene);

// Call it before and after a body is put elsewhere, and its joints twist the short way.
void refresh_twists(Scene *scene, uint32_t body);

static inline void frame_basic_angles(const Joint *joint, const BodyPose poses[2],
                                      JointFrame *frame) {
    if (basic_frame_rows(joint->kind) > 3) {
        frame->basis_a = rot_from(quat_mul(poses[SIDE_A].rotation, joint->basis[SIDE_A]));
        frame->basis_b = rot_from(quat_mul(poses[SIDE_B].rotation, joint->basis[SIDE_B]));
    }
}

// Completes a frame.
void frame_angles(const Scene *scene, const Joint *joint, const BodyPose poses[2],
                  JointFrame *frame);
