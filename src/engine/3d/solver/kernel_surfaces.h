// Conveyors and rolling resistance. Batches mix contacts that have them with contacts that do not,
// and those are left as they would be without.
//
// Friction holds the part of  vB − vA + s  along the surface at 0, for the surfaces' own velocity
// s. Rolling is friction too, on  r·(ωB − ωA)  with  |λ| ≤ c·λₙ,  where r is the ball's radius, c
// the coefficient and λₙ the normal impulse. So its torque is at most c·r·N, about any axis.
#pragma once

#include "solver/kernel_friction.h"

KERNEL void prepare_surfaces(const View *view, uint32_t batch, ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const Wide4 belt = load_record_row(&records, CONTACT_ROW(surface.speed));
    const Wide4 rolling = load_record_row(&records, CONTACT_ROW(surface.rolling_force));
    const Wide warm = wide_of(view->tuning.warm_start * view->tuning.h);
    c->surface = (SurfaceLanes){wvec_from_row(belt), belt.at[3], rolling.at[3],
                                wvec_scale(warm, wvec_from_row(rolling))};
    c->belted = mask_any((belt.at[0] != 0.0F) | (belt.at[1] != 0.0F) | (belt.at[2] != 0.0F));
    c->rolling = mask_any(c->surface.rolling_radius > 0.0F);
}

KERNEL void push_rolling(const View *view, const ContactLanes *c, MotionPair v, WideVec impulse) {
    const WideSpin couple = wvec_scale(c->surface.rolling_radius, impulse);
    MotionPair pushed = v;
    push_pair(&pushed, &c->bodies, WVEC_ZERO, couple, couple);
    scatter(view->velocities, &c->bodies,
            select_motions(c->surface.rolling_radius > 0.0F, pushed, v));
}

KERNEL void solve_rolling(const View *view, ContactLanes *c) {
    SurfaceLanes *s = &c->surface;
    const MotionPair v = gather(view->velocities, &c->bodies);
    const WideTensor give = wtensor_scale(s->rolling_radius * s->rolling_radius,
                                          wtensor_add(c->bodies.a.moment, c->bodies.b.moment));
    const WideVec rate = wvec_scale(s->rolling_radius, wvec_sub(v.b.angular, v.a.angular));
    const WideVec impulse =
        descend_in_ball(s->rolling_impulse, rate, give, s->rolling_resistance * normal_impulse(c));
    push_rolling(view, c, v, wvec_sub(impulse, s->rolling_impulse));
    s->rolling_impulse = wvec_select(s->rolling_radius > 0.0F, impulse, WVEC_ZERO);
}

KERNEL void store_rolling(const View *view, uint32_t batch, const ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const WideVec force = wvec_scale(wide_of(view->tuning.inverse_h), c->surface.rolling_impulse);
    store_record_row(&records, CONTACT_ROW(surface.rolling_force),
                     row_from_wvec(force, c->surface.rolling_radius));
}
