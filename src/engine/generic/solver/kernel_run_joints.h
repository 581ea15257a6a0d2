// A pass over batches of joints.
#pragma once

#include "solver/kernel_guarded_joints.h"

KERNEL void pass_joints(View *view, Pass pass, uint32_t batch, JointKind kind, Worker *worker) {
    JointLanes *j = (JointLanes *)view->lanes[JOINTS] + batch;
    if (pass == PASS_PREPARE) {
        prepare_joints(view, j, kind);
    } else if (pass == PASS_WARM) {
        warm_joints(view, j, kind);
    } else if (pass == PASS_SOLVE && DIMENSIONS == 2) { // short enough to have its own copy
        solve_joints(view, j, kind, false);
    } else if (pass == PASS_SOLVE || pass == PASS_RELAX) {
        solve_joints(view, j, kind, pass == PASS_RELAX);
    } else if (pass == PASS_PROJECT) {
        project_joints(view, j, kind);
    } else if (pass == PASS_CONFINE && is_common_kind(kind) && j->parts.limits) {
        confine_joints(view, j, kind);
    } else if (pass == PASS_MEASURE) {
        measure_joints(view, batch, j, kind, worker);
    }
}

// Kept out of line, so that the common kinds have code of their own and the rest share one copy.
OUT_OF_LINE void pass_balls(View *view, Pass pass, uint32_t batch, Worker *worker) {
    pass_joints(view, pass, batch, JOINT_SPHERICAL, worker);
}

OUT_OF_LINE void pass_other_joints(View *view, Pass pass, uint32_t batch, JointKind kind,
                                   Worker *worker) {
    if (!is_common_kind(kind)) {
        pass_joints(view, pass, batch, kind, worker);
    }
}

static void run_joints(View *view, Pass pass, uint32_t begin, uint32_t end, Worker *worker) {
    JointLanes *lanes = view->lanes[JOINTS];
    for (uint32_t batch = begin; batch < end; batch++) {
        if (pass == PASS_PREPARE) {
            load_joints(view, batch, &lanes[batch]);
        }
        const JointKind kind = lanes[batch].kind;
        if (kind == JOINT_GEAR &&
            (*batch_list(view, JOINTS, batch, BATCH_ITEMS) & GEAR_SECOND_HALF)) {
            continue;
        }
        if (pass == PASS_STORE) {
            store_forces(view, batch, &lanes[batch]);
        } else if (kind == JOINT_REVOLUTE) {
            pass_joints(view, pass, batch, JOINT_REVOLUTE, worker);
        } else if (is_common_kind(kind)) {
            pass_balls(view, pass, batch, worker);
        } else if (kind != JOINT_GEAR) {
            pass_other_joints(view, pass, batch, kind, worker);
        } else if (pass == PASS_MEASURE) {
            measure_gear(view, &lanes[batch]);
        } else if (pass != PASS_PREPARE && pass != PASS_CONFINE) {
            pass_gear(view, pass, &lanes[batch]);
        }
    }
}
