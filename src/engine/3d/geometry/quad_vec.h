// Four vectors at a time.
#pragma once

#include "engine/common/quad.h"
#include "math/vec.h"

typedef struct QuadVec {
    Quad x, y, z;
} QuadVec;

static inline Quad quad_abs(Quad a) {
    return (Quad)((QuadMask)a & INT32_MAX);
}

static inline QuadVec quads_of(Vec a) {
    return (QuadVec){quad_of(a.x), quad_of(a.y), quad_of(a.z)};
}

static inline QuadVec quads_from(Vec a, Vec b, Vec c, Vec d) {
    return (QuadVec){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

static inline Vec quads_lane(const QuadVec *a, uint32_t lane) {
    return (Vec){a->x[lane], a->y[lane], a->z[lane]};
}

static inline void quads_set_lane(QuadVec *a, uint32_t lane, Vec value) {
    a->x[lane] = value.x;
    a->y[lane] = value.y;
    a->z[lane] = value.z;
}

static inline QuadVec quads_add(QuadVec a, QuadVec b) {
    return (QuadVec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline QuadVec quads_sub(QuadVec a, QuadVec b) {
    return (QuadVec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline QuadVec quads_scale(Quad s, QuadVec a) {
    return (QuadVec){s * a.x, s * a.y, s * a.z};
}

static inline Quad quads_dot(QuadVec a, QuadVec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Quad quads_along(QuadVec a, Vec direction) {
    return quads_dot(a, quads_of(direction));
}

static inline QuadVec quads_cross(QuadVec a, QuadVec b) {
    return (QuadVec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Quad quads_length(QuadVec a) {
    return quad_sqrt(quads_dot(a, a));
}

static inline QuadVec quads_turn(Rot q, QuadVec a) {
    const QuadVec axis = quads_of((Vec){q.x, q.y, q.z});
    const QuadVec once = quads_cross(axis, a);
    const QuadVec twice = quads_add(once, once);
    return quads_add(quads_add(a, quads_scale(quad_of(q.w), twice)), quads_cross(axis, twice));
}

// A search for the greatest of many values, which come four at a time.
typedef struct QuadBest {
    Quad value;
    QuadMask quad;
} QuadBest;

static inline QuadBest quad_best_of(Quad first) {
    return (QuadBest){first, {0}};
}

// Quads must come in rising order.
static inline void quad_best_add(QuadBest *best, Quad value, uint32_t quad) {
    const QuadMask better = value > best->value;
    best->quad = (better & (int32_t)quad) | (~better & best->quad);
    best->value = quad_max(value, best->value);
}

// A padding lane that repeats the first value never wins.
static inline uint32_t quad_best_index(QuadBest best) {
    const uint32_t lane = lowest_bit(quad_bits(best.value == quad_greatest(best.value)) | 16U) % 4;
    return 4 * (uint32_t)best.quad[lane] + lane;
}

// A rotation as a matrix: where it takes each axis.
typedef struct Basis {
    Vec x, y, z;
} Basis;

static inline Basis basis_of(Rot q) {
    const Vec t = {2 * q.x, 2 * q.y, 2 * q.z};
    return (Basis){{1 - (t.y * q.y + t.z * q.z), t.x * q.y + t.z * q.w, t.x * q.z - t.y * q.w},
                   {t.x * q.y - t.z * q.w, 1 - (t.x * q.x + t.z * q.z), t.y * q.z + t.x * q.w},
                   {t.x * q.z + t.y * q.w, t.y * q.z - t.x * q.w, 1 - (t.x * q.x + t.y * q.y)}};
}

static inline Vec basis_rotate(const Basis *m, Vec a) {
    return vec_add_scaled(vec_add_scaled(vec_scale(a.x, m->x), a.y, m->y), a.z, m->z);
}

static inline Vec basis_unrotate(const Basis *m, Vec a) {
    return (Vec){vec_dot(m->x, a), vec_dot(m->y, a), vec_dot(m->z, a)};
}

static inline QuadVec quads_rotate(const Basis *m, QuadVec a) {
    return (QuadVec){m->x.x * a.x + m->y.x * a.y + m->z.x * a.z,
                     m->x.y * a.x + m->y.y * a.y + m->z.y * a.z,
                     m->x.z * a.x + m->y.z * a.y + m->z.z * a.z};
}

static inline Basis basis_inverse(const Basis *m) {
    return (Basis){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}
