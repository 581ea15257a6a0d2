// Vectors, rotations and motions with a value for each lane.
#pragma once

#include "math/packed.h"
#include "math/wide_scalar.h"

typedef struct WideVec {
    Wide x, y;
} WideVec;

typedef Wide WideSpin;
typedef Wide WideTensor;
typedef WideCosSin WideRot;

#define MOTION_ZERO ((Motion){WIDE_ZERO, WIDE_ZERO, WIDE_ZERO})

// A velocity, a change of pose, or one body's part of a Jacobian.
typedef struct Motion {
    Wide x, y, angle;
} Motion;

KERNEL WideVec wvec_add(WideVec a, WideVec b) {
    return (WideVec){a.x + b.x, a.y + b.y};
}

KERNEL WideVec wvec_sub(WideVec a, WideVec b) {
    return (WideVec){a.x - b.x, a.y - b.y};
}

KERNEL WideVec wvec_scale(Wide s, WideVec a) {
    return (WideVec){s * a.x, s * a.y};
}

KERNEL Wide wvec_dot(WideVec a, WideVec b) {
    return a.x * b.x + a.y * b.y;
}

KERNEL Wide wvec_cross(WideVec a, WideVec b) {
    return a.x * b.y - a.y * b.x;
}

KERNEL WideVec wvec_left(WideVec a) {
    return (WideVec){-a.y, a.x};
}

KERNEL WideVec wvec_rotate(WideRot q, WideVec a) {
    return (WideVec){q.c * a.x - q.s * a.y, q.s * a.x + q.c * a.y};
}

KERNEL WideVec motion_linear(Motion a) {
    return (WideVec){a.x, a.y};
}

KERNEL Wide motion_dot(Motion a, Motion b) {
    return a.x * b.x + a.y * b.y + a.angle * b.angle;
}

KERNEL WideSpin motion_angular(Motion a) {
    return a.angle;
}

KERNEL Motion motion_of(WideVec linear, WideSpin angular) {
    return (Motion){linear.x, linear.y, angular};
}

KERNEL Motion select_motion(Mask mask, Motion yes, Motion no) {
    return (Motion){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                    wide_select(mask, yes.angle, no.angle)};
}

KERNEL WideRot wide_rotation(WideSpin turn) {
    return wide_cos_sin(turn);
}

#define WVEC_ZERO ((WideVec){WIDE_ZERO, WIDE_ZERO})

KERNEL WideVec wvec_neg(WideVec a) {
    return (WideVec){-a.x, -a.y};
}

KERNEL WideVec wvec_of_parts(const Wide parts[2]) {
    return (WideVec){parts[0], parts[1]};
}

KERNEL WideSpin wspin_add(WideSpin a, WideSpin b) {
    return a + b;
}

KERNEL Wide wspin_dot(WideSpin a, WideSpin b) {
    return a * b;
}

KERNEL WideSpin wspin_neg(WideSpin a) {
    return -a;
}

KERNEL WideSpin wspin_scale(Wide s, WideSpin a) {
    return s * a;
}

// The same in every lane.
KERNEL Motion motion_from(PackedTwist a) {
    return (Motion){wide_of(a[LINEAR_X]), wide_of(a[LINEAR_Y]), wide_of(a[ANGULAR])};
}

KERNEL PackedTwist motion_lane(Motion a, uint32_t lane) {
    return (PackedTwist){wide_lane(a.x, lane), wide_lane(a.y, lane), wide_lane(a.angle, lane), 0};
}
