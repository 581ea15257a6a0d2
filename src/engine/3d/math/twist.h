// A body's velocity, a change of its pose, or its part of a Jacobian, in double precision.
#pragma once

#include "math/packed.h"

enum {
    FREEDOMS = 6, // of one body
};

typedef struct Twist {
    DVec linear;
    DSpin angular;
} Twist;

static inline Twist twist_of(DVec linear, DSpin angular) {
    return (Twist){linear, angular};
}

static inline DVec twist_linear(Twist a) {
    return a.linear;
}

static inline DSpin twist_angular(Twist a) {
    return a.angular;
}

static inline Twist twist_add(Twist a, Twist b) {
    return (Twist){vec3_add(a.linear, b.linear), vec3_add(a.angular, b.angular)};
}

static inline Twist twist_sub(Twist a, Twist b) {
    return (Twist){vec3_sub(a.linear, b.linear), vec3_sub(a.angular, b.angular)};
}

static inline Twist twist_scale(double s, Twist a) {
    return (Twist){vec3_scale(s, a.linear), vec3_scale(s, a.angular)};
}

static inline Twist twist_add_scaled(Twist a, double s, Twist b) {
    return twist_add(a, twist_scale(s, b));
}

static inline Twist twist_lerp(Twist a, Twist b, double t) {
    return twist_add_scaled(a, t, twist_sub(b, a));
}

static inline double twist_dot(Twist a, Twist b) {
    return vec3_dot(a.linear, b.linear) + vec3_dot(a.angular, b.angular);
}

static inline Twist twist_from(PackedTwist motion) {
    return (Twist){dvec_from(packed_linear(motion)), dvec_from(packed_angular(motion))};
}

static inline PackedTwist packed_from(Twist twist) {
    return packed_of(vec_from(twist.linear), vec_from(twist.angular), 0);
}
