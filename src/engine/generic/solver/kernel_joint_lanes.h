// A batch of joints, which are of one kind: bringing it from the scene into lanes, and back.
#pragma once

#include "solver/kernel_rows.h"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the best order depends on the width.
typedef struct JointLanes {
    JointKind kind;
    JointKind geared; // of a gear's half: the kind of its joint
    JointParts parts; // in some lane; in the others they do nothing

    BodyLanes bodies;
    Wide impulse[JOINT_FORCES];
    Motion reaction; // the impulse on B, over the sub-steps so far
    Block block;
    JointRows rows;
    FreeMass free[MOST_FREE_ROWS];
    SpringLaw spring[TURNS];
    Wide start_error[MOST_RIGID_ROWS + MOST_FREE_ROWS];
    Wide peak_stop[LIMITED_ROWS]; // the greatest impulse of a limit in a sub-step
    Moments moments;
    WideFrame frame;
} JointLanes;

#define FOR_EACH_FREE_ROW(j, kind, row)                                                            \
    for (uint32_t row = 0; (row) < free_row_count(kind, (j)->parts); (row)++)                      \
        if (uses_free_row(kind, (j)->parts, row))

// A motor joint's force and its torque are each bounded, so each has a block of its own.
KERNEL uint32_t first_block_end(JointKind kind) {
    return kind == JOINT_MOTOR ? DIMENSIONS : rigid_row_count(kind);
}

KERNEL void make_rows(JointLanes *j, JointKind kind, const MotionPair *shifts) {
    const Move a = move_by(shifts->a);
    const Move b = move_by(shifts->b);
    turn_moments(&j->bodies, &j->moments, a.turn, b.turn);
    joint_rows(kind, j->parts, &j->frame, a, b, &j->rows);
    factor_block(&j->block, &j->bodies, &j->rows, kind, 0, first_block_end(kind));
    if (kind == JOINT_MOTOR) {
        factor_block(&j->block, &j->bodies, &j->rows, JOINT_MOTOR, DIMENSIONS,
                     rigid_row_count(JOINT_MOTOR));
    }
    FOR_EACH_FREE_ROW (j, kind, row) {
        find_free_mass(&j->free[row], &j->block, &j->bodies, &j->rows, kind, row);
    }
}

// Five passes need it, and but for a plane's hinge it is too long to copy into each.
OUT_OF_LINE void make_any_rows(JointLanes *j, const MotionPair *shifts) {
    const JointKind kind = j->kind;
    if (kind == JOINT_REVOLUTE) {
        make_rows(j, JOINT_REVOLUTE, shifts);
    } else if (is_common_kind(kind)) {
        make_rows(j, JOINT_SPHERICAL, shifts);
    } else {
        make_rows(j, kind, shifts);
    }
}

KERNEL void refresh_rows(JointLanes *j, JointKind kind, MotionPair shifts) {
    if (DIMENSIONS == 2 && is_common_kind(kind)) {
        make_rows(j, JOINT_REVOLUTE, &shifts);
    } else {
        make_any_rows(j, &shifts);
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
    j->parts = (JointParts){0};
    for (int lane = 0; lane < LANES; lane++) {
        const Joint *joint = (const Joint *)joints.first_row[lane];
        const JointParts parts = joint_parts(joint);
        j->parts.limits |= parts.limits;
        j->parts.spring |= parts.spring;
        j->parts.motor |= parts.motor;
        plain &= joint_is_plain(joint);
    }
    JointFrame frames[LANES];
    Records records;
#pragma GCC unroll 1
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
    const int rows = plain ? basic_frame_rows(j->kind) : FRAME_ROWS;
#pragma GCC unroll 1
    for (int row = 0; row < rows; row++) {
        j->frame.rows[row] = load_record_row(&records, row);
    }
}

KERNEL void load_joints(const View *view, uint32_t batch, JointLanes *j) {
    prepare_bodies(view, JOINTS, batch, &j->bodies);
    note_moments(&j->moments, &j->bodies);
    load_frames(view, batch, j);
    j->reaction = MOTION_ZERO;
    const Records records = joint_records(view, batch);
    for (int row = 0; row < JOINT_FORCES / 4; row++) {
        const Wide4 forces = load_record_row(&records, row);
        for (int i = 0; i < 4; i++) {
            j->impulse[4 * row + i] = (view->tuning.warm_start * view->tuning.h) * forces.at[i];
        }
    }
}

// A discrete limit acts only in a step that begins at it or past it.
KERNEL void drop_open_limits(JointLanes *j, uint32_t row) {
    WideFrame *frame = &j->frame;
    const Mask below = j->rows.free[row].error <= frame->lower[row];
    const Mask above = j->rows.free[row].error >= frame->upper[row];
    frame->lower[row] = wide_select(below, frame->lower[row], wide_of(-NO_LIMIT));
    frame->upper[row] = wide_select(above, frame->upper[row], wide_of(NO_LIMIT));
    j->impulse[FORCE_LOWER + row] = wide_select(below, j->impulse[FORCE_LOWER + row], WIDE_ZERO);
    j->impulse[FORCE_UPPER + row] = wide_select(above, j->impulse[FORCE_UPPER + row], WIDE_ZERO);
}

KERNEL void prepare_joints(const View *view, JointLanes *j, JointKind kind) {
    const Tuning *tuning = &view->tuning;
    WideFrame *frame = &j->frame;
    refresh_rows(j, kind, (MotionPair){MOTION_ZERO, MOTION_ZERO});
    for (uint32_t i = 0; i < rigid_row_count(kind); i++) {
        j->start_error[i] = j->rows.rigid[i].error;
    }
    FOR_EACH_FREE_ROW (j, kind, row) {
        const FormedRow of = free_row(&j->rows, kind, row);
        j->start_error[MOST_RIGID_ROWS + row] = of.row->error;
        if (has_spring_on(kind, j->parts, row)) {
            const uint32_t spring = spring_on(kind, row);
            const Wide own = wide_inverse(row_coupling(&j->bodies, of, of), WIDE_ZERO);
            j->spring[spring] = spring_law(frame, spring_mass(kind, frame, spring, own), tuning->h);
        }
        if (has_limits_on(kind, j->parts, row)) {
            j->peak_stop[row] = WIDE_ZERO;
            if (tuning->discrete_limits) {
                drop_open_limits(j, row);
            }
        }
    }
    if (kind == JOINT_MOTOR) {
        frame->motor_speed = tuning->inverse_dt * frame->correction * frame->target;
    }
}

KERNEL void store_forces(const View *view, uint32_t batch, const JointLanes *j) {
    Records records = joint_records(view, batch);
    for (int row = 0; row < JOINT_FORCES / 4; row++) {
        Wide4 forces;
        for (int i = 0; i < 4; i++) {
            forces.at[i] = view->tuning.inverse_h * j->impulse[4 * row + i];
        }
        store_record_row(&records, row, forces);
    }
    for (int lane = 0; lane < LANES; lane++) {
        records.first_row[lane] += offsetof(Joint, reaction) / sizeof(Quad);
    }
    store_motion(records, motion_scale(wide_of(view->tuning.inverse_dt), j->reaction));
}
