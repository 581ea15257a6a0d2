// What `guarded` adds to the solver's contacts. Batches mix islands, so each of these leaves a lane
// that it does not concern as it was, to the bit.
//
// With C, Ċ and h as in kernel_contacts.h, and d the pair's core depth:
//     cushion   Ċ + max(C + cushion·d, 0)/h ≥ 0,  rigidly
//     lift      C + lifted·cushion·d ≥ 0  at the step's end, by poses alone
//     strain    Σ λ·give/d,  where the give is the overlap or the sag λ/(m·h·ω²), whichever is more
#pragma once

#include "solver/kernel_common_turn.h"
#include "solver/kernel_contacts.h"

// Only being put there takes a piece into another's core. A spring would fire it out, so for
// velocities it is just touching, and a pass of its own moves it. A kinematic body that is driving
// in further is crushing it, and does not touch it at all.
KERNEL void set_aside_burial(View *view, ContactLanes *c, const MotionPair *v) {
    const Mask buried = c->points[0].separation < -c->deep;
    c->has_buried = mask_bits(buried) != 0;
    if (!c->has_buried) {
        return;
    }
    const MotionPair driven = {select_motion(c->bodies.a.mass == 0.0F, v->a, MOTION_ZERO),
                               select_motion(c->bodies.b.mass == 0.0F, v->b, MOTION_ZERO)};
    Wide driven_rate[CONTACT_POINTS];
    point_rates(&driven, c, driven_rate);
    const Mask crushing = buried & (driven_rate[0] < 0.0F) & (c->start_rate[0] < 0.0F);
    for (int i = 0; i < CONTACT_POINTS; i++) {
        const Wide separation = c->points[i].separation;
        c->buried[i] = wide_select(crushing, WIDE_ZERO,
                                   wide_select(buried, wide_min(separation, WIDE_ZERO), WIDE_ZERO));
        c->points[i].separation = c->start_separation[i] =
            wide_select(crushing, wide_of(NO_POINT), separation - c->buried[i]);
        c->points[i].impulse = wide_select(crushing, WIDE_ZERO, c->points[i].impulse);
    }
    drop_friction(c, crushing);
    atomic_store_explicit(&view->buried, true, memory_order_relaxed);
}

KERNEL Wide cushion_depth(const Tuning *tuning, const ContactLanes *c) {
    return wide_min(tuning->alarms.cushion * c->deep, wide_of(deepest_cushion(tuning)));
}

// A pile that churns presses a contact in by its slack in every sub-step, which is more than
// lifting takes out. So one that begins the step past its cushion, and on the move, gets less.
KERNEL void find_cushion_slack(View *view, ContactLanes *c, const MotionPair *v) {
    const Tuning *tuning = &view->tuning;
    const Wide cushion = cushion_depth(tuning, c);
    const Wide slack = cushion * (tuning->alarms.cushion_slack * tuning->inverse_h);
    const WideVec sum = wvec_add(motion_linear(v->a), motion_linear(v->b));
    const Wide churning = 2 * tuning->alarms.churning * slack;
    const Mask crept =
        (least_separation(c) < -cushion) & (wvec_dot(sum, sum) > churning * churning);
    c->cushion_slack = wide_select(crept, tuning->alarms.crept_slack * slack, slack);
    if (mask_any(crept)) {
        atomic_store_explicit(&view->crept, true, memory_order_relaxed);
    }
}

KERNEL void prepare_guarded_contacts(View *view, uint32_t batch, ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const MotionPair v = gather(view->velocities, &c->bodies);
    c->deep = load_record_row(&records, CONTACT_ROW(deep)).at[FIELD_DEEP];
    c->first_impulse = normal_impulse(c);
    FOR_EACH_POINT (i) {
        c->cushions[i].impulse = WIDE_ZERO;
    }
    if (mask_bits(c->deep < view->scene->settings.least_deep)) {
        atomic_store_explicit(&view->sliver, true, memory_order_relaxed);
    }
    set_aside_burial(view, c, &v);
    find_cushion_slack(view, c, &v);
    follow_common_turn(c, &v, view->tuning.inverse_dt);
}

// The overlap at which a contact's spring bears an impulse, times its mass over that impulse.
KERNEL float contact_sag(const Tuning *tuning, const ContactLanes *c) {
    return c->anchored ? tuning->contact_sag / 4 : tuning->contact_sag;
}

// What the passes of one sub-step share. Returns what the last sub-step's gave the point.
KERNEL Wide begin_cushion(const Tuning *tuning, ContactLanes *c, int point, Wide cushion) {
    const PointLanes *own = &c->points[point];
    CushionLanes *lanes = &c->cushions[point];
    const Wide given = lanes->impulse;
    const Wide sprung = -own->mass * own->separation * (1 / contact_sag(tuning, c));
    lanes->sinking = wide_max(own->separation + cushion, WIDE_ZERO) * tuning->inverse_h;
    lanes->impulse = WIDE_ZERO;
    lanes->unsprung = wide_select(tuning->soft ? own->separation < -cushion : (Mask){0},
                                  wide_max(own->impulse - sprung, WIDE_ZERO), WIDE_ZERO);
    return given;
}

// Stops what would sink past the cushion in this sub-step, or further into it, by a plastic
// impulse. That stays in the warm start, and would throw a load back once it had stopped it. So
// where a contact parts faster than its spring pushes, all that the spring does not bear is taken
// back. A contact that needs neither is left as it is, to the bit, so a pass costs nothing to other
// islands. Returns whether it changed any.
KERNEL bool cushion_contacts(PackedTwist *velocities, const Tuning *tuning, ContactLanes *c,
                             uint32_t passes_done) {
    const Alarms *alarms = &tuning->alarms;
    const Wide cushion = cushion_depth(tuning, c);
    const bool common = passes_done < alarms->common_passes;
    const Mask watched = common ? cushion > 0.0F : least_separation(c) < -alarms->lifted * cushion;
    if (!common && !mask_any(watched)) {
        return false;
    }
    MotionPair v = gather(velocities, &c->bodies);
    // Over-relaxing carries a load along a row in about as many passes as it has bodies, rather
    // than their square. It starts from none, so that a lone contact is settled at once.
    const float overrelaxation = 1 + 0.95F * (float)passes_done / (float)(passes_done + 2);
    const Wide slack = overrelaxation * c->cushion_slack;
    const float easing = overrelaxation * tuning->contact.bias_rate;
    Wide rate[CONTACT_POINTS];
    Wide change[CONTACT_POINTS];
    point_rates(&v, c, rate);
    Mask acts = {0};
    FOR_EACH_POINT (i) {
        const Wide mass = c->points[i].mass;
        const CushionLanes *own = &c->cushions[i];
        const Wide given = passes_done == 0 ? begin_cushion(tuning, c, i, cushion) : WIDE_ZERO;
        const Wide excess = -rate[i] - own->sinking;
        Wide wanted = overrelaxation * relieved(c, i, mass * excess, change, NULL);
        // One that still sinks is under a load, and needs about as much as in the last sub-step.
        if (passes_done == 0) {
            wanted = wide_select(excess > 0.0F, wide_max(wanted, given), wanted);
        }
        const Wide eased = wide_max(wanted - easing * mass * c->points[i].separation,
                                    -own->impulse - own->unsprung);
        change[i] = wide_max(wanted, wide_min(wide_min(-own->impulse, WIDE_ZERO), eased));
        acts |= wide_abs(change[i]) > slack * mass;
    }
    acts &= watched;
    if (!mask_any(acts)) {
        return false;
    }
    MotionPair pushed = v;
    push_points(&pushed, c, change);
    FOR_EACH_POINT (i) {
        const Wide applied = wide_select(acts, change[i], WIDE_ZERO);
        c->points[i].impulse += applied;
        c->cushions[i].impulse += applied;
    }
    scatter(velocities, &c->bodies, select_motions(acts, pushed, v));
    return true;
}

// The cushion only stops a contact, so what each step leaves unsettled adds up under a load. This
// moves such bodies apart, no faster than any overlap is pushed out. It gives them no speed, which
// would add up through a pile and throw its top.
KERNEL void lift_contacts(View *view, const Tuning *tuning, ContactLanes *c) {
    const Wide cushion = cushion_depth(tuning, c);
    const Wide level = -tuning->alarms.lifted * cushion;
    const Wide slack = tuning->alarms.lifting_slack * cushion;
    // The separations of the last relaxing pass tell which may start.
    const Mask watched =
        least_separation(c) < (view->passes_done ? wide_of(INFINITY) : level - slack);
    if (!mask_any(watched)) {
        return;
    }
    const MotionPair before = gather(view->shifts, &c->bodies);
    Wide parting[CONTACT_POINTS];
    Wide change[CONTACT_POINTS];
    point_rates(&before, c, parting);
    Mask acts = {0};
    FOR_EACH_POINT (i) {
        const Wide missing = wide_min(level - c->start_separation[i],
                                      wide_of(tuning->push_speed / tuning->inverse_dt)) -
                             parting[i];
        change[i] = wide_max(relieved(c, i, c->points[i].mass * missing, change, NULL), WIDE_ZERO);
        // As the first pass asks it, or rounding could let another island's passes start this one.
        acts |= watched & (c->start_separation[i] + parting[i] < level - slack) & (missing > slack);
    }
    if (!mask_any(acts)) {
        return;
    }
    MotionPair shifts = before;
    push_points(&shifts, c, change);
    scatter(view->shifts, &c->bodies, select_motions(acts, shifts, before));
    atomic_store_explicit(&view->unsettled, true, memory_order_relaxed);
}

KERNEL void unbury_contacts(const View *view, const Tuning *tuning, ContactLanes *c) {
    const MotionPair before = gather(view->shifts, &c->bodies);
    MotionPair shifts = before;
    for (int i = 0; i < CONTACT_POINTS; i++) {
        const Wide wanted =
            wide_min(-c->buried[i], wide_of(tuning->push_speed / tuning->inverse_dt));
        Wide parting[CONTACT_POINTS];
        point_rates(&shifts, c, parting);
        const Wide missing = wanted - parting[i];
        const Wide impulse =
            wide_select(wanted > 0.0F, c->points[i].mass * wide_max(missing, WIDE_ZERO), WIDE_ZERO);
        push_point(&shifts, c, i, impulse);
        c->start_separation[i] += c->buried[i];
    }
    scatter(view->shifts, &c->bodies, select_motions(c->buried[0] < 0.0F, shifts, before));
}

// The give is the sag that the greatest impulse of a sub-step would cause in the end, or the
// overlap if that is more. The solver sheds a load that the last step bore rigidly, so that counts.
KERNEL void find_strain(const Tuning *tuning, ContactLanes *c) {
    const Alarms *alarms = &tuning->alarms;
    const PointLanes *p = c->points;
    const Wide total = sum_of_points(c->total_impulse);
    const Wide last = normal_impulse(c);
    const Wide peak =
        wide_max(wide_max(last, c->first_impulse), total - (tuning->substeps - 1) * last);
    Wide mass = p[0].mass + p[1].mass;
    Wide loaded = WIDE_ZERO;
    FOR_EACH_POINT (i) {
        if (i > 1) {
            mass += wide_select(p[i].separation < NO_POINT / 2, p[i].mass, WIDE_ZERO);
        }
        loaded += wide_count(c->total_impulse[i] > 0.0F);
    }
    const Wide sag = peak / mass * contact_sag(tuning, c);
    const Wide give = wide_max(sag, -least_separation(c)) / c->deep;
    const Mask face = loaded > 1.0F;
    c->strain = total * wide_select(give > alarms->least_give,
                                    wide_select(face, alarms->face_weight * give, give), WIDE_ZERO);
    for (int i = 0; i < CONTACT_POINTS && c->bouncy; i++) {
        const Wide stopping = wide_max(-p[i].mass * c->start_rate[i], c->total_impulse[i]);
        c->strain += wide_select(bounces(c, i, tuning) & (c->total_impulse[i] > 0.0F),
                                 alarms->bounce_weight * c->restitution * c->restitution * stopping,
                                 WIDE_ZERO);
    }
    c->measured = mask_bits((c->strain > 0.0F) | (total == 0.0F)) != 0;
}

KERNEL void measure_contacts(const View *view, const ContactLanes *c) {
    const Mask idle = sum_of_points(c->total_impulse) == 0.0F;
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
        store_common_turn(&records, c);
    }
}
