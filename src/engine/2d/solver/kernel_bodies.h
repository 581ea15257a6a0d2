// How a batch of constraints reaches its bodies.
#pragma once

#include "math/wide.h"
#include "solver/kernels.h"

typedef struct Inertia {
    Wide mass, moment; // both inverse
} Inertia;

typedef struct BodyLanes {
    uint32_t slots[2][LANES];
    Inertia a, b;
} BodyLanes;

typedef struct MotionPair {
    Motion a, b;
} MotionPair;

KERNEL Wide4 gather_rows(const Quad *base, const uint32_t offsets[LANES]) {
    const Quad *rows[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = (const Quad *)((const char *)base + offsets[lane]);
    }
    return wide_load(rows);
}

KERNEL void scatter_motion(Quad *base, const uint32_t offsets[LANES], Motion motion) {
    Quad *rows[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = (Quad *)((char *)base + offsets[lane]);
    }
    wide_store(rows, (Wide4){{motion.x, motion.y, motion.angle, WIDE_ZERO}});
}

KERNEL MotionPair gather(const Quad *base, const BodyLanes *bodies) {
    const Wide4 a = gather_rows(base, bodies->slots[SIDE_A]);
    const Wide4 b = gather_rows(base, bodies->slots[SIDE_B]);
    return (MotionPair){{a.at[0], a.at[1], a.at[2]}, {b.at[0], b.at[1], b.at[2]}};
}

KERNEL void scatter(Quad *base, const BodyLanes *bodies, MotionPair motions) {
    scatter_motion(base, bodies->slots[SIDE_A], motions.a);
    scatter_motion(base, bodies->slots[SIDE_B], motions.b);
}

KERNEL Motion select_motion(Mask mask, Motion yes, Motion no) {
    return (Motion){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                    wide_select(mask, yes.angle, no.angle)};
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
    const Wide4 a = gather_rows(view->masses, bodies->slots[SIDE_A]);
    const Wide4 b = gather_rows(view->masses, bodies->slots[SIDE_B]);
    bodies->a = (Inertia){a.at[0], a.at[1]};
    bodies->b = (Inertia){b.at[0], b.at[1]};
}

// Adds to the residuals of each lane's first dynamic body.
KERNEL void add_residuals(const View *view, const BodyLanes *bodies, Wide4 residuals) {
    const uint32_t on_a = mask_bits(bodies->a.mass > 0.0F);
    uint32_t offsets[LANES];
    Quad *rows[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        offsets[lane] = bodies->slots[~on_a >> lane & 1U][lane];
        rows[lane] = (Quad *)((char *)view->residuals + offsets[lane]);
    }
    Wide4 sums = gather_rows(view->residuals, offsets);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        sums.at[i] += residuals.at[i];
    }
    wide_store(rows, sums);
}

KERNEL Wide wide_count(Mask mask) {
    return wide_select(mask, wide_of(1), WIDE_ZERO);
}

// The records of a batch's items, each taken as rows of four floats.
typedef struct Records {
    Quad *first_row[LANES];
} Records;

KERNEL Wide4 load_record_row(const Records *records, int row) {
    const Quad *rows[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = records->first_row[lane] + row;
    }
    return wide_load(rows);
}

KERNEL void store_record_row(const Records *records, int row, Wide4 fields) {
    Quad *rows[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = records->first_row[lane] + row;
    }
    wide_store(rows, fields);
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
