// What `guarded` adds to the solver's joints: confining their angles, and measuring how far from
// rigid each is left.
//
// With d the joint's core depth, and C and λ a row's error and impulse, an island's residuals gain
//     strain = Σ |λ|·max(|C|, sag)/d      drift = (max |C| + max sagitta)/d
// A sagitta is how far the straight path of one step strays from the arc that the row would follow.
#pragma once

#include "solver/kernel_gears.h"

// Half the inner radius of the thinner dynamic body, as for a contact. A joint has no thickness of
// its own, so the contact margin stands in for a body that has none.
KERNEL Wide joint_core_depth(const View *view, const BodyLanes *bodies) {
    const Wide a = gather_rows(view->masses, bodies->slots[SIDE_A]).at[2];
    const Wide b = gather_rows(view->masses, bodies->slots[SIDE_B]).at[2];
    const Wide least = wide_min(wide_select(bodies->a.mass > 0.0F, a, b),
                                wide_select(bodies->b.mass > 0.0F, b, a));
    return wide_select(least > 0.0F, 0.5F * least, wide_of(visible_length(&view->tuning)));
}

KERNEL float limit_alarm(const Tuning *tuning, JointKind kind) {
    return joint_turns(kind) ? tuning->alarms.limit_angle
                             : tuning->alarms.limit_share * tuning->margin;
}

// Turns a hinge or a ball back to its limits, about its anchor. One that is within them is left as
// it is, to the bit.
KERNEL void confine_joints(View *view, JointLanes *j, JointKind kind) {
    const MotionPair shifts = gather(view->shifts, &j->bodies);
    const Move a = move_by(shifts.a);
    const Move b = move_by(shifts.b);
    JointRows now;
    angle_rows(kind, (JointParts){.limits = true}, &j->frame, &a, &b, &now);
    Wide excess = WIDE_ZERO;
    for (uint32_t row = 0; takes_limits_on(kind, row); row++) {
        excess = wide_max(excess, wide_abs(limit_excess(j, row, now.free[row].error)));
    }
    const Mask acts = excess > 0.5F * limit_alarm(&view->tuning, kind);
    if (!mask_any(acts)) {
        return;
    }
    if (ANGLE_ROWS_TURN) {
        refresh_rows(j, kind, shifts);
    }
    MotionPair turned = shifts;
    for (uint32_t row = 0; takes_limits_on(kind, row); row++) {
        j->rows.free[row].error = now.free[row].error;
        project_limits(&turned, j, kind, row, &shifts);
    }
    scatter(view->shifts, &j->bodies,
            select_motions(acts, corrected_shifts(shifts, turned), shifts));
    atomic_store_explicit(&view->unsettled, true, memory_order_relaxed);
}

typedef struct JointGive {
    Wide work;    // Σ impulse · give
    Wide error;   // the greatest
    Wide sagitta; // the greatest distance of a row's chord from its arc
} JointGive;

KERNEL void add_give(JointGive *give, const JointLanes *j, FormedRow row, Wide impulse, Wide error,
                     float compliance) {
    const Wide size = wide_abs(impulse);
    const Wide sag = compliance * size * row_coupling(&j->bodies, row, row);
    give->work += size * wide_max(sag, wide_abs(error));
}

// C(0) = C − Ċ + C̈/2 over one step, and the sagitta is C̈/8.
KERNEL Wide row_sagitta(FormedRow of, Wide start_error, const MotionPair *shifts) {
    return 0.25F * wide_abs(row_rate(of, shifts) - (of.row->error - start_error));
}

KERNEL void measure_joints(View *view, uint32_t batch, JointLanes *j, JointKind kind,
                           Worker *worker) {
    const Tuning *tuning = &view->tuning;
    const MotionPair shifts = gather(view->shifts, &j->bodies);
    if (tuning->projected) {
        refresh_rows(j, kind, shifts);
    }
    JointGive give = {WIDE_ZERO, WIDE_ZERO, WIDE_ZERO};
    const uint32_t count = kind == JOINT_MOTOR ? 0 : rigid_row_count(kind);
    FOR_EACH_ROW (i, 0, count) {
        const FormedRow row = rigid_row(&j->rows, kind, i);
        const Wide impulse = j->impulse[FORCE_RIGID + i];
        const Wide sagitta = row_sagitta(row, j->start_error[i], &shifts);
        add_give(&give, j, row, impulse, rigid_error(j, kind, i), tuning->joint_sag);
        give.error = wide_max(give.error, wide_abs(rigid_error(j, kind, i)));
        give.sagitta = wide_max(give.sagitta, kind == JOINT_SLACK_PULLEY
                                                  ? wide_select(impulse > 0.0F, sagitta, WIDE_ZERO)
                                                  : sagitta);
    }
    const Wide deep = joint_core_depth(view, &j->bodies);
    Wide error = give.error;
    Wide lossless = wide_of(kind != JOINT_MOTOR ? 1.0F : 0.0F);
    FOR_EACH_FREE_ROW (j, kind, index) {
        const FormedRow row = free_row(&j->rows, kind, index);
        const Wide start_error = j->start_error[MOST_RIGID_ROWS + index];
        const WideFrame *frame = &j->frame;
        const Wide phase = (2 * (float)TRIG_PI / tuning->inverse_dt) * frame->spring_hz;
        if (has_spring_on(kind, j->parts, index)) {
            give.sagitta = wide_max(give.sagitta, wide_min(0.125F * phase * phase, wide_of(1)) *
                                                      wide_abs(row.row->error - start_error));
        }
        if (has_limits_on(kind, j->parts, index)) {
            const Wide excess = limit_excess(j, index, row.row->error);
            const Wide stop = j->peak_stop[index];
            add_give(&give, j, row, stop, excess, tuning->alarms.face_weight * tuning->contact_sag);
            give.sagitta = wide_max(
                give.sagitta,
                wide_select(stop > 0.0F, row_sagitta(row, start_error, &shifts), WIDE_ZERO));
            error =
                wide_select(wide_abs(excess) > limit_alarm(tuning, kind), wide_of(INFINITY), error);
        }
        lossless = wide_select((frame->motor_max > 0.0F) | (phase * frame->spring_damping > 0.0F),
                               WIDE_ZERO, lossless);
    }
    add_residuals(view, &j->bodies,
                  (Wide4){{[RESIDUAL_STRAIN] = tuning->substeps * give.work / deep,
                           [RESIDUAL_IDLE] = WIDE_ZERO,
                           [RESIDUAL_DRIFT] = (give.error + give.sagitta) / deep,
                           [RESIDUAL_LOSSLESS] = lossless}});
    const Mask noted = error > wide_min(tuning->alarms.joint_error * deep,
                                        wide_of(tuning->alarms.joint_gap * visible_length(tuning)));
    const uint32_t *items = batch_list(view, JOINTS, batch, BATCH_ITEMS);
    for (uint32_t lanes = own_lanes(noted, items); lanes; lanes &= lanes - 1) {
        SCENE_PUSH(view->scene, worker->noted_joints,
                   (NotedJoint){items[lowest_bit(lanes)], wide_lane(error, lowest_bit(lanes))});
    }
}

// Each half counts as a bare joint, with all of the gear's error.
static void measure_gear(const View *view, JointLanes halves[2]) {
    refresh_gear(view, halves);
    const Wide error = wide_abs(halves[0].rows.rigid[0].error + halves[1].rows.rigid[0].error);
    for (int i = 0; i < 2; i++) {
        add_residuals(view, &halves[i].bodies,
                      (Wide4){{[RESIDUAL_STRAIN] = WIDE_ZERO,
                               [RESIDUAL_IDLE] = WIDE_ZERO,
                               [RESIDUAL_DRIFT] = error / joint_core_depth(view, &halves[i].bodies),
                               [RESIDUAL_LOSSLESS] = wide_of(1)}});
    }
}
