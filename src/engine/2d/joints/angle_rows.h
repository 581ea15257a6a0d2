// The rows of joints in a plane. The free rows are the coordinate, and then a wheel's turn.
#pragma once

#include "joints/row.h"

enum {
    ANGLE_ROWS_TURN = false, // whether their Jacobians change with the poses
};

// The rigid rows that are of angles.
KERNEL uint32_t angle_row_count(JointKind kind) {
    return kind == JOINT_WELD || kind == JOINT_PRISMATIC;
}

// Those that may be in use.
KERNEL uint32_t free_row_count(JointKind kind, JointParts parts) {
    (void)parts;
    return kind == JOINT_WHEEL ? 2 : 1;
}

KERNEL bool takes_limits_on(JointKind kind, uint32_t row) {
    (void)kind;
    return row == 0;
}

// Which of a joint's springs acts on a free row, or NONE.
KERNEL uint32_t spring_on(JointKind kind, uint32_t row) {
    (void)kind;
    return row == 0 ? 0 : NONE;
}

// The free row that the motor drives.
KERNEL uint32_t motor_row(JointKind kind) {
    return kind == JOINT_WHEEL;
}

// The mass that a spring's frequency is for, given its row's own.
KERNEL Wide spring_mass(JointKind kind, const WideFrame *frame, uint32_t spring, Wide own) {
    (void)kind, (void)frame, (void)spring;
    return own;
}

// What its row's error is at rest.
KERNEL Wide spring_rest(const WideFrame *frame, uint32_t row) {
    (void)row;
    return frame->target;
}

// C = d
KERNEL void rows_of_point(WideVec arm_a, WideVec arm_b, WideVec gap, Row rows[DIMENSIONS]) {
    const Wide one = wide_of(1);
    rows[0] = (Row){{-one, WIDE_ZERO, arm_a.y}, {one, WIDE_ZERO, -arm_b.y}, gap.x};
    rows[1] = (Row){{WIDE_ZERO, -one, -arm_a.x}, {WIDE_ZERO, one, arm_b.x}, gap.y};
}

// At right angles to a slider's axis, once A has turned.
KERNEL void directions_across(const WideFrame *frame, WideRot turn_a, WideVec axis,
                              WideVec across[DIMENSIONS - 1]) {
    (void)frame, (void)turn_a;
    across[0] = wvec_left(axis);
}

// For a joint that is no rod, rope or pulley.
KERNEL void angle_rows(JointKind kind, JointParts parts, const WideFrame *frame, const Move *a,
                       const Move *b, JointRows *rows) {
    (void)parts;
    *(angle_row_count(kind) > 0 ? &rows->rigid[linear_row_count(kind)]
                                : &rows->free[motor_row(kind)]) =
        row_about(wide_of(1), frame->angle + (b->shift.angle - a->shift.angle));
}
