// Single-precision vectors, for geometry relative to a body or a pair.
#pragma once

#include "math/dvec.h"

typedef struct Vec {
    float x, y;
} Vec;

typedef float Spin;
typedef float Tensor; // what takes one spin to another, such as an inverse inertia

// A rotation, as its cosine and sine.
typedef struct Rot {
    float c, s;
} Rot;

static inline Vec vec_from(DVec a) {
    return (Vec){(float)a.x, (float)a.y};
}

static inline DVec dvec_from(Vec a) {
    return (DVec){a.x, a.y};
}

static inline Rot rot_from(CosSin q) {
    return (Rot){(float)q.c, (float)q.s};
}

static inline CosSin drot_from(Rot q) {
    return (CosSin){q.c, q.s};
}

static inline Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y};
}

static inline Vec vec_sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y};
}

static inline Vec vec_scale(float s, Vec a) {
    return (Vec){s * a.x, s * a.y};
}

static inline Vec vec_neg(Vec a) {
    return (Vec){-a.x, -a.y};
}

// a + s·b
static inline Vec vec_add_scaled(Vec a, float s, Vec b) {
    return (Vec){a.x + s * b.x, a.y + s * b.y};
}

static inline float vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y;
}

static inline float vec_cross(Vec a, Vec b) {
    return a.x * b.y - a.y * b.x;
}

// A quarter turn counter-clockwise.
static inline Vec vec_left(Vec a) {
    return (Vec){-a.y, a.x};
}

static inline float vec_length(Vec a) {
    return sqrtf(vec_dot(a, a));
}

// The same on every axis.
static inline Vec vec_of(float value) {
    return (Vec){value, value};
}

static inline float vec_at(Vec a, int axis) {
    return axis == 0 ? a.x : a.y;
}

static inline Vec vec_min(Vec a, Vec b) {
    return (Vec){minf(a.x, b.x), minf(a.y, b.y)};
}

static inline Vec vec_max(Vec a, Vec b) {
    return (Vec){maxf(a.x, b.x), maxf(a.y, b.y)};
}

static inline Vec vec_abs(Vec a) {
    return (Vec){fabsf(a.x), fabsf(a.y)};
}

static inline float vec_sum(Vec a) {
    return a.x + a.y;
}

// On every axis. It uses & to avoid branches that cannot be predicted.
static inline bool vec_at_most(Vec a, Vec b) {
    return (a.x <= b.x) & (a.y <= b.y);
}

static inline Vec vec_rotate(Rot q, Vec a) {
    return (Vec){q.c * a.x - q.s * a.y, q.s * a.x + q.c * a.y};
}

static inline Vec vec_unrotate(Rot q, Vec a) {
    return (Vec){q.c * a.x + q.s * a.y, q.c * a.y - q.s * a.x};
}

// The rotation that takes `from` to `to`.
static inline Rot rot_between(Rot from, Rot to) {
    return (Rot){from.c * to.c + from.s * to.s, from.c * to.s - from.s * to.c};
}

static inline float vec_taxicab(Vec a) {
    return fabsf(a.x) + fabsf(a.y);
}

static inline bool vec_is_zero(Vec a) {
    return (a.x == 0) & (a.y == 0);
}

static inline Spin spin_from(DSpin a) {
    return (float)a;
}

static inline DSpin dspin_from(Spin a) {
    return a;
}

static inline Spin spin_add(Spin a, Spin b) {
    return a + b;
}

static inline Spin spin_sub(Spin a, Spin b) {
    return a - b;
}

static inline Spin spin_scale(float s, Spin a) {
    return s * a;
}

static inline float spin_dot(Spin a, Spin b) {
    return a * b;
}

static inline float spin_size(Spin a) {
    return fabsf(a);
}

static inline Vec spin_cross(Spin a, Vec arm) {
    return vec_scale(a, vec_left(arm));
}

static inline bool spin_is_zero(Spin a) {
    return a == 0;
}

static inline Spin tensor_times(Tensor t, Spin a) {
    return t * a;
}

static inline bool tensor_is_zero(Tensor t) {
    return t == 0;
}

static inline DSpin tensor_times_exactly(Tensor t, DSpin a) {
    return t * a;
}
