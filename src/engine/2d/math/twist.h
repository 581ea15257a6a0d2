// A body's velocity, a change of its pose, or its part of a Jacobian, in double precision.
#pragma once

#include "math/packed.h"

enum {
    FREEDOMS = 3, // of one body
};

typedef struct Twist {
    double x, y, angle;
} Twist;

static inline Twist twist_of(DVec linear, DSpin angular) {
    return (Twist){linear.x, linear.y, angular};
}

static inline DVec twist_linear(Twist a) {
    return (DVec){a.x, a.y};
}

static inline DSpin twist_angular(Twist a) {
    return a.angle;
}

static inline Twist twist_add(Twist a, Twist b) {
    return (Twist){a.x + b.x, a.y + b.y, a.angle + b.angle};
}

static inline Twist twist_sub(Twist a, Twist b) {
    return (Twist){a.x - b.x, a.y - b.y, a.angle - b.angle};
}

static inline Twist twist_add_scaled(Twist a, double s, Twist b) {
    return (Twist){a.x + s * b.x, a.y + s * b.y, a.angle + s * b.angle};
}

static inline Twist twist_scale(double s, Twist a) {
    return (Twist){s * a.x, s * a.y, s * a.angle};
}

static inline Twist twist_lerp(Twist a, Twist b, double t) {
    return twist_add_scaled(a, t, twist_add_scaled(b, -1, a));
}

static inline double twist_dot(Twist a, Twist b) {
    return a.x * b.x + a.y * b.y + a.angle * b.angle;
}

static inline Twist twist_from(Quad motion) {
    return (Twist){motion[0], motion[1], motion[2]};
}

static inline Quad packed_from(Twist twist) {
    return (Quad){(float)twist.x, (float)twist.y, (float)twist.angle, 0};
}
