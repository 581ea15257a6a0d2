// Single-precision vectors, for geometry relative to a body or a pair.
#pragma once

#include "math/dvec.h"

typedef struct Vec {
    float x, y, z;
} Vec;

typedef Vec Spin;

// A rotation, as a unit quaternion.
typedef struct Rot {
    float x, y, z, w;
} Rot;

static inline Vec vec_from(DVec a) {
    return (Vec){(float)a.x, (float)a.y, (float)a.z};
}

static inline DVec dvec_from(Vec a) {
    return (DVec){a.x, a.y, a.z};
}

static inline Rot rot_from(DRot q) {
    return (Rot){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

static inline DRot drot_from(Rot q) {
    return (DRot){q.x, q.y, q.z, q.w};
}

static inline Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec vec_sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec vec_scale(float s, Vec a) {
    return (Vec){s * a.x, s * a.y, s * a.z};
}

static inline Vec vec_neg(Vec a) {
    return (Vec){-a.x, -a.y, -a.z};
}

// a + s·b
static inline Vec vec_add_scaled(Vec a, float s, Vec b) {
    return vec_add(a, vec_scale(s, b));
}

static inline float vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec vec_cross(Vec a, Vec b) {
    return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec_length(Vec a) {
    return sqrtf(vec_dot(a, a));
}

// At least its length, with no square root.
static inline float vec_taxicab(Vec a) {
    return fabsf(a.x) + fabsf(a.y) + fabsf(a.z);
}

static inline bool vec_is_zero(Vec a) {
    return (a.x == 0) & (a.y == 0) & (a.z == 0);
}

// The same on every axis.
static inline Vec vec_of(float value) {
    return (Vec){value, value, value};
}

static inline float vec_at(Vec a, int axis) {
    return (const float[]){a.x, a.y, a.z}[axis];
}

static inline Vec vec_min(Vec a, Vec b) {
    return (Vec){minf(a.x, b.x), minf(a.y, b.y), minf(a.z, b.z)};
}

static inline Vec vec_max(Vec a, Vec b) {
    return (Vec){maxf(a.x, b.x), maxf(a.y, b.y), maxf(a.z, b.z)};
}

static inline Vec vec_abs(Vec a) {
    return (Vec){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}

static inline float vec_sum(Vec a) {
    return a.x + a.y + a.z;
}

// On every axis. It uses & to avoid branches that cannot be predicted.
static inline bool vec_at_most(Vec a, Vec b) {
    return (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
}

static inline Vec vec_rotate(Rot q, Vec a) {
    const Vec axis = {q.x, q.y, q.z};
    const Vec twice = vec_scale(2, vec_cross(axis, a));
    return vec_add(vec_add_scaled(a, q.w, twice), vec_cross(axis, twice));
}

static inline Vec vec_unrotate(Rot q, Vec a) {
    return vec_rotate((Rot){-q.x, -q.y, -q.z, q.w}, a);
}

// The rotation `to`, in the frame of `from`.
static inline Rot rot_between(Rot from, Rot to) {
    const Vec u = {-from.x, -from.y, -from.z};
    const Vec v = {to.x, to.y, to.z};
    const Vec axis = vec_add(vec_add_scaled(vec_scale(from.w, v), to.w, u), vec_cross(u, v));
    return (Rot){axis.x, axis.y, axis.z, from.w * to.w - vec_dot(u, v)};
}

#define spin_from vec_from
#define dspin_from dvec_from
#define spin_add vec_add
#define spin_sub vec_sub
#define spin_scale vec_scale
#define spin_dot vec_dot
#define spin_size vec_length
#define spin_cross vec_cross
#define spin_is_zero vec_is_zero

// A symmetric matrix.
typedef struct Tensor {
    float xx, yy, zz, xy, xz, yz;
} Tensor;

static inline Tensor tensor_from(PhysimMat3 m) {
    return (Tensor){(float)m.x.x, (float)m.y.y, (float)m.z.z,
                    (float)m.x.y, (float)m.x.z, (float)m.y.z};
}

static inline PhysimMat3 mat3_from_tensor(Tensor t) {
    return (PhysimMat3){{t.xx, t.xy, t.xz}, {t.xy, t.yy, t.yz}, {t.xz, t.yz, t.zz}};
}

static inline Spin tensor_times(Tensor t, Spin a) {
    return (Spin){t.xx * a.x + t.xy * a.y + t.xz * a.z, t.xy * a.x + t.yy * a.y + t.yz * a.z,
                  t.xz * a.x + t.yz * a.y + t.zz * a.z};
}

// For one that is positive semi-definite.
static inline bool tensor_is_zero(Tensor t) {
    return t.xx + t.yy + t.zz == 0;
}

static inline DSpin tensor_times_exactly(Tensor t, DSpin a) {
    return mat3_times(mat3_from_tensor(t), a);
}
