// A row is a constraint C with its Jacobian: Ċ = a·vA + b·vB.
//
// Symbols: rA and rB are the anchors from the centres of mass, and d = xB + rB − xA − rA is the gap
// between the anchors.
#pragma once

#include "joints/frame.h"
#include "math/wide.h"

typedef union WideFrame {
    struct {
        JOINT_FRAME_FIELDS(Wide, WideVec, WideRot);
    };
    Wide4 rows[FRAME_ROWS];
} WideFrame;

typedef struct Row {
    Motion a, b;
    Wide error;
} Row;

enum {
    MOST_RIGID_ROWS = FREEDOMS,
};

typedef struct JointRows {
    // Held at zero; a slack pulley's at zero or above. Those of lengths come before those of
    // angles.
    Row rigid[MOST_RIGID_ROWS];
    Row free[MOST_FREE_ROWS]; // what limits, springs and motors act on; first the coordinate
} JointRows;

// How a body has moved from its pose in a frame.
typedef struct Move {
    Motion shift;
    WideRot turn;
} Move;

// The rigid rows that are of lengths.
KERNEL uint32_t linear_row_count(JointKind kind) {
    if (kind == JOINT_ROD || kind == JOINT_PULLEY || kind == JOINT_GEAR ||
        kind == JOINT_SLACK_PULLEY) {
        return 1;
    }
    return kind == JOINT_ROPE ? 0 : DIMENSIONS - joint_slides(kind);
}

KERNEL Motion motion_scale(Wide s, Motion a) {
    return motion_of(wvec_scale(s, motion_linear(a)), wspin_scale(s, motion_angular(a)));
}

KERNEL Row row_scaled(Wide s, Row row) {
    return (Row){motion_scale(s, row.a), motion_scale(s, row.b), s * row.error};
}

// C = n·d for a fixed direction n:  Ċ = n·(vB − vA) + (rB × n)·ωB − (rA × n)·ωA
KERNEL Row row_along(WideVec n, WideVec arm_a, WideVec arm_b, Wide error) {
    return (Row){motion_of(wvec_neg(n), wspin_neg(wvec_cross(arm_a, n))),
                 motion_of(n, wvec_cross(arm_b, n)), error};
}

// Ċ = u·(ωB − ωA)
KERNEL Row row_about(WideSpin u, Wide error) {
    return (Row){motion_of(WVEC_ZERO, wspin_neg(u)), motion_of(WVEC_ZERO, u), error};
}

// C = u·d for a direction u that turns with A, which lengthens A's arm to rA + d.
KERNEL Row row_on_axis(WideVec u, WideVec arm_a, WideVec arm_b, WideVec gap) {
    return row_along(u, wvec_add(arm_a, gap), arm_b, wvec_dot(u, gap));
}

// C = |d|, which has no direction at zero.
KERNEL Row row_of_length(WideVec arm_a, WideVec arm_b, WideVec gap) {
    const Wide length = wide_sqrt(wvec_dot(gap, gap));
    return row_along(wvec_scale(wide_inverse(length, wide_of(1e-7F)), gap), arm_a, arm_b, length);
}
