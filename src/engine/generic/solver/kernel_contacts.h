// Contacts, for all solvers.
//
// A point's rate Ċ is linear in the two bodies' velocities, with arms that stay fixed for the step.
// So its separation after the bodies have shifted is the first one plus that same sum over the
// shifts. With C the separation, h the sub-step and λ the impulses:
//     each point   Ċ + max(C, 0)/h ≥ 0,  λ ≥ 0;  an overlap is pushed out as `Softness` says
//     friction     nothing slides,  or its impulse opposes that and is μ·Σλ      (Coulomb)
//     a bounce     Ċ ≥ −e·Ċ₀,  for a restitution e and the rate Ċ₀ that the step began with
#pragma once

#include "solver/kernel_contact_rows.h"

enum {
    ROWS_PER_CACHE_LINE = 4,
};

// The last two fields of a row of each dimension's Contact.
enum {
    FIELD_DEEP = 2,
    FIELD_SEAM_SIGN,
};

_Static_assert(offsetof(Contact, deep) % sizeof(Quad) == FIELD_DEEP * sizeof(float), "its place");
_Static_assert(offsetof(Contact, seam_sign) == offsetof(Contact, deep) + sizeof(float), "the next");

KERNEL void prefetch_contacts(const View *view, uint32_t batch) {
    const Records records = contact_records(view, batch);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
#pragma GCC unroll 4
        for (int row = 0; row <= CONTACT_ROW(impulse); row += ROWS_PER_CACHE_LINE) {
            __builtin_prefetch(records.first_row[lane] + row);
        }
    }
}

KERNEL Mask bounces(const ContactLanes *c, int point, const Tuning *tuning) {
    return (c->restitution > 0.0F) & (c->start_rate[point] < -tuning->restitution_threshold);
}

// All but the masses, which weigh_contacts() adds.
KERNEL void prepare_contacts(View *view, uint32_t batch, ContactLanes *c) {
    const Records records = contact_records(view, batch);
    load_contacts(&records, view->tuning.warm_start * view->tuning.h, c);
    prepare_bodies(view, CONTACTS, batch, &c->bodies);
    const MotionPair v = gather(view->velocities, &c->bodies);
    point_rates(&v, c, c->start_rate);
    Mask bouncing = bounces(c, 0, &view->tuning);
    FOR_EACH_POINT (i) {
        c->start_separation[i] = c->points[i].separation;
        c->total_impulse[i] = WIDE_ZERO;
        bouncing |= bounces(c, i, &view->tuning);
    }
    c->anchored = mask_any((c->bodies.a.mass == 0.0F) | (c->bodies.b.mass == 0.0F));
    c->bouncy = mask_any(bouncing);
    if (c->bouncy) {
        atomic_store_explicit(&view->bouncy, true, memory_order_relaxed);
    }
}

KERNEL void warm_contacts(const View *view, const ContactLanes *c) {
    MotionPair v = gather(view->velocities, &c->bodies);
    push_kept_impulses(&v, c);
    scatter(view->velocities, &c->bodies, v);
}

KERNEL void solve_soft_contacts(const View *view, const Tuning *tuning, ContactLanes *c,
                                bool belted) {
    stop_struck_faces(view, c);
    MotionPair v = gather(view->velocities, &c->bodies);
    solve_rows(&v, c, tuning, c->anchored ? &tuning->anchored_contact : &tuning->contact, belted);
    scatter(view->velocities, &c->bodies, v);
}

// For solvers that take the step whole. A point that bounces in it aims at where its rebound ends.
KERNEL void solve_whole_step_contacts(const View *view, const Tuning *tuning, ContactLanes *c,
                                      bool belted) {
    MotionPair v = gather(view->velocities, &c->bodies);
    Wide target[CONTACT_POINTS];
    FOR_EACH_POINT (i) {
        const Wide separation = c->points[i].separation;
        const Wide closing = wide_max(separation, WIDE_ZERO) * tuning->inverse_h;
        const Wide push =
            -tuning->contact.bias_rate * wide_min(separation + tuning->slop, WIDE_ZERO);
        const Wide rebound = c->restitution * wide_max(-c->start_rate[i] - closing, WIDE_ZERO);
        target[i] =
            wide_max(push, wide_select(bounces(c, i, tuning), rebound, WIDE_ZERO)) - closing;
    }
    solve_friction(&v, c, belted);
    solve_targets(&v, c, target, tuning->block);
    FOR_EACH_POINT (i) {
        c->total_impulse[i] = c->points[i].impulse;
    }
    scatter(view->velocities, &c->bodies, v);
}

KERNEL void update_separations(const View *view, ContactLanes *c) {
    const MotionPair shifts = gather(view->shifts, &c->bodies);
    Wide parting[CONTACT_POINTS];
    point_rates(&shifts, c, parting);
    FOR_EACH_POINT (i) {
        c->points[i].separation = c->start_separation[i] + parting[i];
    }
}

KERNEL void relax_contacts(const View *view, const Tuning *tuning, ContactLanes *c, bool belted) {
    update_separations(view, c);
    stop_struck_faces(view, c);
    MotionPair v = gather(view->velocities, &c->bodies);
    solve_rows(&v, c, tuning, NULL, belted);
    FOR_EACH_POINT (i) {
        c->total_impulse[i] += c->points[i].impulse;
    }
    scatter(view->velocities, &c->bodies, v);
}

// A rebound's impulse is kept apart: the next step must not start from it.
KERNEL void bounce_contacts(const View *view, const Tuning *tuning, ContactLanes *kept) {
    ContactLanes c = *kept;
    MotionPair v = gather(view->velocities, &c.bodies);
    Wide target[CONTACT_POINTS];
    FOR_EACH_POINT (i) {
        const Mask hit = bounces(&c, i, tuning) & (c.total_impulse[i] > 0.0F);
        target[i] = wide_select(hit, -c.restitution * c.start_rate[i], wide_of(-NO_POINT));
        c.points[i].impulse = WIDE_ZERO;
    }
    solve_targets(&v, &c, target, true);
    scatter(view->velocities, &c.bodies, v);
    kept->rebound = normal_impulse(&c);
}

KERNEL void store_contacts(View *view, uint32_t batch, ContactLanes *c, Worker *worker) {
    const Tuning *tuning = &view->tuning;
    if (tuning->projected) {
        update_separations(view, c);
    }
    const Records records = contact_records(view, batch);
    const Wide4 row = load_record_row(&records, CONTACT_ROW(deep));
    const Wide total = sum_of_points(c->total_impulse);
    store_rows(&records, tuning->inverse_h, c, c->bouncy ? total + c->rebound : total);

    Wide fastest = WIDE_ZERO;
    FOR_EACH_POINT (i) {
        const Wide rate = wide_select(c->total_impulse[i] > 0.0F, c->start_rate[i], WIDE_ZERO);
        fastest = i == 0 ? rate : wide_min(fastest, rate);
    }
    const Wide closing = -fastest;
    Mask noted = (row.at[FIELD_SEAM_SIGN] != 0.0F) & (total > 0.0F);
    const Settings *settings = &view->scene->settings;
    if (settings->contact_events || settings->hit_speed > 0) { // which tell the closing speed
        noted |= closing > (settings->contact_events ? 0 : settings->hit_speed);
    }
    if (tuning->guarded) {
        noted |= least_separation(c) <
                 -wide_min(tuning->alarms.depth * row.at[FIELD_DEEP],
                           wide_of(tuning->alarms.depth_margins * visible_length(tuning)));
    }
    const uint32_t *items = batch_list(view, CONTACTS, batch, BATCH_ITEMS);
    for (uint32_t lanes = own_lanes(noted, items); lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        view->scene->contacts.at[items[lane]].closing_speed = wide_lane(closing, lane);
        SCENE_PUSH(view->scene, worker->noted_contacts, items[lane]);
    }
}
