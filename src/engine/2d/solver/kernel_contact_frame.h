// The Jacobians of a contact's two points, and of its friction.
//
// Each point has  Ċ = n·(vB − vA) + armB·ωB − armA·ωA,  where an arm is r × n for r from a centre
// of mass to the point, and  1/m = 1/mA + 1/mB + armA²/IA + armB²/IB.  The two points lie in one
// plane, where one friction row does all that two would.
#pragma once

#include "solver/kernel_bodies.h"

typedef struct Arms {
    Wide a, b;
} Arms;

typedef struct ContactFrame {
    WideVec normal;
    Arms arms[2], tangent_arms;
    Wide drag[2]; // how much an impulse on a point lessens the one that friction needs
    Wide tangent_mass, tangent_impulse;
} ContactFrame;

typedef struct SurfaceLanes {
    Wide belt_rate; // the rate of sliding at which friction has nothing to do
    Wide rolling_resistance, rolling_radius, rolling_mass, rolling_impulse;
} SurfaceLanes;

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
