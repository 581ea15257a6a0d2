// What the solver does to one body's velocity and shift between its passes.
#pragma once

#include "scene/scene.h"

// Lane by lane.
static inline PackedTwist packed_product(PackedTwist a, PackedTwist b) {
    return a * b;
}

// What a time h leaves of a velocity.
static inline PackedTwist body_damping(const Body *body, float h) {
    return 1 /
           (1 + h * (Quad){body->linear_damping, body->linear_damping, body->angular_damping, 0});
}

static inline Spin spin_capped(Spin spin, float most) {
    return clampf(spin, -most, most);
}

// Whether a change of velocity is more than the rounding of what free flight adds.
static inline bool is_pushed(PackedTwist change, PackedTwist kick) {
    return quad_bits(change * change > 1e-4F * kick * kick + 1e-12F) != 0;
}

// At least the speed of any point within `extent` of the centre.
static inline float fastest_point(PackedTwist velocity, float extent) {
    const Quad speed = quad_max(velocity, -velocity);
    return speed[LINEAR_X] + speed[LINEAR_Y] + speed[ANGULAR] * extent;
}
