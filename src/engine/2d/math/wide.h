// Vectors, rotations and motions with a value for each lane.
#pragma once

#include "engine/common/lanes.h"

#define WIDE_ZERO wide_of(0)

typedef struct WideVec {
    Wide x, y;
} WideVec;

typedef struct WideRot {
    Wide c, s;
} WideRot;

// A velocity, a change of pose, or one body's part of a Jacobian.
typedef struct Motion {
    Wide x, y, angle;
} Motion;

KERNEL Wide wide_abs(Wide a) {
    return wide_max(a, -a);
}

KERNEL Wide wide_clamp(Wide value, Wide low, Wide high) {
    return wide_min(wide_max(value, low), high);
}

// Zero where `a` is not above `least`.
KERNEL Wide wide_inverse(Wide a, Wide least) {
    const Mask usable = a > wide_max(least, wide_of(1e-30F));
    return wide_select(usable, 1.0F / wide_select(usable, a, wide_of(1)), WIDE_ZERO);
}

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

// For angles up to 1/4, where the series' first missing terms are below a float's precision.
KERNEL WideRot small_rotation(Wide angle) {
    const Wide square = angle * angle;
    return (WideRot){1.0F + square * (-0.5F + square * (1.0F / 24 - square * (1.0F / 720))),
                     angle + angle * square * (-1.0F / 6 + square * (1.0F / 120))};
}

KERNEL WideRot wide_rotation(Wide angle) {
    const WideRot near = small_rotation(angle);
    const Mask small = wide_abs(angle) <= 0.25F;
    if (mask_bits(small) == (1U << LANES) - 1) {
        return near;
    }
    // Take off whole turns, then double a sixteenth of what is left four times.
    const float rounder = 0x1.8p23F;
    const Wide turns = (angle * 0.15915494F + rounder) - rounder;
    const Wide rest = ((angle - turns * 6.28125F) - turns * 1.9353072e-3F) * 0.0625F;
    WideRot far = small_rotation(wide_clamp(rest, wide_of(-0.25F), wide_of(0.25F)));
    for (int i = 0; i < 4; i++) {
        far = (WideRot){1.0F - 2.0F * far.s * far.s, 2.0F * far.s * far.c};
    }
    return (WideRot){wide_select(small, near.c, far.c), wide_select(small, near.s, far.s)};
}
