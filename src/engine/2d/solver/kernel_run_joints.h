// The passes over joints.
#pragma once

#include "solver/kernel_gears.h"
#include "solver/kernel_guarded_joints.h"

KERNEL void pass_joints(View *view, Pass pass, uint32_t batch, JointKind kind, Worker *worker) {
    JointLanes *j = (JointLanes *)view->lanes[JOINTS] + batch;
    if (pass == PASS_PREPARE) {
        prepare_joints(view, j, kind);
    } else if (pass == PASS_WARM) {
        warm_joints(view, j, kind);
    } else if (pass == PASS_SOLVE) {
        solve_joints(view, j, kind, false);
    } else if (pass == PASS_RELAX) {
        solve_joints(view, j, kind, true);
    } else if (pass == PASS_PROJECT) {
        project_joints(view, j, kind);
    } else if (pass == PASS_CONFINE && kind == JOINT_REVOLUTE && j->has_limits) {
        confine_hinges(view, j);
    } else if (pass == PASS_MEASURE) {
        measure_joints(view, batch, j, kind, worker);
    }
}

// Kept out of line, so that the common hinge has code of its own and the rest share one copy.
__attribute__((noinline)) static void pass_other_joints(View *view, Pass pass, uint32_t batch,
                                                        JointKind kind, Worker *worker) {
    pass_joints(view, pass, batch, kind, worker);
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
        }
        if (kind == JOINT_REVOLUTE) {
            pass_joints(view, pass, batch, JOINT_REVOLUTE, worker);
        } else if (kind != JOINT_GEAR) {
            pass_other_joints(view, pass, batch, kind, worker);
        } else if (pass == PASS_MEASURE) {
            measure_gear(view, &lanes[batch]);
        } else if (pass != PASS_PREPARE && pass != PASS_CONFINE && pass != PASS_STORE) {
            pass_gear(view, pass, &lanes[batch]);
        }
    }
}
