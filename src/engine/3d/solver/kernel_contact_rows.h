// A contact's rows in space: up to four points, and friction over the patch that they span.
#pragma once

#include "solver/kernel_block.h"
#include "solver/kernel_friction.h"

KERNEL void rates_from(const ContactLanes *c, WideVec pressing, Wide rate[CONTACT_POINTS]) {
    FOR_EACH_POINT (i) {
        rate[i] = at_point(&c->frame, i, pressing);
    }
}

KERNEL void point_rates(const MotionPair *v, const ContactLanes *c, Wide rate[CONTACT_POINTS]) {
    rates_from(c, frame_motion(v, &c->frame).pressing, rate);
}

KERNEL void push_points(MotionPair *v, const ContactLanes *c, const Wide impulse[CONTACT_POINTS]) {
    push_pressing(v, &c->bodies, &c->frame, pressing_of(&c->frame, impulse));
}

KERNEL void push_point(MotionPair *v, const ContactLanes *c, int point, Wide impulse) {
    Wide impulses[CONTACT_POINTS] = {WIDE_ZERO};
    impulses[point] = impulse;
    push_points(v, c, impulses);
}

// A Contact's vectors, as they lie across its rows.
typedef struct ContactGeometry {
    WideVec normal;
    Wide friction;
    WideVec arm[2];
    Wide deep, seam_sign;
    WideVec spread[CONTACT_POINTS - 1];
    Wide core_height[2], restitution;
} ContactGeometry;

enum {
    GEOMETRY_ROWS = CONTACT_ROW(separation),
};

typedef union GeometryRows {
    ContactGeometry fields;
    Wide4 rows[GEOMETRY_ROWS];
} GeometryRows;

_Static_assert(sizeof(ContactGeometry) == GEOMETRY_ROWS * sizeof(Wide4), "it mirrors a Contact");

KERNEL ContactGeometry load_geometry(const Records *records) {
    GeometryRows geometry;
#pragma GCC unroll 8
    for (int row = 0; row < GEOMETRY_ROWS; row++) {
        geometry.rows[row] = load_record_row(records, row);
    }
    return geometry.fields;
}

// `warm` turns a force into the impulse to start from.
KERNEL void load_contacts(const Records *records, float warm, ContactLanes *c) {
    const ContactGeometry geometry = load_geometry(records);
    const Wide4 separations = load_record_row(records, CONTACT_ROW(separation));
    const Wide4 forces = load_record_row(records, CONTACT_ROW(normal_force));
    const Wide4 friction = load_record_row(records, CONTACT_ROW(friction_force));
    ContactFrame *f = &c->frame;
    f->normal = geometry.normal;
    wvec_frame(f->normal, &f->tangent[0], &f->tangent[1]);
    f->arm_a = geometry.arm[SIDE_A];
    f->arm_b = geometry.arm[SIDE_B];
    c->friction = geometry.friction;
    c->restitution = geometry.restitution;
    FOR_EACH_POINT (i) {
        c->points[i].separation = separations.at[i];
        c->points[i].impulse = warm * forces.at[i];
        if (i > 0) {
            const WideVec spread = in_frame(f, geometry.spread[i - 1]);
            f->levers[i - 1] = (Lever){spread.y, -spread.x};
        }
    }
    const WideVec force = in_frame(f, wvec_from_row(friction));
    const Wide twist = friction.at[3] + twist_of_force(find_patch(c).center, force);
    f->friction_impulse = wvec_scale(wide_of(warm), (WideVec){force.x, force.y, twist});
}

// In m/s. What is slower leaves too little unevenness to matter.
#define STRIKING_SPEED 1.0F

// Whether more than one point began the step closing at that speed.
KERNEL Mask is_face_struck(const ContactLanes *c) {
    Wide closing = WIDE_ZERO;
    FOR_EACH_POINT (i) {
        closing += wide_count((c->start_rate[i] < -STRIKING_SPEED) &
                              (c->start_separation[i] < NO_POINT / 2));
    }
    return closing > 1.0F;
}

KERNEL void weigh_contacts(ContactLanes *c) {
    ContactFrame *f = &c->frame;
    f->struck = mask_any(is_face_struck(c));
    const FrameGive a = body_give(f, &c->bodies.a, f->arm_a);
    const FrameGive b = body_give(f, &c->bodies.b, f->arm_b);
    const WideTensor pressing = wtensor_add(a.pressing, b.pressing);
    f->pressing_give = pressing;
    f->give = wtensor_add(a.sliding, b.sliding);
    // What is left about a locked axis is rounding.
    f->twist_mass = wide_inverse(f->give.zz, 1e-6F * (pressing.yy + pressing.zz));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        f->drag[i] = wvec_add(a.drag[i], b.drag[i]);
    }
    FOR_EACH_POINT (i) {
        const WideVec moved =
            i == 0 ? (WideVec){pressing.xx, pressing.xy, pressing.xz}
                   : wtensor_times(pressing,
                                   (WideVec){wide_of(1), f->levers[i - 1].a, f->levers[i - 1].b});
        c->points[i].mass = 1.0F / wide_max(at_point(f, i, moved), wide_of(1e-30F));
#pragma GCC unroll 4
        for (int j = 0; j < i; j++) {
            c->relief[point_pair(j, i)] = c->points[i].mass * at_point(f, j, moved);
        }
    }
}

KERNEL void push_kept_impulses(MotionPair *v, const ContactLanes *c) {
    const PointLanes *p = c->points;
    const Wide impulses[] = {p[0].impulse, p[1].impulse, p[2].impulse, p[3].impulse};
    push_frame(v, &c->bodies, &c->frame,
               (FrameMotion){pressing_of(&c->frame, impulses), c->frame.friction_impulse});
}

KERNEL void drop_friction(ContactLanes *c, Mask dropped) {
    c->frame.friction_impulse = wvec_select(dropped, WVEC_ZERO, c->frame.friction_impulse);
}

// `belted` is a constant wherever it is passed, so that plain contacts pay nothing for conveyors.
KERNEL WideVec slip_rate(const ContactLanes *c, WideVec sliding, bool belted) {
    if (belted) {
        const WideVec speed = in_frame(&c->frame, c->surface.speed);
        return (WideVec){sliding.x + speed.x, sliding.y + speed.y, sliding.z};
    }
    return sliding;
}

KERNEL void solve_friction(MotionPair *v, ContactLanes *c, bool belted) {
    const ContactFrame *f = &c->frame;
    const WideVec change = solve_patch(c, slip_rate(c, frame_motion(v, f).sliding, belted));
    push_origin(v, &c->bodies, f, along_tangents(f, change.x, change.y),
                wvec_scale(change.z, f->normal));
}

// Takes the rates of pressing, and returns the change of impulse.
KERNEL WideVec press_points(ContactLanes *c, WideVec pressing, const Tuning *tuning,
                            const Softness *softness) {
    Wide rate[CONTACT_POINTS];
    Wide change[CONTACT_POINTS];
    rates_from(c, pressing, rate);
    solve_points(c, rate, tuning, softness, change);
    return pressing_of(&c->frame, change);
}

// The points, and then friction, which allows for them. The points go twice: once would favour the
// first so much that a tall stack leans.
KERNEL void solve_rows(MotionPair *v, ContactLanes *c, const Tuning *tuning,
                       const Softness *softness, bool belted) {
    const ContactFrame *f = &c->frame;
    const FrameMotion motion = frame_motion(v, f);
    const WideVec first = press_points(c, motion.pressing, tuning, softness);
    const WideVec left = wvec_add(motion.pressing, wtensor_times(f->pressing_give, first));
    const WideVec pressed = wvec_add(first, press_points(c, left, tuning, softness));
    const WideVec dragged = {wvec_dot(f->drag[0], pressed), wvec_dot(f->drag[1], pressed),
                             wvec_dot(f->drag[2], pressed)};
    const WideVec rubbed = solve_patch(c, wvec_add(slip_rate(c, motion.sliding, belted), dragged));
    push_frame(v, &c->bodies, f, (FrameMotion){pressed, rubbed});
}

// Brings each point's rate up to its target with impulses that only push: in turn, or `together`.
KERNEL void solve_targets(MotionPair *v, ContactLanes *c, const Wide target[CONTACT_POINTS],
                          bool together) {
    Wide rate[CONTACT_POINTS];
    Wide wanted[CONTACT_POINTS];
    Wide change[CONTACT_POINTS];
    point_rates(v, c, rate);
    FOR_EACH_POINT (i) {
        wanted[i] = c->points[i].mass * (target[i] - rate[i]);
        change[i] = wide_max(relieved(c, i, wanted[i], change, NULL), -c->points[i].impulse);
    }
    if (together && mask_any(has_second_point(c))) {
        solve_point_block(c, wanted, change);
    }
    FOR_EACH_POINT (i) {
        c->points[i].impulse += change[i];
    }
    push_points(v, c, change);
}

// Where a pass has much to change at more than one point of a struck face, it does so together.
__attribute__((noinline)) static void stop_faces_together(const View *view, ContactLanes *c) {
    const MotionPair v = gather(view->velocities, &c->bodies);
    Wide rate[CONTACT_POINTS];
    Wide target[CONTACT_POINTS];
    Wide before[CONTACT_POINTS];
    Wide jolted = WIDE_ZERO;
    point_rates(&v, c, rate);
    FOR_EACH_POINT (i) {
        const PointLanes *point = &c->points[i];
        target[i] = -wide_max(point->separation, WIDE_ZERO) * view->tuning.inverse_h;
        before[i] = point->impulse;
        const Wide change = wide_max(point->mass * (target[i] - rate[i]), -point->impulse);
        jolted += wide_count(wide_abs(change) > STRIKING_SPEED * point->mass);
    }
    const Mask acts = is_face_struck(c) & (jolted > 1.0F);
    if (!mask_any(acts)) {
        return;
    }
    MotionPair stopped = v;
    solve_targets(&stopped, c, target, true);
    FOR_EACH_POINT (i) {
        c->points[i].impulse = wide_select(acts, c->points[i].impulse, before[i]);
    }
    scatter(view->velocities, &c->bodies, select_motions(acts, stopped, v));
}

// Four points in turn would stop a face unevenly, and a body that comes away at once would keep
// that as a spin and a sideways kick.
KERNEL void stop_struck_faces(const View *view, ContactLanes *c) {
    if (c->frame.struck) {
        stop_faces_together(view, c);
    }
}

// Non-linear Gauss-Seidel: each point's anchors turn with their bodies before it is corrected.
// They lie on the cores, so that a sphere's stays at its centre.
KERNEL void project_contacts(const View *view, uint32_t batch, const ContactLanes *c) {
    const Records records = contact_records(view, batch);
    const ContactGeometry geometry = load_geometry(&records);
    const BodyLanes *bodies = &c->bodies;
    const WideVec n = c->frame.normal;
    MotionPair shifts = gather(view->shifts, bodies);
    for (int i = 0; i < CONTACT_POINTS; i++) {
        Wide separation =
            c->start_separation[i] + wvec_dot(n, wvec_sub(shifts.b.linear, shifts.a.linear));
        WideSpin moment[2];
        for (Side side = SIDE_A; side <= SIDE_B; side++) {
            const WideVec arm = geometry.arm[side];
            const WideVec core =
                wvec_add_scaled(arm, geometry.core_height[side] - wvec_dot(arm, n), n);
            const WideVec start = i == 0 ? core : wvec_add(core, geometry.spread[i - 1]);
            const WideSpin turn = side == SIDE_A ? shifts.a.angular : shifts.b.angular;
            const WideVec turned = wvec_rotate(wide_rotation(turn), start);
            separation += (side == SIDE_A ? -1.0F : 1.0F) * wvec_dot(n, wvec_sub(turned, start));
            moment[side] = wvec_cross(turned, n);
        }
        const Wide give =
            (bodies->a.mass + bodies->b.mass) +
            wvec_dot(moment[SIDE_A], wtensor_times(bodies->a.moment, moment[SIDE_A])) +
            wvec_dot(moment[SIDE_B], wtensor_times(bodies->b.moment, moment[SIDE_B]));
        const Wide impulse =
            -projection_error(&view->tuning, separation) / wide_max(give, wide_of(1e-30F));
        push_pair(&shifts, bodies, wvec_scale(impulse, n), wvec_scale(impulse, moment[SIDE_A]),
                  wvec_scale(impulse, moment[SIDE_B]));
    }
    scatter(view->shifts, bodies, shifts);
}

// `total` is the impulse along the normal over the step.
KERNEL void store_rows(const Records *records, float inverse_h, const ContactLanes *c, Wide total) {
    Wide4 separations;
    Wide4 forces;
    FOR_EACH_POINT (i) {
        separations.at[i] = c->points[i].separation;
        forces.at[i] = inverse_h * c->points[i].impulse;
    }
    const WideVec friction = wvec_scale(wide_of(inverse_h), c->frame.friction_impulse);
    store_record_row(records, CONTACT_ROW(separation), separations);
    store_record_row(records, CONTACT_ROW(normal_force), forces);
    store_record_row(records, CONTACT_ROW(friction_force),
                     row_from_wvec(along_tangents(&c->frame, friction.x, friction.y),
                                   friction.z - twist_of_force(find_patch(c).center, friction)));
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < LANES; lane++) {
        ((Contact *)records->first_row[lane])->impulse = wide_lane(total, lane);
    }
}
