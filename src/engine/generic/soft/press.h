// How a contact's point moves with the particles and the guest that it is between.
#pragma once

#include "soft/island.h"

// Within this share of its radius a couple has contacts, which last for as much motion. Its surface
// then leaves their plane by 1/32 of the radius.
static const float near_share = 0.25F;

static inline Quad weighted(const Couple *couple, const float *weight, const Quad *values) {
    Quad sum = weight[0] * values[couple->particle[0]];
    for (int i = 1; i < COUPLE_PARTICLES; i++) {
        sum += weight[i] * values[couple->particle[i]];
    }
    return sum;
}

static inline Quad point_motion(PackedTwist motion, Vec arm) {
    return quad_from(vec_add(packed_linear(motion), spin_cross(packed_angular(motion), arm)));
}

// Of the second side against the first, since the step began and until the sub-step did.
static inline Quad shift_before(const SoftIsland *island, const Watch *watch, const Press *press) {
    const Quad shift = weighted(&watch->couple, press->weight, island->fabrics->befores.at);
    return watch->guest == STILL_GUEST
               ? shift
               : shift + point_motion(island->guests.at[watch->guest].before, press->arm);
}

// And until it ends.
static inline Quad shift_after(const SoftIsland *island, const Watch *watch, const Press *press) {
    const Quad shift = weighted(&watch->couple, press->weight, island->fabrics->places.at);
    const Guest *guest = &island->guests.at[watch->guest];
    return watch->guest == STILL_GUEST
               ? shift
               : shift + point_motion(packed_add(guest->before, guest->move), press->arm);
}

static inline float mass_along(const SoftIsland *island, const Watch *watch, const Press *press,
                               Quad direction) {
    const Guest *guest = &island->guests.at[watch->guest];
    float yield = press->yield;
    if (guest->slot != NONE) {
        const Spin lever = vec_cross(press->arm, quad_vec(direction));
        yield += guest->body->inverse_mass +
                 spin_dot(lever, tensor_times(guest->body->inverse_inertia, lever));
    }
    return yield > 0 ? 1 / yield : 0;
}
