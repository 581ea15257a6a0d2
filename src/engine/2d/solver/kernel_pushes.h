// The products of joints' rows with masses and velocities, in a plane. There a row has too few
// zeros for its form to matter.
#pragma once

#include "solver/kernel_forms.h"

KERNEL Wide row_rate(FormedRow of, const MotionPair *v) {
    return motion_dot(of.row->a, v->a) + motion_dot(of.row->b, v->b);
}

KERNEL Wide inertia_product(WideMass inertia, Motion first, Motion second) {
    return inertia.mass * (first.x * second.x + first.y * second.y) +
           inertia.moment * first.angle * second.angle;
}

// J₁·M⁻¹·J₂ᵀ
KERNEL Wide row_coupling(const BodyLanes *bodies, FormedRow first, FormedRow second) {
    return inertia_product(bodies->a, first.row->a, second.row->a) +
           inertia_product(bodies->b, first.row->b, second.row->b);
}

// Impulses on rows, which have all reached `v` once it is ended.
typedef struct Push {
    MotionPair *v;
    const BodyLanes *bodies;
} Push;

KERNEL void push_motion(Motion *v, WideMass inertia, Motion jacobian, Wide impulse) {
    v->x += inertia.mass * impulse * jacobian.x;
    v->y += inertia.mass * impulse * jacobian.y;
    v->angle += inertia.moment * impulse * jacobian.angle;
}

KERNEL void push_row(Push *push, FormedRow of, Wide impulse) {
    push_motion(&push->v->a, push->bodies->a, of.row->a, impulse);
    push_motion(&push->v->b, push->bodies->b, of.row->b, impulse);
}

KERNEL void end_push(const Push *push) {
    (void)push;
}

// The shifts that follow `before` with the small motions that have been added to it.
KERNEL MotionPair corrected_shifts(MotionPair before, MotionPair added_to) {
    (void)before;
    return added_to;
}

// What a batch needs to find its bodies' masses once they have turned.
typedef struct Moments {
    bool turn; // never, in a plane
} Moments;

KERNEL void note_moments(Moments *moments, const BodyLanes *bodies) {
    (void)bodies;
    moments->turn = false;
}

KERNEL void turn_moments(BodyLanes *bodies, const Moments *moments, WideRot a, WideRot b) {
    (void)bodies, (void)moments, (void)a, (void)b;
}

KERNEL Wide taxicab_length(WideVec a) {
    return wide_abs(a.x) + wide_abs(a.y);
}

// How fast a unit force, which balanced on the arms before they turned, sets a body spinning up.
KERNEL Wide stray_turning(const BodyLanes *bodies, const WideFrame *frame, bool slides,
                          const MotionPair *v) {
    const Wide spin_a = wide_abs(v->a.angle);
    const Wide spin_b = wide_abs(v->b.angle);
    const Wide lever_a =
        taxicab_length(frame->arm_a) + (slides ? taxicab_length(frame->gap) : WIDE_ZERO);
    return wide_max(bodies->a.moment * lever_a * spin_a, bodies->b.moment *
                                                             taxicab_length(frame->arm_b) *
                                                             (slides ? spin_a + spin_b : spin_b));
}

// The same for a torque, which has nowhere to stray to.
KERNEL Wide stray_twisting(const BodyLanes *bodies, WideSpin torque, const MotionPair *v) {
    (void)bodies, (void)torque, (void)v;
    return WIDE_ZERO;
}
