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
    WideVec axis;    // times AXIS_SCALE
    WideVec closing; // A's shift less B's
    Wide swing;      // of both
} PairLanes;

// The pairs from `first` on, short of `end`.
KERNEL PairLanes load_pairs(const Scene *scene, uint32_t first, uint32_t end) {
    Quad tails[LANES];
    Quad motions[LANES];
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const Pair *pair = &scene->pairs.at[first + lane < end ? first + lane : first];
        __builtin_memcpy(&tails[lane], (const char *)pair + offsetof(Pair, contact), sizeof(Quad));
        motions[lane] = scene->shifts.at[pair->body[0]] +
                        (Quad){-1, -1, 0, 1} * scene->shifts.at[pair->body[1]];
    }
    const Wide4 tail = transposed(tails[0], tails[1], tails[2], tails[3]);
    const Wide4 motion = transposed(motions[0], motions[1], motions[2], motions[3]);
    const Mask contact = (Mask)tail.at[0];
    const Mask bytes = (Mask)tail.at[3];
    const Mask axis_x = ((bytes & 0xff) ^ 0x80) - 0x80;
    const Mask axis_y = ((bytes >> 8 & 0xff) ^ 0x80) - 0x80;
    return (PairLanes){
        .live = (contact != (int32_t)PAIR_ENDED) & ((Mask){0, 1, 2, 3} < (int32_t)(end - first)),
        .touching = contact != (int32_t)NONE,
        .slack = tail.at[1],
        .deep = tail.at[2],
        .axis = {__builtin_convertvector(axis_x, Wide), __builtin_convertvector(axis_y, Wide)},
        .closing = {motion.at[LINEAR_X], motion.at[LINEAR_Y]},
        .swing = motion.at[SWING],
    };
}

// The most by which a pair's shifts can lessen its separation. Sliding across the pair's axis
// counts only for the share `sliding`, which must at least cover the axis's rounding.
KERNEL Wide pair_approach(const PairLanes *pairs, Wide sliding) {
    const Wide along = wvec_dot(pairs->closing, pairs->axis) * (1 / AXIS_SCALE);
    const Mask no_axis = (pairs->axis.x == 0) & (pairs->axis.y == 0);
    const Wide across = wide_abs(pairs->closing.x) + wide_abs(pairs->closing.y);
    return wide_max(along, WIDE_ZERO) + wide_select(no_axis, wide_of(1), sliding) * across +
           pairs->swing;
}
