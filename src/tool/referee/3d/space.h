// What the referee's generic code needs to know of space. 2d/space.h has the same names.
#pragma once

#include "engine/3d/math/dvec.h"
#include "tool/scenario/faces.h"
#include "tool/scenario/scenario.h"

// Of two names that differ by a 3 at the end, such as `def` and `def3`, this dimension's.
#define OWN(name) name##3

typedef Physim3BodyState State;
typedef Physim3BodyDef BodyDef;
typedef Physim3ShapeDef ShapeDef;
typedef Physim3JointDef JointDef;

typedef struct Mass {
    double mass;
    PhysimMat3 inertia; // about the centre, along the body's axes
    DVec center;
    bool even;       // it has the same inertia about every axis
    uint32_t locked; // the world's axes about which it cannot turn
} Mass;

typedef struct Corner {
    DVec point;
} Corner;

// A core lies where normal·x ≤ offset.
typedef struct Plane {
    DVec normal;
    double offset;
} Plane;

// Of a core that has a volume.
typedef struct Hull {
    DVec box_center, box_half;
    uint32_t face_count;
    Plane faces[];
} Hull;

#define PARTS_OF(vector) &(vector).x, &(vector).y, &(vector).z
#define PARTS_OF_SPIN PARTS_OF

#define own_vector(a) (a)
#define own_spin(a) (a)
#define vector_in_space(a) (a)
#define spin_as_vector(a) (a)
#define vector_as_spin(a) (a)

static inline double vector_part(DVec a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline DVec vector_of_floats(const float *parts) {
    return (DVec){parts[0], parts[1], parts[2]};
}

static inline DVec vector_of_equals(double part) {
    return (DVec){part, part, part};
}

static inline DVec vector_least(DVec a, DVec b) {
    return (DVec){dmin(a.x, b.x), dmin(a.y, b.y), dmin(a.z, b.z)};
}

static inline DVec vector_greatest(DVec a, DVec b) {
    return (DVec){dmax(a.x, b.x), dmax(a.y, b.y), dmax(a.z, b.z)};
}

static inline DVec vector_sizes(DVec a) {
    return (DVec){fabs(a.x), fabs(a.y), fabs(a.z)};
}

static inline double angle_between(DVec a, DVec b) {
    return trig_atan2(dvec_length(dvec_cross(a, b)), dvec_dot(a, b));
}

static inline DSpin spin_divided(DSpin a, double divisor) {
    return dspin_scale(1 / divisor, a);
}

// The size of their cross product.
static inline double spin_skew(DSpin a, DSpin b) {
    return dvec_length(dvec_cross(a, b));
}

static inline DRot state_turn(const State *state) {
    return state->rotation;
}

// Angles count from the start of each step: see path_wind().
static inline DSpin state_angle(const State *state) {
    (void)state;
    return (DSpin){0};
}

static inline DRot state_turn_after(const State *state, DRot turn, DSpin angle) {
    (void)turn, (void)angle;
    return state->rotation;
}

static inline bool states_turn_alike(const State *a, const State *b) {
    return dvec_is_zero(quat_vector(quat_mul(a->rotation, quat_inverse(b->rotation))));
}

// The rotation at the angle `to`, given that at `from`.
static inline DRot turn_at(DRot turn, DSpin from, DSpin to) {
    const DSpin between = dspin_sub(to, from);
    return dspin_is_zero(between) ? turn : quat_turned(turn, between);
}

static inline bool shape_conveys(const ShapeDef *def) {
    return !dvec_is_zero(def->surface_speed);
}

// Whether it may be of very many pieces, and passes through others of its kind.
static inline bool is_surface(const ShapeDef *def) {
    return shape_is_surface(def);
}

// Towards where its corners run counter-clockwise.
static inline DVec triangle_normal(const Corner *corners) {
    return dvec_unit(dvec_cross(dvec_sub(corners[1].point, corners[0].point),
                                dvec_sub(corners[2].point, corners[0].point)));
}
