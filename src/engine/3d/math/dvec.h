// Double-precision vectors, by the names that code of any dimension knows them by.
#pragma once

#include "engine/common/vec3.h"

#define DIMENSIONS 3

typedef PhysimVec3 DVec;
typedef PhysimQuat DRot;
typedef PhysimVec3 DSpin; // an angular velocity, a turn or a torque

#define DROT_IDENTITY QUAT_IDENTITY

#define dvec_add vec3_add
#define dvec_sub vec3_sub
#define dvec_scale vec3_scale
#define dvec_neg vec3_neg
#define dvec_add_scaled vec3_add_scaled
#define dvec_lerp vec3_lerp
#define dvec_dot vec3_dot
#define dvec_cross vec3_cross
#define dvec_length vec3_length
#define dvec_distance vec3_distance
#define dvec_unit vec3_unit
#define dvec_rotate quat_rotate
#define dvec_unrotate quat_unrotate
#define dvec_is_zero vec3_is_zero
#define dvec_is_finite vec3_is_finite

#define dspin_add vec3_add
#define dspin_sub vec3_sub
#define dspin_scale vec3_scale
#define dspin_dot vec3_dot
#define dspin_size vec3_length
#define dspin_cross vec3_cross
#define dspin_is_zero vec3_is_zero
#define dspin_divided dvec_divided

// At least its length, with no square root.
static inline double dvec_taxicab(DVec a) {
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

// No longer than `most`.
static inline DSpin dspin_capped(DSpin a, double most) {
    return vec3_dot(a, a) > most * most ? vec3_scale(most / vec3_length(a), a) : a;
}

// No part of it is larger, or is not a number.
static inline bool dvec_is_within(DVec a, double most) {
    return fabs(a.x) <= most && fabs(a.y) <= most && fabs(a.z) <= most;
}

static inline DVec dvec_divided(DVec a, double divisor) {
    return vec3_scale(1 / divisor, a);
}

// The unit vector of its greatest part.
static inline DVec dvec_major_axis(DVec a) {
    return a.x >= dmax(a.y, a.z) ? (DVec){1, 0, 0} : (DVec){0, a.y >= a.z, a.y < a.z};
}

// The share of the way from one spin that is within `most` to one that is not, at which it leaves.
static inline double dspin_share_within(DSpin first, DSpin last, double most) {
    const DSpin change = vec3_sub(last, first);
    const double along = vec3_dot(first, change);
    const double square = vec3_dot(change, change);
    return (sqrt(along * along + square * (most * most - vec3_dot(first, first))) - along) / square;
}

// As dvec_unit(), for one that is not zero but whose square may be.
static inline DVec dvec_direction(DVec a) {
    const double largest = dmax(dmax(fabs(a.x), fabs(a.y)), fabs(a.z));
    return dvec_unit((DVec){a.x / largest, a.y / largest, a.z / largest});
}

static inline DVec dvec_over(DVec a, double s) {
    return (DVec){a.x / s, a.y / s, a.z / s};
}

#define dspin_over dvec_over

// On every axis.
static inline bool dvec_at_most(DVec a, DVec b) {
    return a.x <= b.x && a.y <= b.y && a.z <= b.z;
}
