// Contacts between bodies that turn as one, for `guarded`.
#pragma once

#include "solver/kernel_contact_rows.h"

// How much of `whole` is in `part`, from 0 to 1. All of it, if its square is far below `least`.
KERNEL Wide share_of(WideVec part, WideVec whole, Wide least) {
    return wide_clamp((wvec_dot(part, whole) + least) / (wvec_dot(whole, whole) + least), WIDE_ZERO,
                      wide_of(1));
}

KERNEL Mask has_common_turn(const ContactLanes *c) {
    return wvec_dot(c->half_turn, c->half_turn) > LEAST_HALF_TURN * LEAST_HALF_TURN;
}

KERNEL void turn_vectors(WideVec *const vectors[], int count, Mask turns, WideSpin turn) {
    const WideRot rotation = wide_rotation(turn);
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        *vectors[i] = wvec_select(turns, wvec_rotate(rotation, *vectors[i]), *vectors[i]);
    }
}

// The contact's frame turns with them. Solving in the frame of mid-step keeps a rider from creeping
// outwards. Their common spin is the slower one's, as far as the other shares it and their centres
// go round each other at that rate.
KERNEL void follow_common_turn(ContactLanes *c, const MotionPair *v, float inverse_dt) {
    ContactFrame *f = &c->frame;
    const Wide square_a = wvec_dot(v->a.angular, v->a.angular);
    const Wide square_b = wvec_dot(v->b.angular, v->b.angular);
    const Wide square = wide_min(square_a, square_b);
    const WideSpin slower = wvec_select(square_a < square_b, v->a.angular, v->b.angular);
    const WideSpin faster = wvec_select(square_a < square_b, v->b.angular, v->a.angular);
    const WideVec between = wvec_sub(f->arm_a, f->arm_b);
    const Wide on_axis = 1e-4F * square * wvec_dot(between, between) + 1e-30F;
    const Wide share = wide_min(
        share_of(faster, slower, wide_of(1e-30F)),
        share_of(wvec_sub(v->b.linear, v->a.linear), wvec_cross(slower, between), on_axis));
    const Wide most = MOST_HALF_TURN / wide_sqrt(square + 1e-30F);
    c->half_turn = wvec_scale(wide_min(share * (0.5F / inverse_dt), most), slower);
    c->turning = mask_any(has_common_turn(c));
    if (c->turning) {
        WideVec *const vectors[] = {&f->normal, &f->tangent[0], &f->tangent[1], &f->arm_a,
                                    &f->arm_b};
        turn_vectors(vectors, COUNT_OF(vectors), has_common_turn(c), c->half_turn);
    }
}

KERNEL void store_common_turn(const Records *records, const ContactLanes *c) {
    GeometryRows geometry = {.fields = load_geometry(records)};
    ContactGeometry *g = &geometry.fields;
    WideVec *const vectors[] = {&g->normal,    &g->arm[SIDE_A], &g->arm[SIDE_B],
                                &g->spread[0], &g->spread[1],   &g->spread[2]};
    turn_vectors(vectors, COUNT_OF(vectors), has_common_turn(c),
                 wvec_add(c->half_turn, c->half_turn));
#pragma GCC unroll 8
    for (int row = 0; row < GEOMETRY_ROWS; row++) {
        store_record_row(records, row, geometry.rows[row]);
    }
}
