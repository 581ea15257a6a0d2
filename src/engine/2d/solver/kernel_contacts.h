// Contacts, for all solvers.
//
// Each point has  Ċ = n·(vB − vA) + armB·ωB − armA·ωA,  with arms that stay fixed for the step. So
// its separation after the bodies have shifted is the first one plus that same sum over the shifts.
// The two points lie in one plane, where one friction row does all that two would.
//
// Here n is the normal from A to B, an arm is r × n for r from a centre of mass to the point, and
// 1/m = 1/mA + 1/mB + armA²/IA + armB²/IB. With C the separation, h the sub-step and λ the
// impulses:
//     each point   Ċ + max(C, 0)/h ≥ 0,  λ ≥ 0;  an overlap is pushed out as `Softness` says
//     friction     the same Ċ along the tangent is 0,  or |λ| = μ·(λ₀ + λ₁)      (Coulomb)
//     a bounce     Ċ ≥ −e·Ċ₀,  for a restitution e and the rate Ċ₀ that the step began with
#pragma once

#include "solver/kernel_bodies.h"

typedef struct Arms {
    Wide a, b;
} Arms;

typedef struct PointLanes {
    Arms arms;
    Wide mass, separation, impulse;
    Wide drag; // how much an impulse here lessens the one that friction needs
} PointLanes;

typedef struct ContactLanes {
    BodyLanes bodies;
    WideVec normal;
    PointLanes points[2];
    Arms tangent_arms;
    Wide tangent_mass, tangent_impulse, friction;
    Wide relief; // how much an impulse on the first point lessens the one that the second needs
    Wide start_separation[2];
    Wide total_impulse[2];
    Wide start_rate[2], restitution;
    // For `guarded`.
    Wide deep, half_turn, first_impulse, strain;
    Wide buried[2];    // the overlap that is hidden from the velocities
    Wide cushioned[2]; // the cushion's part of the impulse, in this sub-step
    Wide rebound;      // the impulse of restitution, if `bouncy`
    // For kernel_surfaces.h.
    Wide belt_rate; // the rate of sliding at which friction has nothing to do
    Wide rolling_resistance, rolling_radius, rolling_mass, rolling_impulse;
    // What some lane has or needs, for each of the three.
    bool anchored, bouncy;
    bool turning, has_buried, measured;
    bool belted, rolling;
} ContactLanes;

// The rows of four floats at the start of a Contact.
enum {
    ROW_NORMAL,
    ROW_NORMAL_ARMS,
    ROW_TANGENT_ARMS,
    ROW_SEPARATIONS,
    ROW_FORCES,
};

KERNEL Wide rate_along(const MotionPair *v, WideVec direction, Arms arms) {
    return ((v->b.x - v->a.x) * direction.x + (v->b.y - v->a.y) * direction.y) +
           (arms.b * v->b.angle - arms.a * v->a.angle);
}

KERNEL void push_pair(MotionPair *v, const BodyLanes *bodies, WideVec linear, Arms turning) {
    v->a.x -= bodies->a.mass * linear.x;
    v->a.y -= bodies->a.mass * linear.y;
    v->a.angle -= bodies->a.moment * turning.a;
    v->b.x += bodies->b.mass * linear.x;
    v->b.y += bodies->b.mass * linear.y;
    v->b.angle += bodies->b.moment * turning.b;
}

KERNEL void push_along(MotionPair *v, const BodyLanes *bodies, WideVec direction, Wide impulse,
                       Arms turning) {
    push_pair(v, bodies, wvec_scale(impulse, direction), turning);
}

KERNEL Arms arms_scale(Wide s, Arms arms) {
    return (Arms){s * arms.a, s * arms.b};
}

// How much an impulse on one row changes the rate of another that is across it.
KERNEL Wide turning_coupling(const BodyLanes *bodies, Arms first, Arms second) {
    return bodies->a.moment * first.a * second.a + bodies->b.moment * first.b * second.b;
}

// The same for one along the same direction.
KERNEL Wide coupling(const BodyLanes *bodies, Arms first, Arms second) {
    return (bodies->a.mass + bodies->b.mass) + turning_coupling(bodies, first, second);
}

KERNEL Wide mass_along(const BodyLanes *bodies, Arms arms) {
    return 1.0F / wide_max(coupling(bodies, arms, arms), wide_of(1e-30F));
}

KERNEL void push_points(MotionPair *v, const ContactLanes *c, Wide first, Wide second) {
    const Arms one = arms_scale(first, c->points[0].arms);
    const Arms two = arms_scale(second, c->points[1].arms);
    push_along(v, &c->bodies, c->normal, first + second, (Arms){one.a + two.a, one.b + two.b});
}

KERNEL void push_all_rows(MotionPair *v, const ContactLanes *c, Wide first, Wide second,
                          Wide sideways) {
    const Arms one = arms_scale(first, c->points[0].arms);
    const Arms two = arms_scale(second, c->points[1].arms);
    const Arms three = arms_scale(sideways, c->tangent_arms);
    const Wide along = first + second;
    push_pair(v, &c->bodies,
              (WideVec){along * c->normal.x - sideways * c->normal.y,
                        along * c->normal.y + sideways * c->normal.x},
              (Arms){(one.a + two.a) + three.a, (one.b + two.b) + three.b});
}

KERNEL Records contact_records(const View *view, uint32_t batch) {
    const uint32_t *items = batch_list(view, CONTACTS, batch, BATCH_ITEMS);
    Records records;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        records.first_row[lane] = (Quad *)&view->scene->contacts.at[items[lane]];
    }
    return records;
}

KERNEL void prefetch_contacts(const View *view, uint32_t batch) {
    const Records records = contact_records(view, batch);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        __builtin_prefetch(records.first_row[lane]);
        __builtin_prefetch(records.first_row[lane] + ROW_FORCES);
    }
}

KERNEL Mask bounces(const ContactLanes *c, int point, const Tuning *tuning) {
    return (c->restitution > 0.0F) & (c->start_rate[point] < -tuning->restitution_threshold);
}

KERNEL void prepare_contacts(View *view, uint32_t batch, ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const Wide4 normal = load_record_row(&records, ROW_NORMAL);
    const Wide4 arms = load_record_row(&records, ROW_NORMAL_ARMS);
    const Wide4 tangent = load_record_row(&records, ROW_TANGENT_ARMS);
    const Wide4 separations = load_record_row(&records, ROW_SEPARATIONS);
    const Wide4 forces = load_record_row(&records, ROW_FORCES);
    const float warm = view->tuning.warm_start * view->tuning.h;
    prepare_bodies(view, CONTACTS, batch, &c->bodies);
    const MotionPair v = gather(view->velocities, &c->bodies);
    c->normal = (WideVec){normal.at[0], normal.at[1]};
    c->friction = normal.at[2];
    c->restitution = normal.at[3];
    c->tangent_arms = (Arms){tangent.at[0], tangent.at[1]};
    c->tangent_mass = mass_along(&c->bodies, c->tangent_arms);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const Arms own = {arms.at[2 * i], arms.at[2 * i + 1]};
        c->points[i] =
            (PointLanes){own, mass_along(&c->bodies, own), separations.at[i], warm * forces.at[i],
                         c->tangent_mass * turning_coupling(&c->bodies, own, c->tangent_arms)};
        c->start_separation[i] = separations.at[i];
        c->total_impulse[i] = WIDE_ZERO;
        c->start_rate[i] = rate_along(&v, c->normal, own);
    }
    c->relief = c->points[1].mass * coupling(&c->bodies, c->points[0].arms, c->points[1].arms);
    c->tangent_impulse = warm * forces.at[2];
    c->anchored = mask_bits((c->bodies.a.mass == 0.0F) | (c->bodies.b.mass == 0.0F)) != 0;
    c->bouncy = mask_bits(bounces(c, 0, &view->tuning) | bounces(c, 1, &view->tuning)) != 0;
    if (c->bouncy) {
        atomic_store_explicit(&view->bouncy, true, memory_order_relaxed);
    }
}

KERNEL void warm_contacts(const View *view, const ContactLanes *c) {
    MotionPair v = gather(view->velocities, &c->bodies);
    push_all_rows(&v, c, c->points[0].impulse, c->points[1].impulse, c->tangent_impulse);
    scatter(view->velocities, &c->bodies, v);
}

// `belted` is a constant wherever it is passed, so that plain contacts pay nothing for conveyors.
KERNEL Wide slip_rate(const ContactLanes *c, Wide sliding, bool belted) {
    return belted ? sliding - c->belt_rate : sliding;
}

KERNEL void solve_friction(MotionPair *v, ContactLanes *c, bool belted) {
    const WideVec tangent = wvec_left(c->normal);
    const Wide most = c->friction * (c->points[0].impulse + c->points[1].impulse);
    const Wide wanted =
        c->tangent_impulse -
        c->tangent_mass * slip_rate(c, rate_along(v, tangent, c->tangent_arms), belted);
    const Wide impulse = wide_clamp(wanted, -most, most);
    const Wide change = impulse - c->tangent_impulse;
    c->tangent_impulse = impulse;
    push_along(v, &c->bodies, tangent, change, arms_scale(change, c->tangent_arms));
}

// The points in turn, and then friction. Each row starts from the same velocities and allows for
// the rows before it, so that none waits for a push. `softness` is NULL for a rigid pass with no
// feedback.
KERNEL void solve_rows(MotionPair *v, ContactLanes *c, const Tuning *tuning,
                       const Softness *softness, bool belted) {
    const WideVec slip = {v->b.x - v->a.x, v->b.y - v->a.y};
    const Wide sliding = wvec_cross(c->normal, slip) +
                         (c->tangent_arms.b * v->b.angle - c->tangent_arms.a * v->a.angle);
    Wide sideways = c->tangent_impulse - c->tangent_mass * slip_rate(c, sliding, belted);
    Wide change[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        PointLanes *point = &c->points[i];
        const Wide rate = rate_along(v, c->normal, point->arms);
        const Wide opening = wide_max(point->separation, WIDE_ZERO) * tuning->inverse_h;
        Wide wanted = (point->impulse - point->mass * opening) - point->mass * rate;
        Wide relief = c->relief;
        if (softness) {
            const Mask open = point->separation > 0.0F;
            const Wide push =
                wide_max(softness->bias_rate * point->separation, wide_of(-tuning->push_speed));
            const Wide scale = wide_select(open, wide_of(1), wide_of(softness->mass_scale));
            wanted = scale * (point->impulse - point->mass * wide_select(open, opening, push)) -
                     (scale * point->mass) * rate;
            relief *= scale;
        }
        const Wide impulse = wide_max(i == 0 ? wanted : wanted - relief * change[0], WIDE_ZERO);
        change[i] = impulse - point->impulse;
        point->impulse = impulse;
        sideways -= point->drag * change[i];
    }
    const Wide most = c->friction * (c->points[0].impulse + c->points[1].impulse);
    sideways = wide_clamp(sideways, -most, most);
    push_all_rows(v, c, change[0], change[1], sideways - c->tangent_impulse);
    c->tangent_impulse = sideways;
}

// Brings each point's rate up to its target with impulses that only push. With `together` it
// solves the 2×2 complementarity problem by trying its cases, unless the points nearly coincide.
KERNEL void solve_targets(MotionPair *v, ContactLanes *c, const Wide target[2], bool together) {
    PointLanes *p = c->points;
    const Wide k01 = coupling(&c->bodies, p[0].arms, p[1].arms);
    const Wide excess0 = rate_along(v, c->normal, p[0].arms) - target[0];
    const Wide excess1 = rate_along(v, c->normal, p[1].arms) - target[1];
    Wide x0 = wide_max(p[0].impulse - p[0].mass * excess0, WIDE_ZERO);
    Wide x1 = wide_max(p[1].impulse - p[1].mass * (excess1 + k01 * (x0 - p[0].impulse)), WIDE_ZERO);
    if (together) {
        // What each would take alone, and how much less for each unit that the other takes.
        const Wide shared0 = p[0].mass * k01;
        const Wide shared1 = p[1].mass * k01;
        const Wide alone0 = p[0].impulse + shared0 * p[1].impulse - p[0].mass * excess0;
        const Wide alone1 = p[1].impulse + shared1 * p[0].impulse - p[1].mass * excess1;
        const Wide determinant = 1.0F - shared0 * shared1;
        const Wide inverse = wide_inverse(determinant, wide_of(1e-3F));
        const Wide both0 = inverse * (alone0 - shared0 * alone1);
        const Wide both1 = inverse * (alone1 - shared1 * alone0);
        const Mask both = (both0 > 0.0F) & (both1 > 0.0F);
        const Wide only0 = wide_max(alone0, WIDE_ZERO);
        const Mask first = alone1 <= shared1 * only0;
        const Mask sound = determinant > 1e-3F;
        x0 = wide_select(sound, wide_select(both, both0, wide_select(first, only0, WIDE_ZERO)), x0);
        x1 = wide_select(
            sound,
            wide_select(both, both1, wide_select(first, WIDE_ZERO, wide_max(alone1, WIDE_ZERO))),
            x1);
    }
    push_points(v, c, x0 - p[0].impulse, x1 - p[1].impulse);
    p[0].impulse = x0;
    p[1].impulse = x1;
}

KERNEL void solve_soft_contacts(const View *view, const Tuning *tuning, ContactLanes *c,
                                bool belted) {
    MotionPair v = gather(view->velocities, &c->bodies);
    solve_rows(&v, c, tuning, c->anchored ? &tuning->anchored_contact : &tuning->contact, belted);
    scatter(view->velocities, &c->bodies, v);
}

// For solvers that take the step whole. A point that bounces in it aims at where its rebound ends.
KERNEL void solve_whole_step_contacts(const View *view, const Tuning *tuning, ContactLanes *c,
                                      bool belted) {
    MotionPair v = gather(view->velocities, &c->bodies);
    Wide target[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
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
    c->total_impulse[0] = c->points[0].impulse;
    c->total_impulse[1] = c->points[1].impulse;
    scatter(view->velocities, &c->bodies, v);
}

KERNEL void update_separations(const View *view, ContactLanes *c) {
    const MotionPair shifts = gather(view->shifts, &c->bodies);
    c->points[0].separation =
        c->start_separation[0] + rate_along(&shifts, c->normal, c->points[0].arms);
    c->points[1].separation =
        c->start_separation[1] + rate_along(&shifts, c->normal, c->points[1].arms);
}

KERNEL void relax_contacts(const View *view, const Tuning *tuning, ContactLanes *c, bool belted) {
    update_separations(view, c);
    MotionPair v = gather(view->velocities, &c->bodies);
    solve_rows(&v, c, tuning, NULL, belted);
    c->total_impulse[0] += c->points[0].impulse;
    c->total_impulse[1] += c->points[1].impulse;
    scatter(view->velocities, &c->bodies, v);
}

// A rebound's impulse is kept apart: the next step must not start from it.
KERNEL void bounce_contacts(const View *view, const Tuning *tuning, ContactLanes *kept) {
    ContactLanes c = *kept;
    MotionPair v = gather(view->velocities, &c.bodies);
    Wide target[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const Mask hit = bounces(&c, i, tuning) & (c.total_impulse[i] > 0.0F);
        target[i] = wide_select(hit, -c.restitution * c.start_rate[i], wide_of(-NO_POINT));
        c.points[i].impulse = WIDE_ZERO;
    }
    solve_targets(&v, &c, target, true);
    scatter(view->velocities, &c.bodies, v);
    kept->rebound = c.points[0].impulse + c.points[1].impulse;
}

// Non-linear Gauss-Seidel: each point's anchors turn with their bodies before it is corrected.
// They lie on the cores, so that a circle's stays at its centre. Arms are written in the basis of
// the normal and the tangent.
KERNEL void project_contacts(const View *view, uint32_t batch, const ContactLanes *c) {
    const Tuning *tuning = &view->tuning;
    const float most_correction = 0.2F;
    const Records records = contact_records(view, batch);
    const Wide4 heights = load_record_row(&records, ROW_TANGENT_ARMS);
    MotionPair shifts = gather(view->shifts, &c->bodies);
    for (int i = 0; i < 2; i++) {
        const WideVec start_a = {heights.at[2], -c->points[i].arms.a};
        const WideVec start_b = {heights.at[3], -c->points[i].arms.b};
        const WideVec arm_a = wvec_rotate(wide_rotation(shifts.a.angle), start_a);
        const WideVec arm_b = wvec_rotate(wide_rotation(shifts.b.angle), start_b);
        const Wide separation = c->start_separation[i] +
                                rate_along(&shifts, c->normal, (Arms){WIDE_ZERO, WIDE_ZERO}) +
                                ((arm_b.x - start_b.x) - (arm_a.x - start_a.x));
        const Arms arms = {-arm_a.y, -arm_b.y};
        const Wide error = wide_clamp(tuning->correction * (separation + tuning->slop),
                                      wide_of(-most_correction), WIDE_ZERO);
        const Wide impulse = -error * mass_along(&c->bodies, arms);
        push_along(&shifts, &c->bodies, c->normal, impulse, arms_scale(impulse, arms));
    }
    scatter(view->shifts, &c->bodies, shifts);
}

KERNEL void store_contacts(View *view, uint32_t batch, ContactLanes *c, Worker *worker) {
    const Tuning *tuning = &view->tuning;
    if (tuning->projected) {
        update_separations(view, c);
    }
    const Records records = contact_records(view, batch);
    Wide4 row = load_record_row(&records, ROW_SEPARATIONS);
    row.at[0] = c->points[0].separation;
    row.at[1] = c->points[1].separation;
    store_record_row(&records, ROW_SEPARATIONS, row);
    const Wide total = c->total_impulse[0] + c->total_impulse[1];
    store_record_row(
        &records, ROW_FORCES,
        (Wide4){{tuning->inverse_h * c->points[0].impulse, tuning->inverse_h * c->points[1].impulse,
                 tuning->inverse_h * c->tangent_impulse, c->bouncy ? total + c->rebound : total}});

    const Wide closing =
        -wide_min(wide_select(c->total_impulse[0] > 0.0F, c->start_rate[0], WIDE_ZERO),
                  wide_select(c->total_impulse[1] > 0.0F, c->start_rate[1], WIDE_ZERO));
    Mask noted = (row.at[3] != 0.0F) & (total > 0.0F);
    const Settings *settings = &view->scene->settings;
    if (settings->contact_events || settings->hit_speed > 0) { // which tell the closing speed
        noted |= closing > (settings->contact_events ? 0 : settings->hit_speed);
    }
    if (tuning->guarded) {
        noted |= wide_min(row.at[0], row.at[1]) < -tuning->alarms.depth * row.at[2];
    }
    const uint32_t *items = batch_list(view, CONTACTS, batch, BATCH_ITEMS);
    for (uint32_t lanes = own_lanes(noted, items); lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        view->scene->contacts.at[items[lane]].closing_speed = wide_lane(closing, lane);
        SCENE_PUSH(view->scene, worker->noted_contacts, items[lane]);
    }
}
