// Numbers with a value for each lane.
#pragma once

#include "engine/common/lanes.h"

#define WIDE_ZERO wide_of(0)

typedef struct WideCosSin {
    Wide c, s;
} WideCosSin;

KERNEL bool mask_any(Mask mask) {
    return mask_bits(mask) != 0;
}

KERNEL bool mask_all(Mask mask) {
    return mask_bits(mask) == (1U << LANES) - 1;
}

KERNEL Wide wide_count(Mask mask) {
    return wide_select(mask, wide_of(1), WIDE_ZERO);
}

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

// For angles up to 1/4, where the series' first missing terms are below a float's precision.
KERNEL WideCosSin small_cos_sin(Wide angle) {
    const Wide square = angle * angle;
    return (WideCosSin){1.0F + square * (-0.5F + square * (1.0F / 24 - square * (1.0F / 720))),
                        angle + angle * square * (-1.0F / 6 + square * (1.0F / 120))};
}

KERNEL WideCosSin wide_cos_sin(Wide angle) {
    const WideCosSin near = small_cos_sin(angle);
    const Mask small = wide_abs(angle) <= 0.25F;
    if (mask_all(small)) {
        return near;
    }
    // Take off whole turns, then double a sixteenth of what is left four times.
    const float rounder = 0x1.8p23F;
    const Wide turns = (angle * 0.15915494F + rounder) - rounder;
    const Wide rest = ((angle - turns * 6.28125F) - turns * 1.9353072e-3F) * 0.0625F;
    WideCosSin far = small_cos_sin(wide_clamp(rest, wide_of(-0.25F), wide_of(0.25F)));
    for (int i = 0; i < 4; i++) {
        far = (WideCosSin){1.0F - 2.0F * far.s * far.s, 2.0F * far.s * far.c};
    }
    return (WideCosSin){wide_select(small, near.c, far.c), wide_select(small, near.s, far.s)};
}

// In [−π, π], and 0 at the origin. The series is of a tangent no greater than that of π/8.
KERNEL Wide wide_atan2(Wide y, Wide x) {
    const float pi = 3.14159265F;
    const Wide low = wide_min(wide_abs(x), wide_abs(y));
    const Wide high = wide_max(wide_max(wide_abs(x), wide_abs(y)), wide_of(1e-30F));
    const Mask far = low > 0.41421356F * high;
    const Wide t = wide_select(far, low - high, low) / wide_select(far, low + high, high);
    const Wide s = t * t;
    const Wide tail = 1.0F / 9 + s * (-1.0F / 11 + s * (1.0F / 13 - s * (1.0F / 15)));
    Wide angle = t + t * s * (-1.0F / 3 + s * (1.0F / 5 + s * (-1.0F / 7 + s * tail)));
    angle = wide_select(far, angle + pi / 4, angle);
    angle = wide_select(wide_abs(y) > wide_abs(x), pi / 2 - angle, angle);
    angle = wide_select(x < 0.0F, pi - angle, angle);
    return wide_select(y < 0.0F, -angle, angle);
}
