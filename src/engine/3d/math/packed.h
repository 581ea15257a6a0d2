// A body's velocity or a change of its pose, in single precision and in registers.
#pragma once

#include "engine/common/quad.h"
#include "math/vec.h"

// The angular part is in the world's frame. That of a change of pose is a steady turn about it, by
// its length.
typedef struct PackedTwist {
    Quad linear, angular;
} PackedTwist;

enum {
    SWING = 3, // the lane of a change of pose's `linear` that has its swing
};

#define PACKED_ZERO ((PackedTwist){{0}, {0}})

// The swing is the farthest that its turn moves any core vertex.
static inline PackedTwist packed_of(Vec linear, Spin angular, float swing) {
    return (PackedTwist){{linear.x, linear.y, linear.z, swing},
                         {angular.x, angular.y, angular.z, 0}};
}

static inline Vec packed_linear(PackedTwist a) {
    return (Vec){a.linear[0], a.linear[1], a.linear[2]};
}

static inline Spin packed_angular(PackedTwist a) {
    return (Spin){a.angular[0], a.angular[1], a.angular[2]};
}

static inline float packed_swing(PackedTwist a) {
    return a.linear[SWING];
}

static inline PackedTwist packed_add(PackedTwist a, PackedTwist b) {
    return (PackedTwist){a.linear + b.linear, a.angular + b.angular};
}

static inline PackedTwist packed_sub(PackedTwist a, PackedTwist b) {
    return (PackedTwist){a.linear - b.linear, a.angular - b.angular};
}

static inline PackedTwist packed_scale(float s, PackedTwist a) {
    return (PackedTwist){s * a.linear, s * a.angular};
}

static inline bool packed_is_zero(PackedTwist a) {
    return (quad_bits((a.linear != 0) | (a.angular != 0)) & 7) == 0;
}

static inline bool packed_is_finite(PackedTwist a) {
    const Quad sum = a.linear + a.angular;
    return isfinite(sum[0] + sum[1] + sum[2]);
}

// A's linear part less B's, and in the lane SWING the sum of their swings.
static inline Quad packed_closing(PackedTwist a, PackedTwist b) {
    return a.linear + (Quad){-1, -1, -1, 1} * b.linear;
}
