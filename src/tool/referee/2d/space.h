// What the referee's generic code needs to know of the plane. 3d/space.h has the same names.
#pragma once

#include "engine/2d/math/dvec.h"
#include "tool/scenario/scenario.h"

// Of two names that differ by a 3 at the end, such as `def` and `def3`, this dimension's.
#define OWN(name) name

typedef PhysimBodyState State;
typedef PhysimBodyDef BodyDef;
typedef PhysimShapeDef ShapeDef;
typedef PhysimJointDef JointDef;
typedef PhysimMass Mass;

// A vertex of a piece's core, and the outward normal of the edge that starts there.
typedef struct Corner {
    DVec point, normal;
} Corner;

#define PARTS_OF(vector) &(vector).x, &(vector).y
#define PARTS_OF_SPIN(spin) &(spin)

static inline DVec own_vector(PhysimVec3 a) {
    return vec3_in_plane(a);
}

static inline DSpin own_spin(PhysimVec3 a) {
    return a.z;
}

static inline PhysimVec3 vector_in_space(DVec a) {
    return vec2_in_space(a);
}

static inline double vector_part(DVec a, int axis) {
    return axis == 0 ? a.x : a.y;
}

static inline DVec vector_of_floats(const float *parts) {
    return (DVec){parts[0], parts[1]};
}

static inline DVec vector_of_equals(double part) {
    return (DVec){part, part};
}

static inline DVec vector_least(DVec a, DVec b) {
    return (DVec){dmin(a.x, b.x), dmin(a.y, b.y)};
}

static inline DVec vector_greatest(DVec a, DVec b) {
    return (DVec){dmax(a.x, b.x), dmax(a.y, b.y)};
}

static inline DVec vector_sizes(DVec a) {
    return (DVec){fabs(a.x), fabs(a.y)};
}

static inline DVec spin_as_vector(DSpin a) {
    return (DVec){a, 0};
}

static inline DSpin vector_as_spin(DVec a) {
    return a.x;
}

static inline DSpin spin_divided(DSpin a, double divisor) {
    return a / divisor;
}

// The size of their cross product.
static inline double spin_skew(DSpin a, DSpin b) {
    (void)a, (void)b;
    return 0;
}

static inline DRot state_turn(const State *state) {
    return trig_cos_sin(state->angle);
}

static inline DSpin state_angle(const State *state) {
    return state->angle;
}

// Given the rotation at some angle, which may save the work.
static inline DRot state_turn_after(const State *state, DRot turn, DSpin angle) {
    return state->angle == angle ? turn : state_turn(state);
}

static inline bool states_turn_alike(const State *a, const State *b) {
    return a->angle == b->angle;
}

// The rotation at the angle `to`, given that at `from`.
static inline DRot turn_at(DRot turn, DSpin from, DSpin to) {
    return to == from ? turn : trig_cos_sin(to);
}

static inline bool shape_conveys(const ShapeDef *def) {
    return def->surface_speed != 0;
}

// Whether it may be of very many pieces, and passes through others of its kind.
static inline bool is_surface(const ShapeDef *def) {
    (void)def;
    return false;
}
