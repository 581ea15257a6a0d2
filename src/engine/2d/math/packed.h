// A body's velocity or a change of its pose, in single precision and in a register.
#pragma once

#include "engine/common/quad.h"
#include "math/vec.h"

typedef Quad PackedTwist;

// Its lanes.
enum {
    LINEAR_X,
    LINEAR_Y,
    ANGULAR,
    SWING, // of a change of pose: the farthest that its turn moves any core vertex
};

#define PACKED_ZERO ((PackedTwist){0})

static inline PackedTwist packed_of(Vec linear, Spin angular, float swing) {
    return (PackedTwist){linear.x, linear.y, angular, swing};
}

static inline Vec packed_linear(PackedTwist a) {
    return (Vec){a[LINEAR_X], a[LINEAR_Y]};
}

static inline Spin packed_angular(PackedTwist a) {
    return a[ANGULAR];
}

static inline float packed_swing(PackedTwist a) {
    return a[SWING];
}

static inline PackedTwist packed_add(PackedTwist a, PackedTwist b) {
    return a + b;
}

static inline PackedTwist packed_sub(PackedTwist a, PackedTwist b) {
    return a - b;
}

static inline PackedTwist packed_scale(float s, PackedTwist a) {
    return s * a;
}

static inline bool packed_is_zero(PackedTwist a) {
    return a[LINEAR_X] == 0 && a[LINEAR_Y] == 0 && a[ANGULAR] == 0;
}

static inline bool packed_is_finite(PackedTwist a) {
    return isfinite(a[LINEAR_X] + a[LINEAR_Y] + a[ANGULAR]);
}

// A's linear part less B's, and in the lane SWING the sum of their swings.
static inline Quad packed_closing(PackedTwist a, PackedTwist b) {
    return a + (Quad){-1, -1, 0, 1} * b;
}
