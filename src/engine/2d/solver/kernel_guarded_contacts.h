// What `guarded` adds to the solver's contacts. Batches mix islands, so each of these leaves a lane
// that it does not concern as it was, to the bit.
//
// With C, Ċ and h as in kernel_contacts.h, and d the pair's core depth:
//     cushion   Ċ + max(C + cushion·d, 0)/h ≥ 0,  rigidly
//     strain    Σ λ·give/d,  where the give is the overlap or the sag λ/(m·h·ω²), whichever is more
#pragma once

#include "solver/kernel_contacts.h"

// The one of least size if all have the same sign, and otherwise zero.
KERNEL Wide wide_minmod(Wide a, Wide b) {
    return wide_max(wide_min(a, b), wide_min(wide_max(a, b), WIDE_ZERO));
}

KERNEL void turn_normal(ContactLanes *c) {
    const Mask turns = c->half_turn != 0.0F;
    const WideVec turned = wvec_rotate(small_cos_sin(c->half_turn), c->normal);
    c->normal = (WideVec){wide_select(turns, turned.x, c->normal.x),
                          wide_select(turns, turned.y, c->normal.y)};
}

// Bodies that turn as one keep their arms, and their normal turns with them. Solving along the
// normal of mid-step keeps a rider from creeping outwards.
KERNEL void follow_common_turn(ContactLanes *c, const MotionPair *v, float inverse_dt) {
    const WideVec between = {c->tangent_arms.a - c->tangent_arms.b,
                             c->points[0].arms.b - c->points[0].arms.a};
    const WideVec drift = {v->b.x - v->a.x, v->b.y - v->a.y};
    const Wide orbit =
        (between.x * wvec_cross(c->normal, drift) - between.y * wvec_dot(c->normal, drift)) /
        (wvec_dot(between, between) + 1e-30F);
    const Wide spin = wide_minmod(wide_minmod(v->a.angle, v->b.angle), orbit);
    const Wide half_turn = wide_clamp(spin * (0.5F / inverse_dt), wide_of(-0.25F), wide_of(0.25F));
    const Mask turns = wide_abs(half_turn) > 0x1p-20F;
    c->half_turn = wide_select(turns, half_turn, WIDE_ZERO);
    c->turning = mask_bits(turns) != 0;
    if (c->turning) {
        turn_normal(c);
    }
}

// Only being put there takes a piece into another's core. A spring would fire it out, so for
// velocities it is just touching, and a pass of its own moves it. A kinematic body that is driving
// in further is crushing it, and does not touch it at all.
KERNEL void set_aside_burial(View *view, ContactLanes *c, const MotionPair *v) {
    const Mask buried = c->points[0].separation < -c->deep;
    c->has_buried = mask_bits(buried) != 0;
    if (!c->has_buried) {
        return;
    }
    const Motion still = {WIDE_ZERO, WIDE_ZERO, WIDE_ZERO};
    const MotionPair driven = {select_motion(c->bodies.a.mass == 0.0F, v->a, still),
                               select_motion(c->bodies.b.mass == 0.0F, v->b, still)};
    const Mask crushing = buried & (rate_along(&driven, c->normal, c->points[0].arms) < 0.0F) &
                          (c->start_rate[0] < 0.0F);
    for (int i = 0; i < 2; i++) {
        const Wide separation = c->points[i].separation;
        c->buried[i] = wide_select(crushing, WIDE_ZERO,
                                   wide_select(buried, wide_min(separation, WIDE_ZERO), WIDE_ZERO));
        c->points[i].separation = c->start_separation[i] =
            wide_select(crushing, wide_of(NO_POINT), separation - c->buried[i]);
        c->points[i].impulse = wide_select(crushing, WIDE_ZERO, c->points[i].impulse);
    }
    c->tangent_impulse = wide_select(crushing, WIDE_ZERO, c->tangent_impulse);
    atomic_store_explicit(&view->buried, true, memory_order_relaxed);
}

KERNEL void prepare_guarded_contacts(View *view, uint32_t batch, ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const MotionPair v = gather(view->velocities, &c->bodies);
    c->deep = load_record_row(&records, ROW_SEPARATIONS).at[2];
    c->first_impulse = c->points[0].impulse + c->points[1].impulse;
    if (mask_bits(c->deep < view->scene->settings.least_deep)) {
        atomic_store_explicit(&view->sliver, true, memory_order_relaxed);
    }
    set_aside_burial(view, c, &v);
    follow_common_turn(c, &v, view->tuning.inverse_dt);
}

// Stops what would sink past the cushion in this sub-step, or further into it, by a plastic
// impulse. A contact that would not is left as it is, to the bit, so a pass costs nothing to other
// islands.
KERNEL void cushion_contacts(View *view, const Tuning *tuning, ContactLanes *c) {
    MotionPair v = gather(view->velocities, &c->bodies);
    const Wide cushion =
        wide_min(tuning->alarms.cushion * c->deep, wide_of(deepest_cushion(tuning)));
    Wide excess[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const Wide room = wide_max(c->points[i].separation + cushion, WIDE_ZERO);
        excess[i] = -rate_along(&v, c->normal, c->points[i].arms) - room * tuning->inverse_h;
    }
    // Over-relaxing carries a load along a row in about as many passes as it has bodies, rather
    // than their square. It starts from none, so that a lone contact is settled at once.
    const float overrelaxation =
        1 + 0.95F * (float)view->passes_done / (float)(view->passes_done + 2);
    if (view->passes_done == 0) {
        c->cushioned[0] = c->cushioned[1] = WIDE_ZERO;
    }
    const Wide first = wide_max(overrelaxation * c->points[0].mass * excess[0], -c->cushioned[0]);
    const Wide second = wide_max(
        overrelaxation * (c->points[1].mass * excess[1] - c->relief * first), -c->cushioned[1]);
    const Wide slack =
        cushion * (tuning->alarms.cushion_slack * tuning->inverse_h * overrelaxation);
    const Mask acts = (wide_abs(first) > slack * c->points[0].mass) |
                      (wide_abs(second) > slack * c->points[1].mass);
    if (mask_bits(acts) == 0) {
        return;
    }
    MotionPair pushed = v;
    push_points(&pushed, c, first, second);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const Wide change = wide_select(acts, i == 0 ? first : second, WIDE_ZERO);
        c->points[i].impulse += change;
        c->cushioned[i] += change;
    }
    scatter(view->velocities, &c->bodies, select_motions(acts, pushed, v));
    atomic_store_explicit(&view->unsettled, true, memory_order_relaxed);
}

KERNEL void unbury_contacts(const View *view, const Tuning *tuning, ContactLanes *c) {
    const MotionPair before = gather(view->shifts, &c->bodies);
    MotionPair shifts = before;
    for (int i = 0; i < 2; i++) {
        const Wide wanted =
            wide_min(-c->buried[i], wide_of(tuning->push_speed / tuning->inverse_dt));
        const Wide missing = wanted - rate_along(&shifts, c->normal, c->points[i].arms);
        const Wide impulse =
            wide_select(wanted > 0.0F, c->points[i].mass * wide_max(missing, WIDE_ZERO), WIDE_ZERO);
        push_along(&shifts, &c->bodies, c->normal, impulse, arms_scale(impulse, c->points[i].arms));
        c->start_separation[i] += c->buried[i];
    }
    scatter(view->shifts, &c->bodies, select_motions(c->buried[0] < 0.0F, shifts, before));
}

// The give is the sag that the greatest impulse of a sub-step would cause in the end, or the
// overlap if that is more. The solver sheds a load that the last step bore rigidly, so that counts.
KERNEL void find_strain(const Tuning *tuning, ContactLanes *c) {
    const Alarms *alarms = &tuning->alarms;
    const PointLanes *p = c->points;
    const Wide total = c->total_impulse[0] + c->total_impulse[1];
    const Wide last = p[0].impulse + p[1].impulse;
    const Wide peak =
        wide_max(wide_max(last, c->first_impulse), total - (tuning->substeps - 1) * last);
    const Wide sag = peak / (p[0].mass + p[1].mass) *
                     (c->anchored ? tuning->contact_sag / 4 : tuning->contact_sag);
    const Wide give = wide_max(sag, -wide_min(p[0].separation, p[1].separation)) / c->deep;
    const Mask face = (c->total_impulse[0] > 0.0F) & (c->total_impulse[1] > 0.0F);
    c->strain = total * wide_select(give > alarms->least_give,
                                    wide_select(face, alarms->face_weight * give, give), WIDE_ZERO);
    for (int i = 0; i < 2 && c->bouncy; i++) {
        const Wide stopping = wide_max(-p[i].mass * c->start_rate[i], c->total_impulse[i]);
        c->strain += wide_select(bounces(c, i, tuning) & (c->total_impulse[i] > 0.0F),
                                 alarms->bounce_weight * c->restitution * c->restitution * stopping,
                                 WIDE_ZERO);
    }
    c->measured = mask_bits((c->strain > 0.0F) | (total == 0.0F)) != 0;
}

KERNEL void measure_contacts(const View *view, const ContactLanes *c) {
    const Mask idle = c->total_impulse[0] + c->total_impulse[1] == 0.0F;
    add_residuals(view, &c->bodies,
                  (Wide4){{[RESIDUAL_STRAIN] = c->strain,
                           [RESIDUAL_IDLE] = c->anchored ? WIDE_ZERO : wide_count(idle),
                           [RESIDUAL_DRIFT] = WIDE_ZERO,
                           [RESIDUAL_LOSSLESS] = wide_count(idle)}});
}

KERNEL void store_guarded_contacts(const View *view, uint32_t batch, ContactLanes *c) {
    find_strain(&view->tuning, c);
    if (c->turning) {
        const Records records = contact_records(view, batch);
        turn_normal(c);
        store_record_row(&records, ROW_NORMAL,
                         (Wide4){{c->normal.x, c->normal.y, c->friction, c->restitution}});
    }
}
