// The rows of joints in space. The free rows are the coordinate; then a wheel's turn or a ball's
// swing; and then the three of a spring that acts about every axis.
//
// With r = (x, y, z, w) the rotation from A's basis to B's, n² = w² + x², and ω = ωB − ωA in A's
// basis, r is a twist about x and then the swing (0, u, v, n²)/n, where u = wy − xz, v = wz + xy:
//     twist = 2·atan2(x, w)               its rate is (1, v/n², −u/n²)·ω
//     swing = 2·atan2(√(y² + z²), n)      its rate is (0, u, v)·ω / √(u² + v²)
// At a swing of half a turn n is zero, and there is no twist to speak of.
#pragma once

#include "joints/row.h"

enum {
    ANGLE_ROWS_TURN = true, // whether their Jacobians change with the poses
    SWING_ROW = 1,
    FIRST_TURN_ROW = 2,
};

// The least n² that is divided by: a swing within 0.006 of half a turn.
#define LEAST_UPRIGHT 1e-5F

// The rigid rows that are of angles.
KERNEL uint32_t angle_row_count(JointKind kind) {
    if (kind == JOINT_WELD || kind == JOINT_PRISMATIC || kind == JOINT_MOTOR) {
        return 3;
    }
    return kind == JOINT_REVOLUTE || kind == JOINT_WHEEL ? 2 : 0;
}

// Those that may be in use.
KERNEL uint32_t free_row_count(JointKind kind, JointParts parts) {
    if (springs_all_round(kind)) {
        return parts.spring ? MOST_FREE_ROWS : (parts.limits ? LIMITED_ROWS : 0);
    }
    return kind == JOINT_WHEEL ? 2 : 1;
}

KERNEL bool takes_limits_on(JointKind kind, uint32_t row) {
    return row == 0 || (row == SWING_ROW && kind == JOINT_SPHERICAL);
}

// Which of a joint's springs acts on a free row, or NONE.
KERNEL uint32_t spring_on(JointKind kind, uint32_t row) {
    if (springs_all_round(kind)) {
        return row >= FIRST_TURN_ROW ? row - FIRST_TURN_ROW : NONE;
    }
    return row == 0 ? 0 : NONE;
}

// The free row that the motor drives, or NONE. A motor joint's torque is on its rigid rows.
KERNEL uint32_t motor_row(JointKind kind) {
    return kind == JOINT_MOTOR || kind == JOINT_SPHERICAL ? NONE : kind == JOINT_WHEEL;
}

// The mass that a spring's frequency is for, given its row's own.
KERNEL Wide spring_mass(JointKind kind, const WideFrame *frame, uint32_t spring, Wide own) {
    if (springs_all_round(kind)) {
        return frame->turn_mass[spring];
    }
    return kind == JOINT_REVOLUTE ? frame->turn_mass[TURNS - 1] : own;
}

// What its row's error is at rest.
KERNEL Wide spring_rest(const WideFrame *frame, uint32_t row) {
    return row == 0 ? frame->target : WIDE_ZERO;
}

// C = d
KERNEL void rows_of_point(WideVec arm_a, WideVec arm_b, WideVec gap, Row rows[DIMENSIONS]) {
    const Wide one = wide_of(1);
    const Wide zero = WIDE_ZERO;
    rows[0] = (Row){{{-one, zero, zero}, {zero, -arm_a.z, arm_a.y}},
                    {{one, zero, zero}, {zero, arm_b.z, -arm_b.y}},
                    gap.x};
    rows[1] = (Row){{{zero, -one, zero}, {arm_a.z, zero, -arm_a.x}},
                    {{zero, one, zero}, {-arm_b.z, zero, arm_b.x}},
                    gap.y};
    rows[2] = (Row){{{zero, zero, -one}, {-arm_a.y, arm_a.x, zero}},
                    {{zero, zero, one}, {arm_b.y, -arm_b.x, zero}},
                    gap.z};
}

// At right angles to a slider's axis, once A has turned.
KERNEL void directions_across(const WideFrame *frame, WideRot turn_a, WideVec axis,
                              WideVec across[DIMENSIONS - 1]) {
    across[0] = wvec_rotate(turn_a, frame->across);
    across[1] = wvec_cross(axis, across[0]);
}

// How B's basis lies in A's.
typedef struct Bearing {
    WideVec x, y, z; // A's, in the world
    WideRot r;
    Wide u, v, upright; // the last is n²
} Bearing;

KERNEL Bearing bearing_of(const WideFrame *frame, const Move *a, const Move *b) {
    const WideRot q = wrot_mul(a->turn, frame->basis_a);
    const WideRot r = wrot_mul(wrot_inverse(q), wrot_mul(b->turn, frame->basis_b));
    const WideAxes axes = wrot_axes(q);
    return (Bearing){axes.x,
                     axes.y,
                     axes.z,
                     r,
                     r.w * r.v.y - r.v.x * r.v.z,
                     r.w * r.v.z + r.v.x * r.v.y,
                     r.w * r.w + r.v.x * r.v.x};
}

KERNEL WideVec bearing_vector(const Bearing *bearing, WideVec in_a) {
    return wvec_add_scaled(wvec_add_scaled(wvec_scale(in_a.x, bearing->x), in_a.y, bearing->y),
                           in_a.z, bearing->z);
}

// 1/n²
KERNEL Wide bearing_stretch(const Bearing *bearing) {
    return 1.0F / wide_max(bearing->upright, wide_of(LEAST_UPRIGHT));
}

// (xA + xB)/(1 + xA·xB)
KERNEL WideVec twist_axis(const Bearing *bearing) {
    const Wide stretch = bearing_stretch(bearing);
    return wvec_add_scaled(wvec_add_scaled(bearing->x, stretch * bearing->v, bearing->y),
                           -stretch * bearing->u, bearing->z);
}

// The shifts tell the whole turns. Limits funnel a ball into the pole, where they meet, and let go
// of it there so that it can pass through.
KERNEL Row row_of_twist(const Bearing *bearing, const WideFrame *frame, const Move *a,
                        const Move *b) {
    const float rounder = 0x1.8p23F;
    const float turn = 2 * (float)TRIG_PI;
    const WideVec axis = twist_axis(bearing);
    const WideRot r = bearing->r;
    const Wide twist = 2.0F * wide_atan2(r.v.x * frame->start_cos - r.w * frame->start_sin,
                                         r.w * frame->start_cos + r.v.x * frame->start_sin);
    const Wide rough = wide_min(bearing->upright * (1 / POLAR_UPRIGHT), wide_of(1)) *
                       wvec_dot(axis, wvec_sub(b->shift.angular, a->shift.angular));
    const Mask polar =
        (bearing->upright < POLAR_UPRIGHT) & (frame->upper[0] - frame->lower[0] < turn);
    const Wide near = wide_select(polar, 0.5F * (frame->lower[0] + frame->upper[0]), rough);
    const Wide wound = twist + turn * (((near - twist) * (1 / turn) + rounder) - rounder);
    const Mask at_pole = polar & (bearing->upright < LEAST_UPRIGHT);
    return row_about(wvec_select(at_pole, WVEC_ZERO, axis), wide_select(at_pole, near, wound));
}

// It has no direction at no swing.
KERNEL Row row_of_swing(const Bearing *bearing) {
    const WideVec r = bearing->r.v;
    const Wide sine = wide_sqrt(r.y * r.y + r.z * r.z);
    const Wide cosine = wide_sqrt(bearing->upright);
    const Wide scale = wide_inverse(sine * cosine, wide_of(1e-6F));
    return row_about(
        wvec_add_scaled(wvec_scale(scale * bearing->u, bearing->y), scale * bearing->v, bearing->z),
        2.0F * wide_atan2(sine, cosine));
}

// No swing, as two rows about A's y and z as the swing leaves them.
KERNEL void rows_of_hinge(const Bearing *bearing, Row rows[2]) {
    const Wide stretch = bearing_stretch(bearing);
    const WideVec axis = twist_axis(bearing);
    rows[0] = row_about(wvec_add_scaled(bearing->y, -2.0F * bearing->v, axis),
                        2.0F * stretch * bearing->u);
    rows[1] = row_about(wvec_add_scaled(bearing->z, 2.0F * bearing->u, axis),
                        2.0F * stretch * bearing->v);
}

// Three rows about A's axes.
KERNEL void rows_of_lock(const Bearing *bearing, WideSpin error, Row rows[TURNS]) {
    rows[0] = row_about(bearing->x, error.x);
    rows[1] = row_about(bearing->y, error.y);
    rows[2] = row_about(bearing->z, error.z);
}

// Of θ, the shortest turn from rest, whose rate is (1 − [θ]/2 + c·[θ]²)·ω.
//
// The spring's energy is θᵀ·M·θ·(2π·hz)²/2, with M the inertia that the joint has at rest, so it
// has that frequency about every axis. With M⁻¹ = L·D·Lᵀ the rows are L⁻¹·θ, z first, and each is
// a spring of its own on a mass 1/D. The frame has those as `turn_mix` and `turn_mass`.
KERNEL void rows_of_turn(const Bearing *bearing, const WideFrame *frame, Row rows[TURNS]) {
    const WideRot r =
        wrot_mul(bearing->r, (WideRot){{-frame->rest_sin, WIDE_ZERO, WIDE_ZERO}, frame->rest_cos});
    const WideSpin turn = wrot_turn(r);
    const Wide square = wvec_dot(turn, turn);
    const Wide half_cotangent =
        0.5F * wide_abs(r.w) * wide_sqrt(square / wide_max(wvec_dot(r.v, r.v), wide_of(1e-3F)));
    const Wide c = wide_select(square < 0.25F, 1.0F / 12 + square * (1.0F / 720),
                               (1.0F - half_cotangent) / wide_max(square, wide_of(0.25F)));
    const WideVec mixes[TURNS] = {{WIDE_ZERO, WIDE_ZERO, wide_of(1)},
                                  {WIDE_ZERO, wide_of(1), frame->turn_mix[0]},
                                  {wide_of(1), frame->turn_mix[1], frame->turn_mix[2]}};
    for (int i = 0; i < TURNS; i++) {
        const WideVec once = wvec_cross(turn, mixes[i]);
        const WideVec axis = wvec_add_scaled(wvec_add_scaled(mixes[i], wide_of(0.5F), once), c,
                                             wvec_cross(turn, once));
        rows[i] = row_about(bearing_vector(bearing, axis), wvec_dot(mixes[i], turn));
    }
}

// For a joint that is no rod, rope or pulley.
KERNEL void angle_rows(JointKind kind, JointParts parts, const WideFrame *frame, const Move *a,
                       const Move *b, JointRows *rows) {
    if (kind == JOINT_SPHERICAL && !parts.limits && !parts.spring) {
        return;
    }
    const Bearing bearing = bearing_of(frame, a, b);
    Row *rigid = &rows->rigid[linear_row_count(kind)];
    if (kind == JOINT_MOTOR) {
        rows_of_lock(&bearing, wrot_turn(bearing.r), rigid);
    } else if (angle_row_count(kind) == 3) {
        const Wide twice = wide_select(bearing.r.w < 0.0F, wide_of(-2), wide_of(2));
        rows_of_lock(&bearing, wvec_scale(twice, bearing.r.v), rigid);
    } else if (angle_row_count(kind) == 2) {
        rows_of_hinge(&bearing, rigid);
    }
    if (joint_turns(kind) && (parts.limits || (kind == JOINT_REVOLUTE && parts.spring))) {
        rows->free[0] = row_of_twist(&bearing, frame, a, b);
    } else if (angle_row_count(kind) == 2 && parts.motor) { // which needs no angle
        rows->free[motor_row(kind)] = row_about(twist_axis(&bearing), WIDE_ZERO);
    }
    if (kind == JOINT_SPHERICAL && parts.limits) {
        rows->free[SWING_ROW] = row_of_swing(&bearing);
    }
    if (springs_all_round(kind) && parts.spring) {
        rows_of_turn(&bearing, frame, &rows->free[FIRST_TURN_ROW]);
    }
}
