// What the solver does to one body's velocity and shift between its passes.
#pragma once

#include "scene/scene.h"

// Lane by lane.
static inline PackedTwist packed_product(PackedTwist a, PackedTwist b) {
    return (PackedTwist){a.linear * b.linear, a.angular * b.angular};
}

// What a time h leaves of a velocity.
static inline PackedTwist body_damping(const Body *body, float h) {
    return (PackedTwist){quad_of(1 / (1 + h * body->linear_damping)),
                         quad_of(1 / (1 + h * body->angular_damping))};
}

static inline Spin spin_capped(Spin spin, float most) {
    const float size = spin_size(spin);
    return size > most ? spin_scale(most / size, spin) : spin;
}

// Whether a change of velocity is more than the rounding of what free flight adds.
static inline bool is_pushed(PackedTwist change, PackedTwist kick) {
    const PackedTwist square = packed_product(change, change);
    const PackedTwist least = packed_scale(1e-4F, packed_product(kick, kick));
    return quad_bits((square.linear > least.linear + 1e-12F) |
                     (square.angular > least.angular + 1e-12F)) != 0;
}

// At least the speed of any point within `extent` of the centre.
static inline float fastest_point(PackedTwist velocity, float extent) {
    return vec_taxicab(packed_linear(velocity)) + vec_taxicab(packed_angular(velocity)) * extent;
}
