// The frame in which a contact is solved.
//
// Its axes are two tangents and the normal, and its origin is the first point. There the motion of
// B against A splits into two triples, and the impulses with it:
//     pressing   along the normal, and about each tangent
//     sliding    along each tangent, and about the normal
// A point at u·t₁ + v·t₂ has the lever (a, b) = (v, −u). It parts at  pressing·(1, a, b),  and
// slides at  sliding·(1, 0, −a)  and  sliding·(0, 1, −b).  So however many points there are, the
// bodies are read once and pushed once.
#pragma once

#include "solver/kernel_bodies.h"

typedef struct Lever {
    Wide a, b;
} Lever;

typedef struct FrameMotion {
    WideVec pressing, sliding;
} FrameMotion;

typedef struct ContactFrame {
    WideVec normal, tangent[2];
    WideVec arm_a, arm_b;
    Lever levers[CONTACT_POINTS - 1]; // the first point has none
    // What impulses add to the rates of sliding: those of friction, and those of pressing.
    WideTensor give;
    WideVec drag[3];
    WideTensor pressing_give; // what those of pressing add to its own rates
    Wide twist_mass;
    WideVec friction_impulse; // as a triple of sliding
    bool struck;              // some lane is closing fast, face on
} ContactFrame;

typedef struct SurfaceLanes {
    WideVec speed;
    Wide rolling_resistance, rolling_radius;
    WideVec rolling_impulse;
} SurfaceLanes;

KERNEL WideVec origin_velocity(const MotionPair *v, const ContactFrame *f) {
    return wvec_add(
        wvec_sub(v->b.linear, v->a.linear),
        wvec_sub(wvec_cross(v->b.angular, f->arm_b), wvec_cross(v->a.angular, f->arm_a)));
}

KERNEL FrameMotion frame_motion(const MotionPair *v, const ContactFrame *f) {
    const WideVec linear = origin_velocity(v, f);
    const WideSpin angular = wvec_sub(v->b.angular, v->a.angular);
    return (FrameMotion){{wvec_dot(linear, f->normal), wvec_dot(angular, f->tangent[0]),
                          wvec_dot(angular, f->tangent[1])},
                         {wvec_dot(linear, f->tangent[0]), wvec_dot(linear, f->tangent[1]),
                          wvec_dot(angular, f->normal)}};
}

KERNEL WideVec along_tangents(const ContactFrame *f, Wide first, Wide second) {
    return wvec_add_scaled(wvec_scale(first, f->tangent[0]), second, f->tangent[1]);
}

// An impulse on B, and the opposite one on A. Each turns by its own moment.
KERNEL void push_pair(MotionPair *v, const BodyLanes *bodies, WideVec linear, WideSpin on_a,
                      WideSpin on_b) {
    v->a.linear = wvec_sub(v->a.linear, wvec_scale(bodies->a.mass, linear));
    v->a.angular = wvec_sub(v->a.angular, wtensor_times(bodies->a.moment, on_a));
    v->b.linear = wvec_add_scaled(v->b.linear, bodies->b.mass, linear);
    v->b.angular = wvec_add(v->b.angular, wtensor_times(bodies->b.moment, on_b));
}

KERNEL void push_origin(MotionPair *v, const BodyLanes *bodies, const ContactFrame *f,
                        WideVec linear, WideSpin couple) {
    push_pair(v, bodies, linear, wvec_add(couple, wvec_cross(f->arm_a, linear)),
              wvec_add(couple, wvec_cross(f->arm_b, linear)));
}

KERNEL void push_pressing(MotionPair *v, const BodyLanes *bodies, const ContactFrame *f,
                          WideVec p) {
    push_origin(v, bodies, f, wvec_scale(p.x, f->normal), along_tangents(f, p.y, p.z));
}

KERNEL void push_frame(MotionPair *v, const BodyLanes *bodies, const ContactFrame *f,
                       FrameMotion impulse) {
    const WideVec p = impulse.pressing;
    const WideVec s = impulse.sliding;
    push_origin(v, bodies, f, wvec_add_scaled(along_tangents(f, s.x, s.y), p.x, f->normal),
                wvec_add_scaled(along_tangents(f, p.y, p.z), s.z, f->normal));
}

// The part of a triple of pressing that one point has.
KERNEL Wide at_point(const ContactFrame *f, int point, WideVec pressing) {
    return point == 0 ? pressing.x
                      : pressing.x + (f->levers[point - 1].a * pressing.y +
                                      f->levers[point - 1].b * pressing.z);
}

// The reverse: what impulses on the points come to.
KERNEL WideVec pressing_of(const ContactFrame *f, const Wide impulse[CONTACT_POINTS]) {
    WideVec sum = {impulse[0] + impulse[1], impulse[1] * f->levers[0].a,
                   impulse[1] * f->levers[0].b};
#pragma GCC unroll 2
    for (int i = 2; i < CONTACT_POINTS; i++) {
        const Lever lever = f->levers[i - 1];
        sum = wvec_add(sum, (WideVec){impulse[i], impulse[i] * lever.a, impulse[i] * lever.b});
    }
    return sum;
}

// J·M⁻¹·Jᵀ, in the frame.
typedef struct FrameGive {
    WideTensor pressing, sliding;
    WideVec drag[3]; // by rate of sliding
} FrameGive;

KERNEL WideVec in_frame(const ContactFrame *f, WideVec a) {
    return (WideVec){wvec_dot(a, f->tangent[0]), wvec_dot(a, f->tangent[1]),
                     wvec_dot(a, f->normal)};
}

// One body's part, with W its inverse inertia and r its arm, both in the frame. A unit impulse
// along an axis e turns it by W·(r × e), and moves the origin by that × r.
KERNEL FrameGive body_give(const ContactFrame *f, const WideMass *body, WideVec arm) {
    const WideVec r = in_frame(f, arm);
    const WideVec first = in_frame(f, wtensor_times(body->moment, f->tangent[0]));
    const WideVec second = in_frame(f, wtensor_times(body->moment, f->tangent[1]));
    const Wide zz = wvec_dot(f->normal, wtensor_times(body->moment, f->normal));
    const WideVec w[3] = {first, {first.y, second.y, second.z}, {first.z, second.z, zz}};
    const WideVec turn_x = wvec_sub(wvec_scale(r.z, w[1]), wvec_scale(r.y, w[2]));
    const WideVec turn_y = wvec_sub(wvec_scale(r.x, w[2]), wvec_scale(r.z, w[0]));
    const WideVec turn_z = wvec_sub(wvec_scale(r.y, w[0]), wvec_scale(r.x, w[1]));
    const WideVec move_x = wvec_cross(turn_x, r);
    const WideVec move_y = wvec_cross(turn_y, r);
    const WideVec move_z = wvec_cross(turn_z, r);
    return (FrameGive){
        {body->mass + move_z.z, w[0].x, w[1].y, turn_z.x, turn_z.y, w[0].y},
        {body->mass + move_x.x, body->mass + move_y.y, zz, move_x.y, turn_x.z, turn_y.z},
        {{move_x.z, turn_x.x, turn_x.y},
         {move_y.z, turn_y.x, turn_y.y},
         {turn_z.z, w[2].x, w[2].y}}};
}
