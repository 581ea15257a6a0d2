// What the solver does to one body's velocity and shift between its passes.
#pragma once

#include "scene/scene.h"
#include "solver/tumble.h"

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

// One change of pose, and then another. Small turns take the series of Baker, Campbell and
// Hausdorff.
static inline PackedTwist shift_composed(PackedTwist first, PackedTwist then) {
    const Spin a = packed_angular(first);
    const Spin b = packed_angular(then);
    const Spin across = vec_cross(b, a);
    const Spin turn =
        vec_dot(a, a) + vec_dot(b, b) > 0.1F
            ? turn_composed(a, b)
            : vec_add(vec_add(a, b), vec_add_scaled(vec_scale(0.5F, across), 1.0F / 12,
                                                    vec_cross(vec_sub(b, a), across)));
    return packed_of(packed_linear(packed_add(first, then)), turn, 0);
}

// The velocity that a body's step is solved from. `free` is for leaving_velocity().
static inline PackedTwist entering_velocity(const Body *body, double dt, FreeTurn *free) {
    if (!body_can_tumble(body) || !body_is_dynamic(body)) {
        return body->velocity;
    }
    *free = body_free_turn(body, body->rotation, dspin_from(packed_angular(body->velocity)), dt);
    return packed_of(packed_linear(body->velocity), spin_from(free->path), 0);
}

// The velocity that it is left with. The sign of a zero may depend on a batch's other lanes, and is
// dropped.
static inline PackedTwist leaving_velocity(const Body *body, const FreeTurn *free,
                                           PackedTwist solved, PackedTwist shift) {
    if (body_can_tumble(body) && body_is_dynamic(body)) {
        solved =
            packed_of(packed_linear(solved),
                      tumbled_spin(body, free, packed_angular(solved), packed_angular(shift)), 0);
    }
    return packed_add(solved, PACKED_ZERO);
}
