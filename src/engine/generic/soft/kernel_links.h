// The links of a soft body, a batch at a time. See links.h.
#pragma once

#include "math/wide.h"
#include "soft/links.h"

typedef struct LinkLanes {
    uint32_t end[2][LANES];
    Wide field[LINK_FIELDS];
} LinkLanes;

KERNEL void heal_batch(const LinkPass *pass, Wide *field, Wide length) {
    const float room = pass->most_give;
    const Wide recovery = field[LINK_RECOVERY];
    field[LINK_LONGEST] -=
        wide_max(wide_min(recovery, field[LINK_LONGEST] + room - length), WIDE_ZERO);
    field[LINK_SHORTEST] +=
        wide_max(wide_min(-recovery, length + room - field[LINK_SHORTEST]), WIDE_ZERO);
}

KERNEL void relax_batch(const LinkPass *pass, LinkLanes *links, bool damped, bool healing) {
    Quad *rows[2][LANES];
    Wide4 ends[2];
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) {
            rows[side][lane] = (Quad *)((char *)pass->places + links->end[side][lane]);
        }
        ends[side] = wide_load((const Quad *const *)rows[side]);
    }
    Wide *field = links->field;
    Wide span[DIMENSIONS];
    FOR_EACH_AXIS (axis) {
        span[axis] = field[LINK_SPAN + axis] + (ends[1].at[axis] - ends[0].at[axis]);
    }
    const Wide length = wide_sqrt(wvec_dot(wvec_of_parts(span), wvec_of_parts(span)));
    if (healing) {
        heal_batch(pass, field, length);
    }
    const Wide stretch = length - wide_clamp(length, field[LINK_SHORTEST], field[LINK_LONGEST]);
    Wide pull = pass->response.stiffness * stretch;
    if (damped) {
        pull += pass->response.damping * (stretch - field[LINK_LAST]);
        field[LINK_LAST] = stretch - pull;
    }
    const Wide share = pull / wide_max(length, wide_of(1e-12F));
    const Wide first = share * field[LINK_SHARE];
    FOR_EACH_AXIS (axis) {
        ends[0].at[axis] += first * span[axis];
        ends[1].at[axis] -= (share - first) * span[axis];
    }
    for (int lane = DIMENSIONS; lane < 4; lane++) {
        ends[0].at[lane] = ends[1].at[lane] = WIDE_ZERO;
    }
    wide_store(rows[0], ends[0]);
    wide_store(rows[1], ends[1]);
}

static void relax_links(const LinkPass *given) {
    const LinkPass pass = *given; // a copy, which no store to a particle can be taken to change
    LinkLanes *batches = pass.batches;
    const bool damped = pass.response.damping > 0;
    for (uint32_t i = 0; i < pass.count; i++) {
        if (damped || pass.healing) {
            relax_batch(&pass, &batches[i], damped, pass.healing);
        } else {
            relax_batch(&pass, &batches[i], false, false);
        }
    }
}
