// The whole set of kernels. Define LANES and KERNEL_SET, the name to give it, and include this.
#pragma once

#include "soft/kernel_links.h"
#include "solver/kernel_guarded_contacts.h"
#include "solver/kernel_run_joints.h"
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
        } else if (pass == PASS_LIFT) {
            lift_contacts(view, &tuning, c);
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
            weigh_contacts(c);
        } else {
            prefetch_contacts(view, batch + 2 < end ? batch + 2 : batch);
            store_contacts(view, batch, c, worker);
            if (tuning.guarded) {
                store_guarded_contacts(view, batch, c);
            }
        }
    }
}

// In a pile that churns, most passes are these.
__attribute__((noinline)) static void run_cushions(View *view, uint32_t begin, uint32_t end) {
    ContactLanes *lanes = view->lanes[CONTACTS];
    PackedTwist *velocities = view->velocities;
    const Tuning tuning = view->tuning;
    const uint32_t done = view->passes_done;
    bool changed = false;
    for (uint32_t batch = begin; batch < end; batch++) {
        changed |= cushion_contacts(velocities, &tuning, &lanes[batch], done);
    }
    if (changed) {
        atomic_store_explicit(&view->unsettled, true, memory_order_relaxed);
    }
}

// Comes before a batch's plain pass. Returns true if it has done that too.
KERNEL bool pass_surfaces(const View *view, Pass pass, uint32_t batch, ContactLanes *c) {
    const Tuning *tuning = &view->tuning;
    const bool solving = pass == PASS_SOLVE || pass == PASS_RELAX;
    if (c->rolling && pass == PASS_WARM) {
        push_rolling(view, c, gather(view->velocities, &c->bodies), c->surface.rolling_impulse);
    } else if (c->rolling && pass == PASS_STORE) {
        store_rolling(view, batch, c);
    } else if (c->rolling && solving) {
        solve_rolling(view, c);
    }
    if (!c->belted || !solving) {
        return false;
    }
    if (pass == PASS_RELAX) {
        relax_contacts(view, tuning, c, true);
    } else if (tuning->soft) {
        solve_soft_contacts(view, tuning, c, true);
    } else {
        solve_whole_step_contacts(view, tuning, c, true);
    }
    return true;
}

// A scene with no conveyor or rolling resistance does not even ask its batches about them.
static void run_contacts(View *view, Pass pass, uint32_t begin, uint32_t end, Worker *worker) {
    if (pass == PASS_CUSHION) {
        run_cushions(view, begin, end);
        return;
    }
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

const Kernels KERNEL_SET = {
    LANES,
    {[JOINTS] = sizeof(JointLanes), [CONTACTS] = sizeof(ContactLanes)},
    {[JOINTS] = run_joints, [CONTACTS] = run_contacts},
    relax_links,
};
