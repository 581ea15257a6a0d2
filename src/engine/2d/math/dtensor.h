// What takes one spin to another, such as an inertia, in double precision. In a plane it is a
// number.
#pragma once

#include "math/dvec.h"

typedef double DTensor;

static inline DSpin dtensor_times(DTensor t, DSpin a) {
    return t * a;
}

static inline DTensor dtensor_add(DTensor a, DTensor b) {
    return a + b;
}

static inline DTensor dtensor_scale(double s, DTensor t) {
    return s * t;
}

static inline DTensor dtensor_transpose(DTensor t) {
    return t;
}

// The x that has t·x = a.
static inline DSpin dtensor_solve(DTensor t, DSpin a) {
    return a / t;
}

// The L that has L·Lᵀ = t.
static inline DTensor dtensor_root(DTensor t) {
    return sqrt(t);
}

// At least the most by which it lengthens a spin.
static inline double dtensor_size(DTensor t) {
    return t;
}

// The inertia of a unit mass at the end of an arm.
static inline DTensor dtensor_of_arm(DVec arm) {
    return dvec_dot(arm, arm);
}
