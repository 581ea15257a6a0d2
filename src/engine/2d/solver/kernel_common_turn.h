// Contacts between bodies that turn as one, for `guarded`.
#pragma once

#include "solver/kernel_contact_lanes.h"

// The one of least size if all have the same sign, and otherwise zero.
KERNEL Wide wide_minmod(Wide a, Wide b) {
    return wide_max(wide_min(a, b), wide_min(wide_max(a, b), WIDE_ZERO));
}

KERNEL void turn_normal(ContactLanes *c) {
    const Mask turns = c->half_turn != 0.0F;
    const WideVec turned = wvec_rotate(small_cos_sin(c->half_turn), c->frame.normal);
    c->frame.normal = (WideVec){wide_select(turns, turned.x, c->frame.normal.x),
                                wide_select(turns, turned.y, c->frame.normal.y)};
}

// Bodies that turn as one keep their arms, and their normal turns with them. Solving along the
// normal of mid-step keeps a rider from creeping outwards.
KERNEL void follow_common_turn(ContactLanes *c, const MotionPair *v, float inverse_dt) {
    const WideVec between = {c->frame.tangent_arms.a - c->frame.tangent_arms.b,
                             c->frame.arms[0].b - c->frame.arms[0].a};
    const WideVec drift = {v->b.x - v->a.x, v->b.y - v->a.y};
    const Wide orbit = (between.x * wvec_cross(c->frame.normal, drift) -
                        between.y * wvec_dot(c->frame.normal, drift)) /
                       (wvec_dot(between, between) + 1e-30F);
    const Wide spin = wide_minmod(wide_minmod(v->a.angle, v->b.angle), orbit);
    const Wide half_turn =
        wide_clamp(spin * (0.5F / inverse_dt), wide_of(-MOST_HALF_TURN), wide_of(MOST_HALF_TURN));
    const Mask turns = wide_abs(half_turn) > LEAST_HALF_TURN;
    c->half_turn = wide_select(turns, half_turn, WIDE_ZERO);
    c->turning = mask_bits(turns) != 0;
    if (c->turning) {
        turn_normal(c);
    }
}

KERNEL void store_common_turn(const Records *records, ContactLanes *c) {
    turn_normal(c);
    store_record_row(records, CONTACT_ROW(normal),
                     (Wide4){{c->frame.normal.x, c->frame.normal.y, c->friction, c->restitution}});
}
