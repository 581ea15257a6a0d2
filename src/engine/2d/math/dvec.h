// Double-precision vectors, for world positions and everything outside the solver.
#pragma once

#include "engine/common/scalar.h"
#include "engine/common/trig.h"
#include "physim/types.h"

#include <math.h>

#define DIMENSIONS 2

typedef PhysimVec2 DVec;
typedef CosSin DRot;
typedef double DSpin; // an angular velocity, a turn or a torque

#define DROT_IDENTITY ((DRot){1, 0})

static inline DVec dvec_add(DVec a, DVec b) {
    return (DVec){a.x + b.x, a.y + b.y};
}

static inline DVec dvec_sub(DVec a, DVec b) {
    return (DVec){a.x - b.x, a.y - b.y};
}

static inline DVec dvec_scale(double s, DVec a) {
    return (DVec){s * a.x, s * a.y};
}

static inline DVec dvec_neg(DVec a) {
    return (DVec){-a.x, -a.y};
}

// a + s·b
static inline DVec dvec_add_scaled(DVec a, double s, DVec b) {
    return (DVec){a.x + s * b.x, a.y + s * b.y};
}

static inline DVec dvec_lerp(DVec a, DVec b, double t) {
    return dvec_add_scaled(a, t, dvec_sub(b, a));
}

static inline double dvec_dot(DVec a, DVec b) {
    return a.x * b.x + a.y * b.y;
}

static inline double dvec_cross(DVec a, DVec b) {
    return a.x * b.y - a.y * b.x;
}

// A quarter turn counter-clockwise.
static inline DVec dvec_left(DVec a) {
    return (DVec){-a.y, a.x};
}

static inline DVec dvec_right(DVec a) {
    return (DVec){a.y, -a.x};
}

static inline double dvec_length(DVec a) {
    return sqrt(dvec_dot(a, a));
}

static inline double dvec_distance(DVec a, DVec b) {
    return dvec_length(dvec_sub(b, a));
}

// Zero stays zero.
static inline DVec dvec_unit(DVec a) {
    const double length = dvec_length(a);
    return length > 0 ? (DVec){a.x / length, a.y / length} : (DVec){0, 0};
}

static inline DVec dvec_rotate(CosSin q, DVec a) {
    return (DVec){q.c * a.x - q.s * a.y, q.s * a.x + q.c * a.y};
}

static inline DVec dvec_unrotate(CosSin q, DVec a) {
    return (DVec){q.c * a.x + q.s * a.y, q.c * a.y - q.s * a.x};
}

static inline bool dvec_is_finite(DVec a) {
    return isfinite(a.x) && isfinite(a.y);
}

static inline bool dvec_is_zero(DVec a) {
    return a.x == 0 && a.y == 0;
}

// At least its length, with no square root.
static inline double dvec_taxicab(DVec a) {
    return fabs(a.x) + fabs(a.y);
}

static inline DSpin dspin_add(DSpin a, DSpin b) {
    return a + b;
}

static inline DSpin dspin_sub(DSpin a, DSpin b) {
    return a - b;
}

static inline DSpin dspin_scale(double s, DSpin a) {
    return s * a;
}

static inline double dspin_dot(DSpin a, DSpin b) {
    return a * b;
}

static inline double dspin_size(DSpin a) {
    return fabs(a);
}

// ω × r
static inline DVec dspin_cross(DSpin a, DVec arm) {
    return dvec_scale(a, dvec_left(arm));
}

static inline bool dspin_is_zero(DSpin a) {
    return a == 0;
}

static inline DSpin dspin_capped(DSpin a, double most) {
    return dclamp(a, -most, most);
}

// No part of it is larger, or is not a number.
static inline bool dvec_is_within(DVec a, double most) {
    return fabs(a.x) <= most && fabs(a.y) <= most;
}

static inline DVec dvec_divided(DVec a, double divisor) {
    return (DVec){a.x / divisor, a.y / divisor};
}

// The unit vector of its greatest part.
static inline DVec dvec_major_axis(DVec a) {
    return a.x >= a.y ? (DVec){1, 0} : (DVec){0, 1};
}

// The share of the way from one spin that is within `most` to one that is not, at which it leaves.
static inline double dspin_share_within(DSpin first, DSpin last, double most) {
    return (copysign(most, last) - first) / (last - first);
}

static inline DSpin dspin_divided(DSpin a, double divisor) {
    return a / divisor;
}

// As dvec_unit(), for one that is not zero but whose square may be.
static inline DVec dvec_direction(DVec a) {
    const double largest = dmax(fabs(a.x), fabs(a.y));
    return dvec_unit((DVec){a.x / largest, a.y / largest});
}

static inline DVec dvec_over(DVec a, double s) {
    return (DVec){a.x / s, a.y / s};
}

static inline DSpin dspin_over(DSpin a, double s) {
    return a / s;
}

// On every axis.
static inline bool dvec_at_most(DVec a, DVec b) {
    return a.x <= b.x && a.y <= b.y;
}
