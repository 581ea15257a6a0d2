// Joints, for all solvers.
//
// With C a row's error, J its Jacobian, λ its impulse, m its effective mass and h the sub-step:
//     rigid rows   Δλ = −mass_scale·K⁻¹·(J·v + bias_rate·C) − impulse_scale·λ,   K = J·M⁻¹·Jᵀ
//     motor        Δλ = −m·(Ċ − speed),   with |λ| ≤ h·strength
//     spring       λ = −(stiffness·(C − target) + damping·Ċ),   as in `SpringLaw`
//     limit        Ċ + max(C, 0)/h ≥ 0,   with λ ≥ 0 and C the gap to it
// The reaction is Σ Jᵀ·λ on B over the sub-steps, divided by the step.
#pragma once

#include "solver/kernel_joint_lanes.h"

// An impulse that balanced on the last sub-step's arms has a stray torque on the new ones. Where
// that alone would turn a body far, as when a light link whips round under load, it would feed on
// itself, and less of the impulse is kept.
KERNEL void temper_warm_start(JointLanes *j, JointKind kind, const MotionPair *v,
                              const Tuning *tuning) {
    const float scale = tuning->h * tuning->h / tuning->most_stray_turn;
    Wide load = WIDE_ZERO;
    for (uint32_t i = 0; i < linear_row_count(kind); i++) {
        load += wide_abs(j->impulse[FORCE_RIGID + i]);
    }
    if (joint_slides(kind) || kind == JOINT_ROPE) {
        load += j->impulse[FORCE_LOWER] + j->impulse[FORCE_UPPER];
    }
    Wide stray = scale * load * stray_turning(&j->bodies, &j->frame, joint_slides(kind), v);
    if (ANGLE_ROWS_TURN && angle_row_count(kind) > 0) {
        Motion twist = MOTION_ZERO;
        FOR_EACH_ROW (i, linear_row_count(kind), rigid_row_count(kind)) {
            twist = add_reaction(twist, &j->rows.rigid[i], true, j->impulse[FORCE_RIGID + i]);
        }
        stray += scale * stray_twisting(&j->bodies, motion_angular(twist), v);
    }
    if (mask_any(stray > 1.0F)) {
        const Wide kept = 1.0F / wide_max(stray, wide_of(1));
        for (int i = 0; i < JOINT_FORCES; i++) {
            j->impulse[i] *= kept;
        }
    }
}

// The impulse of the spring and the limits on a free row.
KERNEL Wide passive_impulse(const JointLanes *j, JointKind kind, uint32_t row) {
    const uint32_t spring = spring_on(kind, row);
    const Wide sprung = spring != NONE ? j->impulse[FORCE_SPRING + spring] : WIDE_ZERO;
    return takes_limits_on(kind, row)
               ? sprung + j->impulse[FORCE_LOWER + row] - j->impulse[FORCE_UPPER + row]
               : sprung;
}

KERNEL void warm_joints(const View *view, JointLanes *j, JointKind kind) {
    MotionPair v = gather(view->velocities, &j->bodies);
    temper_warm_start(j, kind, &v, &view->tuning);
    Push push = {.v = &v, .bodies = &j->bodies};
    FOR_EACH_ROW (i, 0, rigid_row_count(kind)) {
        push_row(&push, rigid_row(&j->rows, kind, i), j->impulse[FORCE_RIGID + i]);
    }
    FOR_EACH_FREE_ROW (j, kind, row) {
        push_row(&push, free_row(&j->rows, kind, row), passive_impulse(j, kind, row));
        if (has_motor_on(kind, j->parts, row)) {
            push_row(&push, free_row(&j->rows, kind, row), j->impulse[FORCE_MOTOR]);
        }
    }
    end_push(&push);
    scatter(view->velocities, &j->bodies, v);
}

// As much of an error as one pass tries to take out. A larger correction would leave the range in
// which the rows hold.
KERNEL Wide trusted(Wide error) {
    return wide_clamp(error, wide_of(-0.25F), wide_of(0.25F));
}

// Makes `wanted` the impulses of the rigid rows from `first` up to `end`.
KERNEL void apply_rigid_rows(MotionPair *v, JointLanes *j, JointKind kind, const Wide *wanted,
                             uint32_t first, uint32_t end) {
    Wide *impulse = &j->impulse[FORCE_RIGID];
    Push push = {.v = v, .bodies = &j->bodies};
    FOR_EACH_ROW (i, first, end) {
        push_row(&push, rigid_row(&j->rows, kind, i), wanted[i] - impulse[i]);
        impulse[i] = wanted[i];
    }
    end_push(&push);
}

KERNEL void solve_rigid_rows(MotionPair *v, JointLanes *j, JointKind kind, Softness softness) {
    const uint32_t count = rigid_row_count(kind);
    Wide wanted[MOST_RIGID_ROWS] = {WIDE_ZERO};
    FOR_EACH_ROW (i, 0, count) {
        wanted[i] = row_rate(rigid_row(&j->rows, kind, i), v) +
                    softness.bias_rate * trusted(j->rows.rigid[i].error);
    }
    solve_block(&j->block, wanted, 0, count);
    FOR_EACH_ROW (i, 0, count) {
        wanted[i] = (1 - softness.impulse_scale) * j->impulse[FORCE_RIGID + i] -
                    softness.mass_scale * wanted[i];
    }
    apply_rigid_rows(v, j, kind, wanted, 0, count);
}

// A motor joint's force, or its torque, whose size is bounded alike in every direction. It steers
// by the angle that the step began with.
KERNEL void solve_bounded_rows(MotionPair *v, JointLanes *j, const Tuning *tuning, bool torque) {
    const uint32_t first = torque ? DIMENSIONS : 0;
    const uint32_t end = torque ? rigid_row_count(JOINT_MOTOR) : DIMENSIONS;
    const Wide bias_rate = tuning->inverse_dt * j->frame.correction;
    Wide wanted[MOST_RIGID_ROWS] = {WIDE_ZERO};
    for (uint32_t i = first; i < end; i++) {
        wanted[i] = row_rate(rigid_row(&j->rows, JOINT_MOTOR, i), v) +
                    bias_rate * (torque ? j->start_error[i] : j->rows.rigid[i].error);
    }
    solve_block(&j->block, wanted, first, end);
    Wide square = WIDE_ZERO;
    for (uint32_t i = first; i < end; i++) {
        wanted[i] = j->impulse[FORCE_RIGID + i] - wanted[i];
        square += wanted[i] * wanted[i];
    }
    const Wide most = tuning->h * (torque ? j->frame.motor_max : j->frame.max_force);
    const Wide size = wide_sqrt(square);
    const Wide scale = wide_select(size > most, most * wide_inverse(size, WIDE_ZERO), wide_of(1));
    for (uint32_t i = first; i < end; i++) {
        wanted[i] *= scale;
    }
    apply_rigid_rows(v, j, JOINT_MOTOR, wanted, first, end);
}

// The impulses on one free row, gathered so that the bodies are pushed once.
typedef struct FreeSolve {
    const FreeMass *mass;
    Wide rate, change;
} FreeSolve;

KERNEL void accumulate(FreeSolve *solve, Wide *impulse, Wide wanted, float sign) {
    const Wide change = sign * (wanted - *impulse);
    *impulse = wanted;
    solve->change += change;
    solve->rate += solve->mass->inverse * change;
}

// `rigid_impulse` is NULL where the impulse moves poses, and is not kept.
KERNEL void push_free_row(MotionPair *v, const JointLanes *j, JointKind kind, uint32_t row,
                          Wide change, Wide *rigid_impulse) {
    Push push = {.v = v, .bodies = &j->bodies};
    push_row(&push, free_row(&j->rows, kind, row), change);
    FOR_EACH_ROW (i, 0, holding_rows(kind)) {
        const Wide cancelling = -change * j->free[row].share[i];
        push_row(&push, rigid_row(&j->rows, kind, i), cancelling);
        if (rigid_impulse) {
            rigid_impulse[i] += cancelling;
        }
    }
    end_push(&push);
}

KERNEL void solve_motor(FreeSolve *solve, JointLanes *j, float h) {
    const Wide most = h * j->frame.motor_max;
    const Wide wanted =
        j->impulse[FORCE_MOTOR] - solve->mass->mass * (solve->rate - j->frame.motor_speed);
    accumulate(solve, &j->impulse[FORCE_MOTOR], wide_clamp(wanted, -most, most), 1);
}

KERNEL void solve_spring(FreeSolve *solve, Wide *impulse, SpringLaw law, Wide stretch) {
    const Wide excess = *impulse + law.stiffness * stretch + law.damping * solve->rate;
    accumulate(solve, impulse, *impulse - excess / (1.0F + law.damping * solve->mass->inverse), 1);
}

// Lower and upper are separate constraints, because Ċ can change sign between iterations.
KERNEL void solve_limit(FreeSolve *solve, Wide *impulse, Wide gap, float sign, Softness softness,
                        float inverse_h) {
    accumulate(solve, impulse,
               one_sided_impulse(*impulse, solve->mass->mass, gap, sign * solve->rate,
                                 softness.bias_rate * trusted(gap), softness, inverse_h),
               sign);
}

KERNEL void solve_free_row(MotionPair *v, JointLanes *j, JointKind kind, uint32_t row,
                           const Tuning *tuning, bool relaxing) {
    const Wide position = j->rows.free[row].error;
    FreeSolve solve = {&j->free[row], row_rate(free_row(&j->rows, kind, row), v), WIDE_ZERO};
    if (has_spring_on(kind, j->parts, row) && !relaxing) {
        const uint32_t spring = spring_on(kind, row);
        solve_spring(&solve, &j->impulse[FORCE_SPRING + spring], j->spring[spring],
                     position - spring_rest(&j->frame, row));
    }
    if (has_motor_on(kind, j->parts, row)) {
        solve_motor(&solve, j, tuning->h);
    }
    if (has_limits_on(kind, j->parts, row)) {
        const Softness stop = relaxing ? (Softness){0, 1, 0} : tuning->limit;
        Wide *lower = &j->impulse[FORCE_LOWER + row];
        Wide *upper = &j->impulse[FORCE_UPPER + row];
        if (row == 0) { // a cone has no lower limit
            solve_limit(&solve, lower, position - j->frame.lower[row], 1, stop, tuning->inverse_h);
        }
        solve_limit(&solve, upper, j->frame.upper[row] - position, -1, stop, tuning->inverse_h);
        j->peak_stop[row] = wide_max(*lower + *upper, j->peak_stop[row]);
    }
    push_free_row(v, j, kind, row, solve.change, &j->impulse[FORCE_RIGID]);
}

// A rope that only pulls is a limit on the rope that is spare.
KERNEL void solve_slack_rope(MotionPair *v, JointLanes *j, Softness softness, float inverse_h) {
    const FormedRow of = rigid_row(&j->rows, JOINT_SLACK_PULLEY, 0);
    const Wide wanted =
        one_sided_impulse(j->impulse[FORCE_RIGID], j->block.mass[0], of.row->error, row_rate(of, v),
                          softness.bias_rate * trusted(of.row->error), softness, inverse_h);
    apply_rigid_rows(v, j, JOINT_SLACK_PULLEY, &wanted, 0, 1);
}

// The impulses are whole for a sub-step once it is relaxed, and for a whole step after each pass.
KERNEL Motion reaction_so_far(const JointLanes *j, bool relaxing) {
    return relaxing ? j->reaction : MOTION_ZERO;
}

KERNEL void tally_reaction(JointLanes *j, JointKind kind, bool relaxing) {
    const Wide *impulse = j->impulse;
    Motion sum = reaction_so_far(j, relaxing);
    if (pins_a_point(kind)) {
        sum = motion_of(wvec_add(motion_linear(sum), wvec_of_parts(&impulse[FORCE_RIGID])),
                        motion_angular(sum));
    }
    for (uint32_t i = pins_a_point(kind) ? DIMENSIONS : 0; i < rigid_row_count(kind); i++) {
        sum = add_reaction(sum, &j->rows.rigid[i], row_is_angle(kind, i), impulse[FORCE_RIGID + i]);
    }
    FOR_EACH_FREE_ROW (j, kind, row) {
        const bool is_angle = row_is_angle(kind, MOST_RIGID_ROWS + row);
        sum = add_reaction(sum, &j->rows.free[row], is_angle, passive_impulse(j, kind, row));
        if (has_motor_on(kind, j->parts, row)) {
            sum = add_reaction(sum, &j->rows.free[row], is_angle, impulse[FORCE_MOTOR]);
        }
    }
    j->reaction = sum;
}

// A ball's limits act about axes that can swing round and lengthen within a sub-step. Only the part
// of an impulse that lies along the new axis is a guess at the next.
KERNEL void follow_limit_axes(JointLanes *j, const WideSpin before[LIMITED_ROWS]) {
    for (uint32_t row = 0; row < LIMITED_ROWS; row++) {
        const WideSpin axis = motion_angular(j->rows.free[row].b);
        const Wide along =
            wspin_dot(before[row], axis) * wide_inverse(wspin_dot(axis, axis), WIDE_ZERO);
        const Wide kept = wide_clamp(along, WIDE_ZERO, wide_of(1));
        j->impulse[FORCE_LOWER + row] *= kept;
        j->impulse[FORCE_UPPER + row] *= kept;
    }
}

KERNEL void solve_joints(const View *view, JointLanes *j, JointKind kind, bool relaxing) {
    const Tuning *tuning = &view->tuning;
    const Softness rigid = {0, 1, 0};
    const bool follows = relaxing && kind == JOINT_SPHERICAL && j->parts.limits;
    WideSpin axes[LIMITED_ROWS];
    for (uint32_t row = 0; row < LIMITED_ROWS && follows; row++) {
        axes[row] = motion_angular(j->rows.free[row].b);
    }
    if (relaxing) {
        refresh_rows(j, kind, gather(view->shifts, &j->bodies));
    }
    MotionPair v = gather(view->velocities, &j->bodies);
    if (kind == JOINT_SLACK_PULLEY) {
        solve_slack_rope(&v, j, relaxing ? rigid : tuning->limit, tuning->inverse_h);
    } else if (kind == JOINT_MOTOR) {
        solve_bounded_rows(&v, j, tuning, false);
        solve_bounded_rows(&v, j, tuning, true);
    } else {
        solve_rigid_rows(&v, j, kind, relaxing ? rigid : tuning->joint);
    }
    for (uint32_t row = free_row_count(kind, j->parts); row-- > 0;) { // limits have the last word
        if (uses_free_row(kind, j->parts, row)) {
            solve_free_row(&v, j, kind, row, tuning, relaxing);
        }
    }
    scatter(view->velocities, &j->bodies, v);
    if (relaxing || !tuning->soft) {
        tally_reaction(j, kind, relaxing);
    }
    if (follows) {
        follow_limit_axes(j, axes);
    }
}

// How far a rigid row is from holding.
KERNEL Wide rigid_error(const JointLanes *j, JointKind kind, uint32_t row) {
    const Wide error = j->rows.rigid[row].error;
    return kind == JOINT_SLACK_PULLEY ? wide_min(error, WIDE_ZERO) : error;
}

KERNEL Wide limit_excess(const JointLanes *j, uint32_t row, Wide position) {
    return position - wide_clamp(position, j->frame.lower[row], j->frame.upper[row]);
}

// Takes a free row back to its limits, from shifts that were `before` when the rows were made.
KERNEL void project_limits(MotionPair *shifts, const JointLanes *j, JointKind kind, uint32_t row,
                           const MotionPair *before) {
    const FormedRow of = free_row(&j->rows, kind, row);
    const Wide position = of.row->error + (row_rate(of, shifts) - row_rate(of, before));
    push_free_row(shifts, j, kind, row,
                  -j->free[row].mass * trusted(limit_excess(j, row, position)), NULL);
}

KERNEL void project_joints(const View *view, JointLanes *j, JointKind kind) {
    const MotionPair before = gather(view->shifts, &j->bodies);
    refresh_rows(j, kind, before);
    MotionPair shifts = before;
    const uint32_t count = kind == JOINT_MOTOR ? 0 : rigid_row_count(kind);
    Wide impulse[MOST_RIGID_ROWS] = {WIDE_ZERO};
    for (uint32_t i = 0; i < count; i++) {
        impulse[i] = -trusted(rigid_error(j, kind, i));
    }
    solve_block(&j->block, impulse, 0, count);
    Push push = {.v = &shifts, .bodies = &j->bodies};
    FOR_EACH_ROW (i, 0, count) {
        push_row(&push, rigid_row(&j->rows, kind, i), impulse[i]);
    }
    end_push(&push);
#pragma GCC unroll 1
    for (uint32_t row = 0; row < LIMITED_ROWS; row++) {
        if (has_limits_on(kind, j->parts, row)) {
            project_limits(&shifts, j, kind, row, &before);
        }
    }
    scatter(view->shifts, &j->bodies, corrected_shifts(before, shifts));
}
