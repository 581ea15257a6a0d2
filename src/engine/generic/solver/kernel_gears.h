// Gears. A gear has one row over four bodies, of which any two may be the same, so it is solved
// alone, as two batches that hold one half of the row each.
//
// With q₁ and q₂ its joints' coordinates,  C = q₁ + ratio·q₂ − length.  For halves J₁ and J₂,
// 1/m = J₁·M⁻¹·J₁ᵀ + J₂·M⁻¹·J₂ᵀ + 2·J₁·M⁻¹·J₂ᵀ,  where the last term is of the bodies that they
// share.
#pragma once

#include "solver/kernel_joints.h"

KERNEL FormedRow gear_row(const JointLanes *half) {
    return rigid_row(&half->rows, JOINT_GEAR, 0);
}

static void refresh_gear(const View *view, JointLanes halves[2]) {
    Wide inverse = WIDE_ZERO;
    for (int i = 0; i < 2; i++) {
        JointLanes *half = &halves[i];
        const MotionPair shifts = gather(view->shifts, &half->bodies);
        const Move a = move_by(shifts.a);
        const Move b = move_by(shifts.b);
        turn_moments(&half->bodies, &half->moments, a.turn, b.turn);
        half->rows.rigid[0] = gear_half_row(half->geared, &half->frame, a, b);
        inverse += row_coupling(&half->bodies, gear_row(half), gear_row(half));
    }
    const Wide own = inverse;
    const Row *first = &halves[0].rows.rigid[0];
    const Row *second = &halves[1].rows.rigid[0];
    for (Side i = SIDE_A; i <= SIDE_B; i++) {
        for (Side k = SIDE_A; k <= SIDE_B; k++) {
            if (halves[0].bodies.slots[i][0] == halves[1].bodies.slots[k][0]) {
                inverse +=
                    2.0F * inertia_product(i == SIDE_A ? halves[0].bodies.a : halves[0].bodies.b,
                                           i == SIDE_A ? first->a : first->b,
                                           k == SIDE_A ? second->a : second->b);
            }
        }
    }
    halves[0].block.mass[0] = wide_inverse(inverse, DEPENDENT_ROW * own);
}

// Each half is gathered afresh, so that a body in both gets both pushes.
KERNEL void push_gear(PackedTwist *motions, bool of_shifts, const JointLanes halves[2],
                      Wide impulse) {
    for (int i = 0; i < 2; i++) {
        const MotionPair before = gather(motions, &halves[i].bodies);
        MotionPair pair = before;
        Push push = {.v = &pair, .bodies = &halves[i].bodies};
        push_row(&push, gear_row(&halves[i]), impulse);
        end_push(&push);
        scatter(motions, &halves[i].bodies, of_shifts ? corrected_shifts(before, pair) : pair);
    }
}

static void pass_gear(const View *view, Pass pass, JointLanes halves[2]) {
    if (pass != PASS_SOLVE) {
        refresh_gear(view, halves);
    }
    const Wide mass = halves[0].block.mass[0];
    const Wide error = halves[0].rows.rigid[0].error + halves[1].rows.rigid[0].error;
    Wide *impulse = &halves[0].impulse[FORCE_RIGID];
    if (pass == PASS_WARM) {
        push_gear(view->velocities, false, halves, *impulse);
    } else if (pass == PASS_PROJECT) {
        push_gear(view->shifts, true, halves, -mass * trusted(error));
    } else {
        const Softness softness = pass == PASS_RELAX ? (Softness){0, 1, 0} : view->tuning.joint;
        Wide rate = softness.bias_rate * trusted(error);
        for (int i = 0; i < 2; i++) {
            const MotionPair v = gather(view->velocities, &halves[i].bodies);
            rate += row_rate(gear_row(&halves[i]), &v);
        }
        const Wide change = -softness.mass_scale * mass * rate - softness.impulse_scale * *impulse;
        *impulse += change;
        push_gear(view->velocities, false, halves, change);
        if (pass == PASS_RELAX || !view->tuning.soft) {
            halves[0].reaction =
                add_reaction(reaction_so_far(&halves[0], pass == PASS_RELAX),
                             &halves[1].rows.rigid[0], joint_turns(halves[1].geared), *impulse);
        }
    }
}
