// Single-precision vectors, for geometry relative to a body or a pair.
#pragma once

#include "engine/2d/math/dvec.h"

typedef struct Vec {
    float x, y;
} Vec;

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

static inline CosSin cos_sin_from(Rot q) {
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

// Compare and select, because fminf and fmaxf treat signed zeros differently between processors.
static inline float minf(float a, float b) {
    return a < b ? a : b;
}

static inline float maxf(float a, float b) {
    return a > b ? a : b;
}

static inline float clampf(float value, float low, float high) {
    return minf(maxf(value, low), high);
}
