// Every joint, once: a pure function from poses to constraint rows. All solvers share it.
#pragma once

#include "joints/angle_rows.h"

KERNEL uint32_t rigid_row_count(JointKind kind) {
    return linear_row_count(kind) + angle_row_count(kind);
}

// Whether its first rows are along the world's axes.
KERNEL bool pins_a_point(JointKind kind) {
    return linear_row_count(kind) == DIMENSIONS;
}

KERNEL bool has_limits_on(JointKind kind, JointParts parts, uint32_t row) {
    return takes_limits_on(kind, row) && parts.limits;
}

KERNEL bool has_spring_on(JointKind kind, JointParts parts, uint32_t row) {
    return spring_on(kind, row) != NONE && parts.spring;
}

KERNEL bool has_motor_on(JointKind kind, JointParts parts, uint32_t row) {
    return motor_row(kind) == row && parts.motor;
}

KERNEL bool uses_free_row(JointKind kind, JointParts parts, uint32_t row) {
    return has_limits_on(kind, parts, row) || has_spring_on(kind, parts, row) ||
           has_motor_on(kind, parts, row);
}

// C = |ropeA| + ratio·|ropeB| − length. The coordinate is |ropeA|, whose limits keep either rope
// from running out.
KERNEL void rows_of_pulley(const WideFrame *frame, WideVec arm_a, WideVec arm_b, WideVec moved_a,
                           WideVec moved_b, JointRows *rows) {
    const Row a = row_of_length(arm_a, arm_a, wvec_add(frame->rope_a, moved_a));
    const Row b = row_of_length(arm_b, arm_b, wvec_add(frame->rope_b, moved_b));
    rows->rigid[0] = (Row){a.b, motion_scale(frame->ratio, b.b),
                           a.error + frame->ratio * b.error - frame->length};
    rows->free[0] = (Row){a.b, MOTION_ZERO, a.error};
}

KERNEL void rows_of_slider(const WideFrame *frame, WideRot turn_a, WideVec arm_a, WideVec arm_b,
                           WideVec gap, JointRows *rows) {
    const WideVec axis = wvec_rotate(turn_a, frame->axis);
    WideVec across[DIMENSIONS - 1];
    directions_across(frame, turn_a, axis, across);
    for (int i = 0; i < DIMENSIONS - 1; i++) {
        rows->rigid[i] = row_on_axis(across[i], arm_a, arm_b, gap);
    }
    rows->free[0] = row_on_axis(axis, arm_a, arm_b, gap);
}

KERNEL Move move_by(Motion shift) {
    return (Move){shift, wide_rotation(motion_angular(shift))};
}

// The rows once the bodies have moved from the poses of the frame.
KERNEL void joint_rows(JointKind kind, JointParts parts, const WideFrame *frame, Move a, Move b,
                       JointRows *rows) {
    const WideVec arm_a = wvec_rotate(a.turn, frame->arm_a);
    const WideVec arm_b = wvec_rotate(b.turn, frame->arm_b);
    const WideVec moved_a = wvec_add(motion_linear(a.shift), wvec_sub(arm_a, frame->arm_a));
    const WideVec moved_b = wvec_add(motion_linear(b.shift), wvec_sub(arm_b, frame->arm_b));
    const WideVec gap = wvec_add(frame->gap, wvec_sub(moved_b, moved_a));

    if (kind == JOINT_ROD) {
        rows->rigid[0] = row_of_length(arm_a, arm_b, gap);
        rows->rigid[0].error -= frame->length;
    } else if (kind == JOINT_ROPE) {
        rows->free[0] = row_of_length(arm_a, arm_b, gap);
    } else if (kind == JOINT_PULLEY || kind == JOINT_SLACK_PULLEY) {
        rows_of_pulley(frame, arm_a, arm_b, moved_a, moved_b, rows);
        if (kind == JOINT_SLACK_PULLEY) { // C is the rope that is spare
            rows->rigid[0] = row_scaled(wide_of(-1), rows->rigid[0]);
        }
    } else {
        if (joint_slides(kind)) {
            rows_of_slider(frame, a.turn, arm_a, arm_b, gap, rows);
        } else {
            rows_of_point(arm_a, arm_b, gap, rows->rigid);
        }
        angle_rows(kind, parts, frame, &a, &b, rows);
    }
}

// The free rows are numbered after the rigid ones.
KERNEL bool row_is_angle(JointKind kind, uint32_t row) {
    return row == MOST_RIGID_ROWS ? joint_turns(kind) : row >= linear_row_count(kind);
}

// Adds what an impulse on a row does to B: a push at its anchor or, for an angle, a twist about it.
KERNEL Motion add_reaction(Motion sum, const Row *row, bool is_angle, Wide impulse) {
    const WideVec push = motion_linear(sum);
    const WideSpin twist = motion_angular(sum);
    return is_angle
               ? motion_of(push, wspin_add(twist, wspin_scale(impulse, motion_angular(row->b))))
               : motion_of(wvec_add(push, wvec_scale(impulse, motion_linear(row->b))), twist);
}

// A gear's row is the sum of two of these: C = coordinateA + ratio·coordinateB − length.
KERNEL Row gear_half_row(JointKind geared, const WideFrame *frame, Move a, Move b) {
    JointRows rows;
    joint_rows(geared == JOINT_PRISMATIC ? JOINT_PRISMATIC : JOINT_REVOLUTE,
               (JointParts){.limits = true}, frame, a, b, &rows);
    Row row = row_scaled(frame->ratio, rows.free[0]);
    row.error -= frame->length;
    return row;
}

// A spring's impulse over a time h is −(stiffness·C + damping·Ċ), with Ċ taken afterwards.
typedef struct SpringLaw {
    Wide stiffness, damping;
} SpringLaw;

// A fully implicit spring loses energy, so it is only as implicit as stability needs.
KERNEL SpringLaw spring_law(const WideFrame *frame, Wide mass, float h) {
    const Wide phase = (2 * (float)TRIG_PI * h) * frame->spring_hz;
    const Wide implicit = wide_min(4.0F * phase * phase, wide_of(1));
    return (SpringLaw){mass * phase * phase / h,
                       mass * phase * (2.0F * frame->spring_damping + implicit * phase)};
}
