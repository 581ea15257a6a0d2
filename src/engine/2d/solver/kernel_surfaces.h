// Conveyors and rolling resistance. Batches mix contacts that have them with contacts that do not,
// and those are left as they would be without, to the bit.
//
// With t the tangent and s the sum of the two surface speeds, friction holds  t·(vB − vA) + s  at
// 0. Rolling is one more row of friction,  Ċ = r·(ωB − ωA)  with  |λ| ≤ c·λₙ,  where r is the
// ball's radius, c the coefficient and λₙ the normal impulse. So its torque is at most c·r·N.
#pragma once

#include "solver/kernel_contacts.h"

enum {
    ROW_SURFACE = offsetof(Contact, surface) / sizeof(Quad),
};

KERNEL void prepare_surfaces(const View *view, uint32_t batch, ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const Wide4 surface = load_record_row(&records, ROW_SURFACE);
    prepare_bodies(view, CONTACTS, batch, &c->bodies);
    c->belt_rate = WIDE_ZERO - surface.at[0];
    c->rolling_resistance = surface.at[1];
    c->rolling_radius = surface.at[2];
    c->rolling_impulse = (view->tuning.warm_start * view->tuning.h) * surface.at[3];
    const Arms arms = {c->rolling_radius, c->rolling_radius};
    c->rolling_mass = wide_inverse(turning_coupling(&c->bodies, arms, arms), WIDE_ZERO);
    c->belted = mask_bits(c->belt_rate != 0.0F) != 0;
    c->rolling = mask_bits(c->rolling_radius > 0.0F) != 0;
}

KERNEL void push_rolling(const View *view, const ContactLanes *c, MotionPair v, Wide impulse) {
    MotionPair pushed = v;
    pushed.a.angle -= c->bodies.a.moment * (c->rolling_radius * impulse);
    pushed.b.angle += c->bodies.b.moment * (c->rolling_radius * impulse);
    scatter(view->velocities, &c->bodies, select_motions(c->rolling_radius > 0.0F, pushed, v));
}

KERNEL void solve_rolling(const View *view, ContactLanes *c) {
    const MotionPair v = gather(view->velocities, &c->bodies);
    const Wide most = c->rolling_resistance * (c->points[0].impulse + c->points[1].impulse);
    const Wide rate = c->rolling_radius * (v.b.angle - v.a.angle);
    const Wide impulse = wide_clamp(c->rolling_impulse - c->rolling_mass * rate, -most, most);
    push_rolling(view, c, v, impulse - c->rolling_impulse);
    c->rolling_impulse = wide_select(c->rolling_radius > 0.0F, impulse, WIDE_ZERO);
}

KERNEL void store_rolling(const View *view, uint32_t batch, const ContactLanes *c) {
    const Records records = contact_records(view, batch);
    Wide4 surface = load_record_row(&records, ROW_SURFACE);
    surface.at[3] = view->tuning.inverse_h * c->rolling_impulse;
    store_record_row(&records, ROW_SURFACE, surface);
}

// Comes before a batch's plain pass. Returns true if it has done that too.
KERNEL bool pass_surfaces(const View *view, Pass pass, uint32_t batch, ContactLanes *c) {
    const Tuning *tuning = &view->tuning;
    const bool solving = pass == PASS_SOLVE || pass == PASS_RELAX;
    if (c->rolling && pass == PASS_WARM) {
        push_rolling(view, c, gather(view->velocities, &c->bodies), c->rolling_impulse);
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
