// How a batch of constraints reaches its bodies.
#pragma once

#include "solver/kernel_slots.h"
#include "solver/kernels.h"

typedef struct BodyLanes {
    uint32_t slots[2][LANES];
    WideMass a, b;
} BodyLanes;

typedef struct MotionPair {
    Motion a, b;
} MotionPair;

KERNEL Records side_records(const PackedTwist *base, const BodyLanes *bodies, Side side) {
    return slot_records(base, sizeof *base, bodies->slots[side]);
}

KERNEL MotionPair gather(const PackedTwist *base, const BodyLanes *bodies) {
    return (MotionPair){load_motion(side_records(base, bodies, SIDE_A)),
                        load_motion(side_records(base, bodies, SIDE_B))};
}

KERNEL void scatter(PackedTwist *base, const BodyLanes *bodies, MotionPair motions) {
    store_motion(side_records(base, bodies, SIDE_A), motions.a);
    store_motion(side_records(base, bodies, SIDE_B), motions.b);
}

KERNEL MotionPair select_motions(Mask mask, MotionPair yes, MotionPair no) {
    return (MotionPair){select_motion(mask, yes.a, no.a), select_motion(mask, yes.b, no.b)};
}

KERNEL const uint32_t *batch_list(const View *view, ConstraintKind kind, uint32_t batch,
                                  BatchList list) {
    return view->batches[kind] + ((size_t)batch * BATCH_LISTS + list) * LANES;
}

KERNEL void prepare_bodies(const View *view, ConstraintKind kind, uint32_t batch,
                           BodyLanes *bodies) {
    __builtin_memcpy(bodies->slots, batch_list(view, kind, batch, BATCH_SLOTS_A),
                     sizeof bodies->slots);
    bodies->a = load_mass(slot_records(view->masses, sizeof(SlotMass), bodies->slots[SIDE_A]));
    bodies->b = load_mass(slot_records(view->masses, sizeof(SlotMass), bodies->slots[SIDE_B]));
}

// Adds to the residuals of each lane's first dynamic body.
KERNEL void add_residuals(const View *view, const BodyLanes *bodies, Wide4 residuals) {
    const uint32_t on_a = mask_bits(bodies->a.mass > 0.0F);
    uint32_t offsets[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        offsets[lane] = bodies->slots[~on_a >> lane & 1U][lane];
    }
    const Records records = slot_records(view->residuals, sizeof(Quad), offsets);
    Wide4 sums = load_record_row(&records, 0);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        sums.at[i] += residuals.at[i];
    }
    store_record_row(&records, 0, sums);
}

// The lanes of `mask` that do not merely repeat the first.
KERNEL uint32_t own_lanes(Mask mask, const uint32_t items[LANES]) {
    uint32_t bits = mask_bits(mask);
    for (uint32_t lane = 1; lane < LANES && bits > 1; lane++) {
        bits &= ~((uint32_t)(items[lane] == items[0]) << lane);
    }
    return bits;
}

// The shared update, for a constraint that only pushes. `gap` is its C and `rate` its Ċ. Across
// an open gap it is rigid and lets the gap close and no more; in overlap it asks for `push`.
KERNEL Wide one_sided_impulse(Wide impulse, Wide mass, Wide gap, Wide rate, Wide push,
                              Softness softness, float inverse_h) {
    const Mask open = gap > 0.0F;
    const Wide scaled_mass = wide_select(open, mass, softness.mass_scale * mass);
    const Wide kept = wide_select(open, impulse, (1 - softness.impulse_scale) * impulse);
    const Wide bias = wide_select(open, gap * inverse_h, push);
    return wide_max((kept - scaled_mass * bias) - scaled_mass * rate, WIDE_ZERO);
}
