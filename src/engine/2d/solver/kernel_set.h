// The whole set of kernels. Define LANES and KERNEL_SET, the name to give it, and include this.
#pragma once

#include "solver/kernel_gears.h"
#include "solver/kernel_guarded_contacts.h"
#include "solver/kernel_guarded_joints.h"
#include "solver/kernel_surfaces.h"

__attribute__((noinline)) static void run_plain_contacts(View *view, Pass pass, uint32_t begin,
                                                         uint32_t end, Worker *worker) {
    ContactLanes *lanes = view->lanes[CONTACTS];
    const Tuning tuning = view->tuning; // a copy, which no store to a body can be taken to change
    for (uint32_t batch = begin; batch < end; batch++) {
        ContactLanes *c = &lanes[batch];
        if (pass == PASS_RELAX) {
            relax_contacts(view, &tuning, c, false);
        } else if (pass == PASS_SOLVE && tuning.soft) {
            solve_soft_contacts(view, &tuning, c, false);
        } else if (pass == PASS_SOLVE) {
            solve_whole_step_contacts(view, &tuning, c, false);
        } else if (pass == PASS_CUSHION) {
            cushion_contacts(view, &tuning, c);
        } else if (pass == PASS_WARM) {
            warm_contacts(view, c);
        } else if (pass == PASS_PROJECT) {
            project_contacts(view, batch, c);
        } else if (pass == PASS_UNBURY) {
            if (c->has_buried) {
                unbury_contacts(view, &tuning, c);
            }
        } else if (pass == PASS_MEASURE) {
            if (c->measured) {
                measure_contacts(view, c);
            }
        } else if (pass == PASS_BOUNCE) {
            if (c->bouncy) {
                bounce_contacts(view, &tuning, c);
            }
        } else if (pass == PASS_PREPARE) {
            prefetch_contacts(view, batch + 2 < end ? batch + 2 : batch);
            prepare_contacts(view, batch, c);
            if (tuning.guarded) {
                prepare_guarded_contacts(view, batch, c);
            }
        } else {
            prefetch_contacts(view, batch + 2 < end ? batch + 2 : batch);
            store_contacts(view, batch, c, worker);
            if (tuning.guarded) {
                store_guarded_contacts(view, batch, c);
            }
        }
    }
}

// A scene with no conveyor or rolling resistance does not even ask its batches about them.
static void run_contacts(View *view, Pass pass, uint32_t begin, uint32_t end, Worker *worker) {
    ContactLanes *lanes = view->lanes[CONTACTS];
    for (uint32_t batch = begin; batch < end && view->tuning.surfaces; batch++) {
        if (pass == PASS_PREPARE) {
            prepare_surfaces(view, batch, &lanes[batch]);
        } else if (lanes[batch].belted || lanes[batch].rolling) {
            run_plain_contacts(view, pass, begin, batch, worker);
            begin = batch + pass_surfaces(view, pass, batch, &lanes[batch]);
        }
    }
    run_plain_contacts(view, pass, begin, end, worker);
}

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

const Kernels KERNEL_SET = {
    LANES,
    {[JOINTS] = sizeof(JointLanes), [CONTACTS] = sizeof(ContactLanes)},
    {[JOINTS] = run_joints, [CONTACTS] = run_contacts},
};
