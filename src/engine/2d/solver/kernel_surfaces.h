// Conveyors and rolling resistance. Batches mix contacts that have them with contacts that do not,
// and those are left as they would be without, to the bit.
//
// With t the tangent and s the sum of the two surface speeds, friction holds  t·(vB − vA) + s  at
// 0. Rolling is one more row of friction,  Ċ = r·(ωB − ωA)  with  |λ| ≤ c·λₙ,  where r is the
// ball's radius, c the coefficient and λₙ the normal impulse. So its torque is at most c·r·N.
#pragma once

#include "solver/kernel_contact_lanes.h"

KERNEL void prepare_surfaces(const View *view, uint32_t batch, ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const Wide4 surface = load_record_row(&records, CONTACT_ROW(surface));
    prepare_bodies(view, CONTACTS, batch, &c->bodies);
    c->surface.belt_rate = WIDE_ZERO - surface.at[0];
    c->surface.rolling_resistance = surface.at[1];
    c->surface.rolling_radius = surface.at[2];
    c->surface.rolling_impulse = (view->tuning.warm_start * view->tuning.h) * surface.at[3];
    const Arms arms = {c->surface.rolling_radius, c->surface.rolling_radius};
    c->surface.rolling_mass = wide_inverse(turning_coupling(&c->bodies, arms, arms), WIDE_ZERO);
    c->belted = mask_bits(c->surface.belt_rate != 0.0F) != 0;
    c->rolling = mask_bits(c->surface.rolling_radius > 0.0F) != 0;
}

KERNEL void push_rolling(const View *view, const ContactLanes *c, MotionPair v, Wide impulse) {
    MotionPair pushed = v;
    pushed.a.angle -= c->bodies.a.moment * (c->surface.rolling_radius * impulse);
    pushed.b.angle += c->bodies.b.moment * (c->surface.rolling_radius * impulse);
    scatter(view->velocities, &c->bodies,
            select_motions(c->surface.rolling_radius > 0.0F, pushed, v));
}

KERNEL void solve_rolling(const View *view, ContactLanes *c) {
    const MotionPair v = gather(view->velocities, &c->bodies);
    const Wide most = c->surface.rolling_resistance * normal_impulse(c);
    const Wide rate = c->surface.rolling_radius * (v.b.angle - v.a.angle);
    const Wide impulse =
        wide_clamp(c->surface.rolling_impulse - c->surface.rolling_mass * rate, -most, most);
    push_rolling(view, c, v, impulse - c->surface.rolling_impulse);
    c->surface.rolling_impulse = wide_select(c->surface.rolling_radius > 0.0F, impulse, WIDE_ZERO);
}

KERNEL void store_rolling(const View *view, uint32_t batch, const ContactLanes *c) {
    const Records records = contact_records(view, batch);
    Wide4 surface = load_record_row(&records, CONTACT_ROW(surface));
    surface.at[3] = view->tuning.inverse_h * c->surface.rolling_impulse;
    store_record_row(&records, CONTACT_ROW(surface), surface);
}
