// Vectors, rotations and matrices of space, in double precision.
#pragma once

#include "engine/common/scalar.h"
#include "engine/common/trig.h"
#include "physim/3d/types.h"

#include <math.h>

static inline PhysimVec3 vec3_add(PhysimVec3 a, PhysimVec3 b) {
    return (PhysimVec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline PhysimVec3 vec3_sub(PhysimVec3 a, PhysimVec3 b) {
    return (PhysimVec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline PhysimVec3 vec3_scale(double s, PhysimVec3 a) {
    return (PhysimVec3){s * a.x, s * a.y, s * a.z};
}

static inline PhysimVec3 vec3_neg(PhysimVec3 a) {
    return (PhysimVec3){-a.x, -a.y, -a.z};
}

// a + s·b
static inline PhysimVec3 vec3_add_scaled(PhysimVec3 a, double s, PhysimVec3 b) {
    return vec3_add(a, vec3_scale(s, b));
}

static inline PhysimVec3 vec3_lerp(PhysimVec3 a, PhysimVec3 b, double t) {
    return vec3_add_scaled(a, t, vec3_sub(b, a));
}

// Part by part.
static inline PhysimVec3 vec3_product(PhysimVec3 a, PhysimVec3 b) {
    return (PhysimVec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline double vec3_dot(PhysimVec3 a, PhysimVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline PhysimVec3 vec3_cross(PhysimVec3 a, PhysimVec3 b) {
    return (PhysimVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(PhysimVec3 a) {
    return sqrt(vec3_dot(a, a));
}

static inline double vec3_distance(PhysimVec3 a, PhysimVec3 b) {
    return vec3_length(vec3_sub(b, a));
}

// From 0 to π.
static inline double vec3_angle(PhysimVec3 a, PhysimVec3 b) {
    return trig_atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

// Zero stays zero.
static inline PhysimVec3 vec3_unit(PhysimVec3 a) {
    const double length = vec3_length(a);
    return length > 0 ? (PhysimVec3){a.x / length, a.y / length, a.z / length} : (PhysimVec3){0};
}

// Some unit vector at right angles to one that is not zero.
static inline PhysimVec3 vec3_across(PhysimVec3 a) {
    return vec3_unit(fabs(a.x) > fabs(a.z) ? (PhysimVec3){-a.y, a.x, 0}
                                           : (PhysimVec3){0, -a.z, a.y});
}

static inline bool vec3_is_zero(PhysimVec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

static inline bool vec3_is_finite(PhysimVec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

#define QUAT_IDENTITY ((PhysimQuat){0, 0, 0, 1})

static inline PhysimVec3 quat_vector(PhysimQuat q) {
    return (PhysimVec3){q.x, q.y, q.z};
}

static inline PhysimQuat quat_of(PhysimVec3 vector, double w) {
    return (PhysimQuat){vector.x, vector.y, vector.z, w};
}

static inline double quat_dot(PhysimQuat a, PhysimQuat b) {
    return vec3_dot(quat_vector(a), quat_vector(b)) + a.w * b.w;
}

static inline PhysimQuat quat_inverse(PhysimQuat q) {
    return (PhysimQuat){-q.x, -q.y, -q.z, q.w};
}

// First b, then a.
static inline PhysimQuat quat_mul(PhysimQuat a, PhysimQuat b) {
    const PhysimVec3 u = quat_vector(a);
    const PhysimVec3 v = quat_vector(b);
    return quat_of(vec3_add(vec3_add_scaled(vec3_scale(a.w, v), b.w, u), vec3_cross(u, v)),
                   a.w * b.w - vec3_dot(u, v));
}

// One that is of unit length but for rounding stays as it is, so a second call changes nothing.
static inline PhysimQuat quat_unit(PhysimQuat q) {
    const double square = quat_dot(q, q);
    const double scale = fabs(square - 1) < 0x1p-48 ? 1 : 1 / sqrt(square);
    return quat_of(vec3_scale(scale, quat_vector(q)), scale * q.w);
}

static inline PhysimVec3 quat_rotate(PhysimQuat q, PhysimVec3 a) {
    const PhysimVec3 twice = vec3_scale(2, vec3_cross(quat_vector(q), a));
    return vec3_add(vec3_add_scaled(a, q.w, twice), vec3_cross(quat_vector(q), twice));
}

static inline PhysimVec3 quat_unrotate(PhysimQuat q, PhysimVec3 a) {
    return quat_rotate(quat_inverse(q), a);
}

// The turn about a vector by its length.
static inline PhysimQuat quat_from_turn(PhysimVec3 turn) {
    const double h = vec3_dot(turn, turn) / 4; // the square of the half angle
    if (h < 0x1p-8) { // the series' first missing terms are below a double's precision
        const double sinc =
            1 + h * (-1.0 / 6 + h * (1.0 / 120 + h * (-1.0 / 5040 + h * (1.0 / 362880))));
        const double cosine =
            1 + h * (-0.5 + h * (1.0 / 24 + h * (-1.0 / 720 + h * (1.0 / 40320))));
        return quat_of(vec3_scale(sinc / 2, turn), cosine);
    }
    const double half = sqrt(h);
    const CosSin parts = trig_cos_sin(half);
    return quat_of(vec3_scale(parts.s / (2 * half), turn), parts.c);
}

// The reverse, the short way.
static inline PhysimVec3 quat_turn(PhysimQuat q) {
    const double sine = vec3_length(quat_vector(q));
    const double scale = sine > 0 ? 2 * trig_atan2(sine, fabs(q.w)) / sine : 0;
    return vec3_scale(q.w < 0 ? -scale : scale, quat_vector(q));
}

// The turn that ends at a rotation and is nearest to a guess.
static inline PhysimVec3 quat_turn_near(PhysimQuat rotation, PhysimVec3 guess) {
    const PhysimVec3 shortest = quat_turn(rotation);
    const PhysimVec3 axis = vec3_unit(shortest);
    const double turns = floor(vec3_dot(vec3_sub(guess, shortest), axis) / (2 * TRIG_PI) + 0.5);
    return vec3_add_scaled(shortest, 2 * TRIG_PI * turns, axis);
}

// A rotation, and then a turn in the world's frame.
static inline PhysimQuat quat_turned(PhysimQuat q, PhysimVec3 turn) {
    return quat_unit(quat_mul(quat_from_turn(turn), q));
}

// The shortest turn in the world's frame that takes one rotation to another.
static inline PhysimVec3 quat_turn_between(PhysimQuat from, PhysimQuat to) {
    return quat_turn(quat_mul(to, quat_inverse(from)));
}

static inline PhysimMat3 mat3_diagonal(PhysimVec3 d) {
    return (PhysimMat3){{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}};
}

static inline PhysimVec3 mat3_times(PhysimMat3 m, PhysimVec3 a) {
    return (PhysimVec3){vec3_dot(m.x, a), vec3_dot(m.y, a), vec3_dot(m.z, a)};
}

static inline PhysimMat3 mat3_transpose(PhysimMat3 m) {
    return (PhysimMat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

static inline PhysimMat3 mat3_mul(PhysimMat3 a, PhysimMat3 b) {
    const PhysimMat3 columns = mat3_transpose(b);
    return (PhysimMat3){mat3_times(columns, a.x), mat3_times(columns, a.y),
                        mat3_times(columns, a.z)};
}

static inline PhysimMat3 mat3_add(PhysimMat3 a, PhysimMat3 b) {
    return (PhysimMat3){vec3_add(a.x, b.x), vec3_add(a.y, b.y), vec3_add(a.z, b.z)};
}

static inline PhysimMat3 mat3_scale(double s, PhysimMat3 m) {
    return (PhysimMat3){vec3_scale(s, m.x), vec3_scale(s, m.y), vec3_scale(s, m.z)};
}

// Zero for a matrix that has none.
static inline PhysimMat3 mat3_inverse(PhysimMat3 m) {
    const PhysimMat3 cofactors = {vec3_cross(m.y, m.z), vec3_cross(m.z, m.x), vec3_cross(m.x, m.y)};
    const double determinant = vec3_dot(m.x, cofactors.x);
    return mat3_scale(determinant != 0 ? 1 / determinant : 0, mat3_transpose(cofactors));
}

static inline PhysimMat3 mat3_from_quat(PhysimQuat q) {
    const PhysimVec3 t = vec3_scale(2, quat_vector(q));
    return (PhysimMat3){
        {1 - (t.y * q.y + t.z * q.z), t.x * q.y - t.z * q.w, t.x * q.z + t.y * q.w},
        {t.x * q.y + t.z * q.w, 1 - (t.x * q.x + t.z * q.z), t.y * q.z - t.x * q.w},
        {t.x * q.z - t.y * q.w, t.y * q.z + t.x * q.w, 1 - (t.x * q.x + t.y * q.y)}};
}

// R·m·Rᵀ
static inline PhysimMat3 mat3_rotated(PhysimQuat q, PhysimMat3 m) {
    const PhysimMat3 r = mat3_from_quat(q);
    return mat3_mul(mat3_mul(r, m), mat3_transpose(r));
}

// The inertia of a unit mass at the end of an arm: |r|²·1 − r·rᵀ.
static inline PhysimMat3 mat3_point_inertia(PhysimVec3 r) {
    return (PhysimMat3){{r.y * r.y + r.z * r.z, -r.x * r.y, -r.x * r.z},
                        {-r.x * r.y, r.x * r.x + r.z * r.z, -r.y * r.z},
                        {-r.x * r.z, -r.y * r.z, r.x * r.x + r.y * r.y}};
}
