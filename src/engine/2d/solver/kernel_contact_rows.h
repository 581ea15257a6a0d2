// A contact's rows in a plane: two points, and one row of friction with  |λ| ≤ μ·(λ₀ + λ₁).
#pragma once

#include "solver/kernel_contact_lanes.h"

KERNEL void point_rates(const MotionPair *v, const ContactLanes *c, Wide rate[2]) {
    FOR_EACH_POINT (i) {
        rate[i] = rate_along(v, c->frame.normal, c->frame.arms[i]);
    }
}

KERNEL void push_point(MotionPair *v, const ContactLanes *c, int point, Wide impulse) {
    push_along(v, &c->bodies, c->frame.normal, impulse, arms_scale(impulse, c->frame.arms[point]));
}

KERNEL void push_points(MotionPair *v, const ContactLanes *c, const Wide impulse[2]) {
    const Arms one = arms_scale(impulse[0], c->frame.arms[0]);
    const Arms two = arms_scale(impulse[1], c->frame.arms[1]);
    push_along(v, &c->bodies, c->frame.normal, impulse[0] + impulse[1],
               (Arms){one.a + two.a, one.b + two.b});
}

KERNEL void push_all_rows(MotionPair *v, const ContactLanes *c, Wide first, Wide second,
                          Wide sideways) {
    const Arms one = arms_scale(first, c->frame.arms[0]);
    const Arms two = arms_scale(second, c->frame.arms[1]);
    const Arms three = arms_scale(sideways, c->frame.tangent_arms);
    const Wide along = first + second;
    push_pair(v, &c->bodies,
              (WideVec){along * c->frame.normal.x - sideways * c->frame.normal.y,
                        along * c->frame.normal.y + sideways * c->frame.normal.x},
              (Arms){(one.a + two.a) + three.a, (one.b + two.b) + three.b});
}

// `warm` turns a force into the impulse to start from.
KERNEL void load_contacts(const Records *records, float warm, ContactLanes *c) {
    const Wide4 normal = load_record_row(records, CONTACT_ROW(normal));
    const Wide4 arms = load_record_row(records, CONTACT_ROW(normal_arm));
    const Wide4 tangent = load_record_row(records, CONTACT_ROW(tangent_arm));
    const Wide4 separations = load_record_row(records, CONTACT_ROW(separation));
    const Wide4 forces = load_record_row(records, CONTACT_ROW(normal_force));
    c->frame.normal = (WideVec){normal.at[0], normal.at[1]};
    c->friction = normal.at[2];
    c->restitution = normal.at[3];
    c->frame.tangent_arms = (Arms){tangent.at[0], tangent.at[1]};
    FOR_EACH_POINT (i) {
        c->frame.arms[i] = (Arms){arms.at[2 * i], arms.at[2 * i + 1]};
        c->points[i].separation = separations.at[i];
        c->points[i].impulse = warm * forces.at[i];
    }
    c->frame.tangent_impulse = warm * forces.at[2];
}

KERNEL void weigh_contacts(ContactLanes *c) {
    c->frame.tangent_mass = mass_along(&c->bodies, c->frame.tangent_arms);
    FOR_EACH_POINT (i) {
        const Arms own = c->frame.arms[i];
        c->points[i].mass = mass_along(&c->bodies, own);
        c->frame.drag[i] =
            c->frame.tangent_mass * turning_coupling(&c->bodies, own, c->frame.tangent_arms);
    }
    c->relief[0] = c->points[1].mass * coupling(&c->bodies, c->frame.arms[0], c->frame.arms[1]);
}

KERNEL void push_kept_impulses(MotionPair *v, const ContactLanes *c) {
    push_all_rows(v, c, c->points[0].impulse, c->points[1].impulse, c->frame.tangent_impulse);
}

KERNEL void drop_friction(ContactLanes *c, Mask dropped) {
    c->frame.tangent_impulse = wide_select(dropped, WIDE_ZERO, c->frame.tangent_impulse);
}

// `belted` is a constant wherever it is passed, so that plain contacts pay nothing for conveyors.
KERNEL Wide slip_rate(const ContactLanes *c, Wide sliding, bool belted) {
    return belted ? sliding - c->surface.belt_rate : sliding;
}

KERNEL void solve_friction(MotionPair *v, ContactLanes *c, bool belted) {
    const WideVec tangent = wvec_left(c->frame.normal);
    const Wide most = c->friction * (c->points[0].impulse + c->points[1].impulse);
    const Wide wanted =
        c->frame.tangent_impulse -
        c->frame.tangent_mass * slip_rate(c, rate_along(v, tangent, c->frame.tangent_arms), belted);
    const Wide impulse = wide_clamp(wanted, -most, most);
    const Wide change = impulse - c->frame.tangent_impulse;
    c->frame.tangent_impulse = impulse;
    push_along(v, &c->bodies, tangent, change, arms_scale(change, c->frame.tangent_arms));
}

// The points, and then friction, which allows for them.
KERNEL void solve_rows(MotionPair *v, ContactLanes *c, const Tuning *tuning,
                       const Softness *softness, bool belted) {
    const WideVec slip = {v->b.x - v->a.x, v->b.y - v->a.y};
    const Wide sliding = wvec_cross(c->frame.normal, slip) + (c->frame.tangent_arms.b * v->b.angle -
                                                              c->frame.tangent_arms.a * v->a.angle);
    Wide sideways =
        c->frame.tangent_impulse - c->frame.tangent_mass * slip_rate(c, sliding, belted);
    Wide rate[2];
    Wide change[2];
    point_rates(v, c, rate);
    solve_points(c, rate, tuning, softness, change);
    sideways = (sideways - c->frame.drag[0] * change[0]) - c->frame.drag[1] * change[1];
    const Wide most = c->friction * (c->points[0].impulse + c->points[1].impulse);
    sideways = wide_clamp(sideways, -most, most);
    push_all_rows(v, c, change[0], change[1], sideways - c->frame.tangent_impulse);
    c->frame.tangent_impulse = sideways;
}

// Brings each point's rate up to its target with impulses that only push. With `together` it
// solves the 2×2 complementarity problem by trying its cases, unless the points nearly coincide.
KERNEL void solve_targets(MotionPair *v, ContactLanes *c, const Wide target[2], bool together) {
    PointLanes *p = c->points;
    const Wide k01 = coupling(&c->bodies, c->frame.arms[0], c->frame.arms[1]);
    const Wide excess0 = rate_along(v, c->frame.normal, c->frame.arms[0]) - target[0];
    const Wide excess1 = rate_along(v, c->frame.normal, c->frame.arms[1]) - target[1];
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
    push_points(v, c, (Wide[]){x0 - p[0].impulse, x1 - p[1].impulse});
    p[0].impulse = x0;
    p[1].impulse = x1;
}

// Two points settle well enough in turn.
KERNEL void stop_struck_faces(const View *view, ContactLanes *c) {
    (void)view;
    (void)c;
}

// Non-linear Gauss-Seidel: each point's anchors turn with their bodies before it is corrected.
// They lie on the cores, so that a circle's stays at its centre. Arms are written in the basis of
// the normal and the tangent.
KERNEL void project_contacts(const View *view, uint32_t batch, const ContactLanes *c) {
    const Tuning *tuning = &view->tuning;
    const Records records = contact_records(view, batch);
    const Wide4 heights = load_record_row(&records, CONTACT_ROW(core_height));
    MotionPair shifts = gather(view->shifts, &c->bodies);
    for (int i = 0; i < 2; i++) {
        const WideVec start_a = {heights.at[2], -c->frame.arms[i].a};
        const WideVec start_b = {heights.at[3], -c->frame.arms[i].b};
        const WideVec arm_a = wvec_rotate(wide_rotation(shifts.a.angle), start_a);
        const WideVec arm_b = wvec_rotate(wide_rotation(shifts.b.angle), start_b);
        const Wide separation = c->start_separation[i] +
                                rate_along(&shifts, c->frame.normal, (Arms){WIDE_ZERO, WIDE_ZERO}) +
                                ((arm_b.x - start_b.x) - (arm_a.x - start_a.x));
        const Arms arms = {-arm_a.y, -arm_b.y};
        const Wide impulse = -projection_error(tuning, separation) * mass_along(&c->bodies, arms);
        push_along(&shifts, &c->bodies, c->frame.normal, impulse, arms_scale(impulse, arms));
    }
    scatter(view->shifts, &c->bodies, shifts);
}

// `total` is the impulse along the normal over the step.
KERNEL void store_rows(const Records *records, float inverse_h, const ContactLanes *c, Wide total) {
    Wide4 row = load_record_row(records, CONTACT_ROW(separation));
    row.at[0] = c->points[0].separation;
    row.at[1] = c->points[1].separation;
    store_record_row(records, CONTACT_ROW(separation), row);
    store_record_row(records, CONTACT_ROW(normal_force),
                     (Wide4){{inverse_h * c->points[0].impulse, inverse_h * c->points[1].impulse,
                              inverse_h * c->frame.tangent_impulse, total}});
}
