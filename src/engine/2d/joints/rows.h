// Every joint, once: a pure function from poses to constraint rows. All solvers share it.
//
// Symbols: rA and rB are the anchors from the centres of mass, d = xB + rB − xA − rA is the gap
// between the anchors, and θ is the joint's angle. A row is a constraint C with its Jacobian:
// Ċ = a·vA + b·vB.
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
    MOST_RIGID_ROWS = 3,
};

typedef struct JointRows {
    Row rigid[MOST_RIGID_ROWS]; // held at zero; a slack pulley's at zero or above
    Row free[2]; // the coordinate that limits and springs act on; then a wheel's turn
} JointRows;

KERNEL uint32_t rigid_row_count(JointKind kind) {
    if (kind == JOINT_WELD) {
        return 3;
    }
    if (kind == JOINT_WHEEL || kind == JOINT_ROD || kind == JOINT_PULLEY || kind == JOINT_GEAR ||
        kind == JOINT_SLACK_PULLEY) {
        return 1;
    }
    return kind == JOINT_ROPE ? 0 : 2;
}

// The free row that the motor drives.
KERNEL uint32_t motor_row(JointKind kind) {
    return kind == JOINT_WHEEL;
}

// C = n·d for a fixed direction n:  Ċ = n·(vB − vA) + (rB × n)·ωB − (rA × n)·ωA
KERNEL Row row_along(WideVec n, WideVec arm_a, WideVec arm_b, Wide error) {
    return (Row){{-n.x, -n.y, -wvec_cross(arm_a, n)}, {n.x, n.y, wvec_cross(arm_b, n)}, error};
}

// C = d, as two rows.
KERNEL void rows_of_point(WideVec arm_a, WideVec arm_b, WideVec gap, Row rows[2]) {
    const Wide one = wide_of(1);
    rows[0] = (Row){{-one, WIDE_ZERO, arm_a.y}, {one, WIDE_ZERO, -arm_b.y}, gap.x};
    rows[1] = (Row){{WIDE_ZERO, -one, -arm_a.x}, {WIDE_ZERO, one, arm_b.x}, gap.y};
}

// C = θ:  Ċ = ωB − ωA
KERNEL Row row_of_angle(Wide angle) {
    return (Row){{WIDE_ZERO, WIDE_ZERO, wide_of(-1)}, {WIDE_ZERO, WIDE_ZERO, wide_of(1)}, angle};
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

KERNEL Motion motion_scale(Wide s, Motion a) {
    return (Motion){s * a.x, s * a.y, s * a.angle};
}

// C = |ropeA| + ratio·|ropeB| − length. The coordinate is |ropeA|, whose limits keep either rope
// from running out.
KERNEL void rows_of_pulley(const WideFrame *frame, WideVec arm_a, WideVec arm_b, WideVec moved_a,
                           WideVec moved_b, JointRows *rows) {
    const Row a = row_of_length(arm_a, arm_a, wvec_add(frame->rope_a, moved_a));
    const Row b = row_of_length(arm_b, arm_b, wvec_add(frame->rope_b, moved_b));
    rows->rigid[0] = (Row){a.b, motion_scale(frame->ratio, b.b),
                           a.error + frame->ratio * b.error - frame->length};
    rows->free[0] = (Row){a.b, {WIDE_ZERO, WIDE_ZERO, WIDE_ZERO}, a.error};
}

KERNEL Row row_negated(Row row) {
    return (Row){motion_scale(wide_of(-1), row.a), motion_scale(wide_of(-1), row.b), -row.error};
}

// The rows once the bodies have moved by these shifts from the poses of the frame.
KERNEL void joint_rows(JointKind kind, const WideFrame *frame, Motion shift_a, Motion shift_b,
                       JointRows *rows) {
    const WideRot turn_a = wide_rotation(shift_a.angle);
    const WideVec arm_a = wvec_rotate(turn_a, frame->arm_a);
    const WideVec arm_b = wvec_rotate(wide_rotation(shift_b.angle), frame->arm_b);
    const WideVec moved_a = wvec_add(motion_linear(shift_a), wvec_sub(arm_a, frame->arm_a));
    const WideVec moved_b = wvec_add(motion_linear(shift_b), wvec_sub(arm_b, frame->arm_b));
    const WideVec gap = wvec_add(frame->gap, wvec_sub(moved_b, moved_a));
    const Row angle = row_of_angle(frame->angle + (shift_b.angle - shift_a.angle));

    if (kind == JOINT_PRISMATIC || kind == JOINT_WHEEL) {
        const WideVec axis = wvec_rotate(turn_a, frame->axis);
        rows->rigid[0] = row_on_axis(wvec_left(axis), arm_a, arm_b, gap);
        rows->free[0] = row_on_axis(axis, arm_a, arm_b, gap);
        *(kind == JOINT_PRISMATIC ? &rows->rigid[1] : &rows->free[1]) = angle;
    } else if (kind == JOINT_ROD) {
        rows->rigid[0] = row_of_length(arm_a, arm_b, gap);
        rows->rigid[0].error -= frame->length;
    } else if (kind == JOINT_ROPE) {
        rows->free[0] = row_of_length(arm_a, arm_b, gap);
    } else if (kind == JOINT_PULLEY) {
        rows_of_pulley(frame, arm_a, arm_b, moved_a, moved_b, rows);
    } else if (kind == JOINT_SLACK_PULLEY) { // C is the rope that is spare
        rows_of_pulley(frame, arm_a, arm_b, moved_a, moved_b, rows);
        rows->rigid[0] = row_negated(rows->rigid[0]);
    } else { // revolute, weld and motor joints all pin a point
        rows_of_point(arm_a, arm_b, gap, rows->rigid);
        *(kind == JOINT_WELD ? &rows->rigid[2] : &rows->free[0]) = angle;
    }
}

// Whether a row is of the joint's angle. The free rows are numbered after the rigid ones.
KERNEL bool row_is_angle(JointKind kind, uint32_t row) {
    return (kind == JOINT_PRISMATIC && row == 1) || (kind == JOINT_WELD && row == 2) ||
           (joint_turns(kind) && row == MOST_RIGID_ROWS) || row == MOST_RIGID_ROWS + 1;
}

// Adds what an impulse on a row does to B: a push at its anchor or, for an angle, a twist about it.
KERNEL Motion add_reaction(Motion sum, const Row *row, bool is_angle, Wide impulse) {
    return is_angle ? (Motion){sum.x, sum.y, sum.angle + impulse * row->b.angle}
                    : (Motion){sum.x + impulse * row->b.x, sum.y + impulse * row->b.y, sum.angle};
}

// A gear's row is the sum of two of these: C = coordinateA + ratio·coordinateB − length.
KERNEL Row gear_half_row(JointKind geared, const WideFrame *frame, Motion shift_a, Motion shift_b) {
    JointRows rows;
    joint_rows(geared == JOINT_PRISMATIC ? JOINT_PRISMATIC : JOINT_REVOLUTE, frame, shift_a,
               shift_b, &rows);
    const Row row = rows.free[0];
    return (Row){motion_scale(frame->ratio, row.a), motion_scale(frame->ratio, row.b),
                 frame->ratio * row.error - frame->length};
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
