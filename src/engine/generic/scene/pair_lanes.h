// Four pairs at a time, for the passes that visit every pair and act on few.
#pragma once

#define LANES 4
#include "math/wide.h"
#include "scene/scene.h"

#include <stddef.h>

typedef struct PairLanes {
    Mask live;     // the lane has a pair, and it has not ended
    Mask touching; // it has a contact
    Wide slack, deep;
    Wide axis[DIMENSIONS];    // times AXIS_SCALE
    Wide closing[DIMENSIONS]; // A's shift less B's
    Wide swing;               // of both
} PairLanes;

// The pairs from `first` on, short of `end`.
KERNEL PairLanes load_pairs(const Scene *scene, uint32_t first, uint32_t end) {
    Quad tails[LANES];
    Quad motions[LANES];
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const Pair *pair = &scene->pairs.at[first + lane < end ? first + lane : first];
        __builtin_memcpy(&tails[lane], (const char *)pair + offsetof(Pair, contact), sizeof(Quad));
        motions[lane] =
            packed_closing(scene->shifts.at[pair->body[0]], scene->shifts.at[pair->body[1]]);
    }
    const Wide4 tail = transposed(tails[0], tails[1], tails[2], tails[3]);
    const Wide4 motion = transposed(motions[0], motions[1], motions[2], motions[3]);
    const Mask contact = (Mask)tail.at[0];
    PairLanes pairs = {
        .live = (contact != (int32_t)PAIR_ENDED) & ((Mask){0, 1, 2, 3} < (int32_t)(end - first)),
        .touching = contact != (int32_t)NONE,
        .slack = tail.at[1],
        .deep = tail.at[2],
        .swing = motion.at[SWING],
    };
    FOR_EACH_AXIS (axis) {
        const Mask part = (((Mask)tail.at[3] >> 8 * axis & 0xff) ^ 0x80) - 0x80;
        pairs.axis[axis] = __builtin_convertvector(part, Wide);
        pairs.closing[axis] = motion.at[axis];
    }
    return pairs;
}

// The most by which a pair's shifts can lessen its separation. Sliding across the pair's axis
// counts only for the share `sliding`, which must at least cover the axis's rounding.
KERNEL Wide pair_approach(const PairLanes *pairs, Wide sliding) {
    Wide along = pairs->closing[0] * pairs->axis[0];
    Wide across = wide_abs(pairs->closing[0]);
    Mask no_axis = pairs->axis[0] == 0;
#pragma GCC unroll 2
    for (int axis = 1; axis < DIMENSIONS; axis++) {
        along += pairs->closing[axis] * pairs->axis[axis];
        across += wide_abs(pairs->closing[axis]);
        no_axis &= pairs->axis[axis] == 0;
    }
    return wide_max(along * (1 / AXIS_SCALE), WIDE_ZERO) +
           wide_select(no_axis, wide_of(1), sliding) * across + pairs->swing;
}
