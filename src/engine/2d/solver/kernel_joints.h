// Joints, for all solvers. The joints of a batch are of one kind.
//
// With C a row's error, J its Jacobian, λ its impulse, m its effective mass and h the sub-step:
//     rigid rows   Δλ = −mass_scale·K⁻¹·(J·v + bias_rate·C) − impulse_scale·λ,   K = J·M⁻¹·Jᵀ
//     motor        Δλ = −m·(Ċ − speed),   with |λ| ≤ h·strength
//     spring       λ = −(stiffness·(C − target) + damping·Ċ),   as in `SpringLaw`
//     limit        Ċ + max(C, 0)/h ≥ 0,   with λ ≥ 0 and C the gap to it
// The reaction is Σ Jᵀ·λ on B over the sub-steps, divided by the step.
#pragma once

#include "solver/kernel_rows.h"

typedef struct JointLanes {
    JointKind kind;
    JointKind geared;                       // of a gear's half: the kind of its joint
    bool has_limits, has_spring, has_motor; // in some lane; in the others they do nothing
    BodyLanes bodies;
    Block block;
    Wide impulse[JOINT_FORCES];
    Motion reaction; // the impulse on B, over the sub-steps so far
    JointRows rows;
    FreeMass free[2];
    SpringLaw spring;
    Wide start_error[MOST_RIGID_ROWS + 1]; // of the rigid rows, and then of the first free one
    Wide peak_stop;                        // the greatest impulse of a limit in a sub-step
    WideFrame frame;
} JointLanes;

KERNEL bool has_free_rows(const JointLanes *j, JointKind kind) {
    return rigid_row_count(kind) < 3 && (j->has_limits || j->has_spring || j->has_motor);
}

// The rows of a motor joint or a slack pulley are bounded, so none can be counted on to hold.
KERNEL uint32_t holding_rows(JointKind kind) {
    return kind == JOINT_MOTOR || kind == JOINT_WELD || kind == JOINT_SLACK_PULLEY
               ? 0
               : rigid_row_count(kind);
}

KERNEL void refresh_rows(JointLanes *j, JointKind kind, MotionPair shifts) {
    joint_rows(kind, &j->frame, shifts.a, shifts.b, &j->rows);
    factor_block(&j->block, &j->bodies, j->rows.rigid, rigid_row_count(kind));
    if (has_free_rows(j, kind)) {
        for (uint32_t i = 0; i <= motor_row(kind); i++) {
            j->free[i] = free_mass(&j->block, &j->bodies, j->rows.rigid, holding_rows(kind),
                                   &j->rows.free[i]);
        }
    }
}

KERNEL Records joint_records(const View *view, uint32_t batch) {
    const uint32_t *items = batch_list(view, JOINTS, batch, BATCH_ITEMS);
    Records records;
    for (int lane = 0; lane < LANES; lane++) {
        records.first_row[lane] = (Quad *)&view->scene->joints.at[items[lane] & ~GEAR_SECOND_HALF];
    }
    return records;
}

KERNEL void load_frames(const View *view, uint32_t batch, JointLanes *j) {
    const Scene *scene = view->scene;
    const uint32_t *items = batch_list(view, JOINTS, batch, BATCH_ITEMS);
    const Records joints = joint_records(view, batch);
    bool plain = true;
    j->kind = solved_kind((const Joint *)joints.first_row[0]);
    j->has_limits = j->has_spring = j->has_motor = false;
    for (int lane = 0; lane < LANES; lane++) {
        const Joint *joint = (const Joint *)joints.first_row[lane];
        j->has_limits |= joint->has_limits;
        j->has_spring |= joint->has_spring;
        j->has_motor |= joint->has_motor;
        plain &= joint_is_plain(joint);
    }
    JointFrame frames[LANES];
    Records records;
    for (int lane = 0; lane < LANES; lane++) {
        const Joint *joint = (const Joint *)joints.first_row[lane];
        records.first_row[lane] = frames[lane].rows;
        if (j->kind == JOINT_GEAR) {
            const uint32_t half = (items[lane] & GEAR_SECOND_HALF) != 0;
            BodyPose poses[4];
            for (uint32_t end = 0; end < 4; end++) {
                poses[end] = body_pose(&scene->bodies.at[joint_end(scene, joint, end)]);
            }
            frames[lane] = gear_frame(scene, joint, half, poses);
            j->geared = scene->joints.at[joint->geared[half]].kind;
            continue;
        }
        const BodyPose poses[2] = {body_pose(&scene->bodies.at[joint->body[SIDE_A]]),
                                   body_pose(&scene->bodies.at[joint->body[SIDE_B]])};
        if (plain) {
            joint_frame_basics(joint, poses, &frames[lane]);
        } else {
            frames[lane] = joint_frame(scene, joint, poses);
        }
    }
    for (int row = 0; row < (plain ? basic_frame_rows(j->kind) : FRAME_ROWS); row++) {
        j->frame.rows[row] = load_record_row(&records, row);
    }
}

KERNEL void load_joints(const View *view, uint32_t batch, JointLanes *j) {
    prepare_bodies(view, JOINTS, batch, &j->bodies);
    load_frames(view, batch, j);
    j->reaction = (Motion){WIDE_ZERO, WIDE_ZERO, WIDE_ZERO};
    const Records records = joint_records(view, batch);
    for (int row = 0; row < JOINT_FORCES / 4; row++) {
        const Wide4 forces = load_record_row(&records, row);
        for (int i = 0; i < 4; i++) {
            j->impulse[4 * row + i] = (view->tuning.warm_start * view->tuning.h) * forces.at[i];
        }
    }
}

KERNEL void prepare_joints(const View *view, JointLanes *j, JointKind kind) {
    const Tuning *tuning = &view->tuning;
    const Motion still = {WIDE_ZERO, WIDE_ZERO, WIDE_ZERO};
    refresh_rows(j, kind, (MotionPair){still, still});
    for (uint32_t i = 0; i < rigid_row_count(kind); i++) {
        j->start_error[i] = j->rows.rigid[i].error;
    }
    if (!has_free_rows(j, kind)) {
        return;
    }
    const Row *row = &j->rows.free[0];
    WideFrame *frame = &j->frame;
    j->spring =
        spring_law(frame, wide_inverse(row_coupling(&j->bodies, row, row), WIDE_ZERO), tuning->h);
    j->peak_stop = WIDE_ZERO;
    j->start_error[rigid_row_count(kind)] = row->error;
    if (kind == JOINT_MOTOR) {
        frame->motor_speed = tuning->inverse_dt * frame->correction * frame->target;
    }
    if (tuning->discrete_limits) {
        const Mask below = row->error <= frame->lower[0];
        const Mask above = row->error >= frame->upper[0];
        frame->lower[0] = wide_select(below, frame->lower[0], wide_of(-NO_LIMIT));
        frame->upper[0] = wide_select(above, frame->upper[0], wide_of(NO_LIMIT));
        j->impulse[FORCE_LOWER] = wide_select(below, j->impulse[FORCE_LOWER], WIDE_ZERO);
        j->impulse[FORCE_UPPER] = wide_select(above, j->impulse[FORCE_UPPER], WIDE_ZERO);
    }
}

KERNEL Wide taxicab_length(WideVec a) {
    return wide_abs(a.x) + wide_abs(a.y);
}

// An impulse that balanced on the last sub-step's arms has a stray torque on the new ones. Where
// that alone would turn a body far, as when a light link whips round under load, it would feed on
// itself, and less of the impulse is kept.
KERNEL void temper_warm_start(JointLanes *j, JointKind kind, const MotionPair *v, float h) {
    const float most_stray_turn = 1;
    const bool slides = kind == JOINT_PRISMATIC || kind == JOINT_WHEEL;
    Wide load = WIDE_ZERO;
    for (uint32_t i = 0; i < rigid_row_count(kind) && i < (slides ? 1 : 2); i++) {
        load += wide_abs(j->impulse[FORCE_RIGID + i]);
    }
    if (slides || kind == JOINT_ROPE) {
        load += j->impulse[FORCE_LOWER] + j->impulse[FORCE_UPPER];
    }
    const Wide spin_a = wide_abs(v->a.angle);
    const Wide spin_b = wide_abs(v->b.angle);
    const Wide lever_a =
        taxicab_length(j->frame.arm_a) + (slides ? taxicab_length(j->frame.gap) : WIDE_ZERO);
    const Wide stray = (h * h / most_stray_turn) * load *
                       wide_max(j->bodies.a.moment * lever_a * spin_a,
                                j->bodies.b.moment * taxicab_length(j->frame.arm_b) *
                                    (slides ? spin_a + spin_b : spin_b));
    if (mask_bits(stray > 1.0F)) {
        const Wide kept = 1.0F / wide_max(stray, wide_of(1));
        for (int i = 0; i < JOINT_FORCES; i++) {
            j->impulse[i] *= kept;
        }
    }
}

KERNEL void warm_joints(const View *view, JointLanes *j, JointKind kind) {
    MotionPair v = gather(view->velocities, &j->bodies);
    temper_warm_start(j, kind, &v, view->tuning.h);
#pragma GCC unroll 3
    for (uint32_t i = 0; i < rigid_row_count(kind); i++) {
        push_row(&v, &j->bodies, &j->rows.rigid[i], j->impulse[FORCE_RIGID + i]);
    }
    if (has_free_rows(j, kind)) {
        push_row(&v, &j->bodies, &j->rows.free[0],
                 j->impulse[FORCE_SPRING] + j->impulse[FORCE_LOWER] - j->impulse[FORCE_UPPER]);
        push_row(&v, &j->bodies, &j->rows.free[motor_row(kind)], j->impulse[FORCE_MOTOR]);
    }
    scatter(view->velocities, &j->bodies, v);
}

// As much of an error as one pass tries to take out. A larger correction would leave the range in
// which the rows hold.
KERNEL Wide trusted(Wide error) {
    return wide_clamp(error, wide_of(-0.25F), wide_of(0.25F));
}

KERNEL void solve_rigid_rows(MotionPair *v, JointLanes *j, JointKind kind, Softness softness,
                             const Tuning *tuning) {
    const uint32_t count = rigid_row_count(kind);
    Wide *impulse = &j->impulse[FORCE_RIGID];
    Wide wanted[MOST_RIGID_ROWS] = {WIDE_ZERO};
    const Wide bias_rate = kind == JOINT_MOTOR ? tuning->inverse_dt * j->frame.correction
                                               : softness.bias_rate + WIDE_ZERO;
    softness = kind == JOINT_MOTOR ? (Softness){0, 1, 0} : softness;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        const Wide error = j->rows.rigid[i].error;
        wanted[i] = row_rate(&j->rows.rigid[i], v) +
                    bias_rate * (kind == JOINT_MOTOR ? error : trusted(error));
    }
    solve_block(&j->block, wanted, count);
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        wanted[i] = (1 - softness.impulse_scale) * impulse[i] - softness.mass_scale * wanted[i];
    }
    if (kind == JOINT_MOTOR) {
        const Wide most = tuning->h * j->frame.max_force;
        const Wide size = wide_sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
        const Wide scale =
            wide_select(size > most, most * wide_inverse(size, WIDE_ZERO), wide_of(1));
        wanted[0] *= scale;
        wanted[1] *= scale;
    }
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        push_row(v, &j->bodies, &j->rows.rigid[i], wanted[i] - impulse[i]);
        impulse[i] = wanted[i];
    }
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
    push_row(v, &j->bodies, &j->rows.free[row], change);
#pragma GCC unroll 2
    for (uint32_t i = 0; i < holding_rows(kind); i++) {
        const Wide cancelling = -change * j->free[row].share[i];
        push_row(v, &j->bodies, &j->rows.rigid[i], cancelling);
        if (rigid_impulse) {
            rigid_impulse[i] += cancelling;
        }
    }
}

KERNEL void solve_motor(FreeSolve *solve, JointLanes *j, float h) {
    const Wide most = h * j->frame.motor_max;
    const Wide wanted =
        j->impulse[FORCE_MOTOR] - solve->mass->mass * (solve->rate - j->frame.motor_speed);
    accumulate(solve, &j->impulse[FORCE_MOTOR], wide_clamp(wanted, -most, most), 1);
}

KERNEL void solve_spring(FreeSolve *solve, JointLanes *j) {
    const Wide stretch = j->rows.free[0].error - j->frame.target;
    const Wide impulse = j->impulse[FORCE_SPRING];
    const Wide excess = impulse + j->spring.stiffness * stretch + j->spring.damping * solve->rate;
    accumulate(solve, &j->impulse[FORCE_SPRING],
               impulse - excess / (1.0F + j->spring.damping * solve->mass->inverse), 1);
}

// Lower and upper are separate constraints, because Ċ can change sign between iterations.
KERNEL void solve_limit(FreeSolve *solve, Wide *impulse, Wide gap, float sign, Softness softness,
                        float inverse_h) {
    accumulate(solve, impulse,
               one_sided_impulse(*impulse, solve->mass->mass, gap, sign * solve->rate,
                                 softness.bias_rate * trusted(gap), softness, inverse_h),
               sign);
}

// A rope that only pulls is a limit on the rope that is spare.
KERNEL void solve_slack_rope(MotionPair *v, JointLanes *j, Softness softness, float inverse_h) {
    const Row *row = &j->rows.rigid[0];
    const Wide before = j->impulse[FORCE_RIGID];
    j->impulse[FORCE_RIGID] =
        one_sided_impulse(before, j->block.mass[0], row->error, row_rate(row, v),
                          softness.bias_rate * trusted(row->error), softness, inverse_h);
    push_row(v, &j->bodies, row, j->impulse[FORCE_RIGID] - before);
}

// The impulses are whole for a sub-step once it is relaxed, and for a whole step after each pass.
KERNEL Motion reaction_so_far(const JointLanes *j, bool relaxing) {
    return relaxing ? j->reaction : (Motion){WIDE_ZERO, WIDE_ZERO, WIDE_ZERO};
}

KERNEL void tally_reaction(JointLanes *j, JointKind kind, bool relaxing) {
    const Wide *impulse = j->impulse;
    Motion sum = reaction_so_far(j, relaxing);
    if (kind == JOINT_REVOLUTE) { // its rows are the world's axes
        sum = (Motion){sum.x + impulse[FORCE_RIGID], sum.y + impulse[FORCE_RIGID + 1], sum.angle};
    }
    for (uint32_t i = 0; i < rigid_row_count(kind) && kind != JOINT_REVOLUTE; i++) {
        sum = add_reaction(sum, &j->rows.rigid[i], row_is_angle(kind, i), impulse[FORCE_RIGID + i]);
    }
    if (has_free_rows(j, kind)) {
        sum = add_reaction(sum, &j->rows.free[0], row_is_angle(kind, MOST_RIGID_ROWS),
                           impulse[FORCE_SPRING] + impulse[FORCE_LOWER] - impulse[FORCE_UPPER]);
        sum = add_reaction(sum, &j->rows.free[motor_row(kind)],
                           row_is_angle(kind, MOST_RIGID_ROWS + motor_row(kind)),
                           impulse[FORCE_MOTOR]);
    }
    j->reaction = sum;
}

KERNEL void solve_joints(const View *view, JointLanes *j, JointKind kind, bool relaxing) {
    const Tuning *tuning = &view->tuning;
    const Softness softness = relaxing ? (Softness){0, 1, 0} : tuning->joint;
    if (relaxing) {
        refresh_rows(j, kind, gather(view->shifts, &j->bodies));
    }
    MotionPair v = gather(view->velocities, &j->bodies);
    const Softness stop = relaxing ? softness : tuning->limit;
    if (kind == JOINT_SLACK_PULLEY) {
        solve_slack_rope(&v, j, stop, tuning->inverse_h);
    } else {
        solve_rigid_rows(&v, j, kind, softness, tuning);
    }
    for (uint32_t done = 0; done <= motor_row(kind) && has_free_rows(j, kind); done++) {
        const uint32_t row = motor_row(kind) - done;
        FreeSolve solve = {&j->free[row], row_rate(&j->rows.free[row], &v), WIDE_ZERO};
        if (row == 0 && j->has_spring && !relaxing) {
            solve_spring(&solve, j);
        }
        if (row == motor_row(kind) && j->has_motor) {
            solve_motor(&solve, j, tuning->h);
        }
        if (row == 0 && j->has_limits) {
            const Wide position = j->rows.free[0].error;
            solve_limit(&solve, &j->impulse[FORCE_LOWER], position - j->frame.lower[0], 1, stop,
                        tuning->inverse_h);
            solve_limit(&solve, &j->impulse[FORCE_UPPER], j->frame.upper[0] - position, -1, stop,
                        tuning->inverse_h);
            j->peak_stop =
                wide_max(j->impulse[FORCE_LOWER] + j->impulse[FORCE_UPPER], j->peak_stop);
        }
        push_free_row(&v, j, kind, row, solve.change, &j->impulse[FORCE_RIGID]);
    }
    scatter(view->velocities, &j->bodies, v);
    if (relaxing || !tuning->soft) {
        tally_reaction(j, kind, relaxing);
    }
}

// How far a rigid row is from holding.
KERNEL Wide rigid_error(const JointLanes *j, JointKind kind, uint32_t row) {
    const Wide error = j->rows.rigid[row].error;
    return kind == JOINT_SLACK_PULLEY ? wide_min(error, WIDE_ZERO) : error;
}

KERNEL Wide limit_excess(const JointLanes *j, Wide position) {
    return position - wide_clamp(position, j->frame.lower[0], j->frame.upper[0]);
}

KERNEL void project_joints(const View *view, JointLanes *j, JointKind kind) {
    const MotionPair before = gather(view->shifts, &j->bodies);
    refresh_rows(j, kind, before);
    MotionPair shifts = before;
    const uint32_t count = kind == JOINT_MOTOR ? 0 : rigid_row_count(kind);
    Wide impulse[MOST_RIGID_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        impulse[i] = -trusted(rigid_error(j, kind, i));
    }
    solve_block(&j->block, impulse, count);
    for (uint32_t i = 0; i < count; i++) {
        push_row(&shifts, &j->bodies, &j->rows.rigid[i], impulse[i]);
    }
    if (has_free_rows(j, kind) && j->has_limits) {
        const Row *row = &j->rows.free[0];
        const Wide position = row->error + (row_rate(row, &shifts) - row_rate(row, &before));
        push_free_row(&shifts, j, kind, 0, -j->free[0].mass * trusted(limit_excess(j, position)),
                      NULL);
    }
    scatter(view->shifts, &j->bodies, shifts);
}

KERNEL void store_forces(const View *view, uint32_t batch, const JointLanes *j) {
    const Records records = joint_records(view, batch);
    for (int row = 0; row < JOINT_FORCES / 4; row++) {
        Wide4 forces;
        for (int i = 0; i < 4; i++) {
            forces.at[i] = view->tuning.inverse_h * j->impulse[4 * row + i];
        }
        store_record_row(&records, row, forces);
    }
    const Motion mean = motion_scale(wide_of(view->tuning.inverse_dt), j->reaction);
    store_record_row(&records, offsetof(Joint, reaction) / sizeof(Quad),
                     (Wide4){{mean.x, mean.y, mean.angle, WIDE_ZERO}});
}
