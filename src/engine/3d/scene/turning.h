// How a body takes to turning, in double precision.
#pragma once

#include "math/weight.h"
#include "scene/scene.h"

static inline Weight body_weight(const Body *body, DRot rotation) {
    return body_is_dynamic(body)
               ? (Weight){body->inverse_mass, inertia_inverse(&body->inertia, rotation)}
               : (Weight){0};
}

// The reverse, for a dynamic body.
static inline Weight body_masses(const Body *body, DRot rotation) {
    return (Weight){1.0 / body->inverse_mass, inertia_tensor(&body->inertia, rotation)};
}

// Whether there is some way that it cannot be turned.
static inline bool body_is_locked(const Body *body) {
    return body->inertia.locked != 0 || tensor_is_zero(body->inverse_inertia);
}

// Whether its inertia in the world changes as it turns.
static inline bool body_is_lopsided(const Body *body) {
    return body->inertia.lopsided;
}

// The spin that is to a body at one rotation what this is at another, and so has the same energy.
static inline DSpin spin_carried(DSpin spin, DRot from, DRot to) {
    return quat_rotate(to, quat_unrotate(from, spin));
}

// As it stands at the start of the step.
static inline DSpin body_spin_momentum(const Body *body, DSpin spin) {
    return mat3_times(inertia_tensor(&body->inertia, body->rotation), spin);
}

// Adds the size of the impulse that a change of velocity takes, or that `least` does.
static inline void add_body_load(const Body *body, PackedTwist change, PackedTwist least,
                                 double *load) {
    *load += maxf(vec_length(packed_linear(change)), vec_length(packed_linear(least))) /
             body->inverse_mass;
    const Vec moments = body->inertia.moments;
    if (body->extent > 0) {
        *load += spin_size(packed_angular(change)) * minf(moments.x, minf(moments.y, moments.z)) /
                 body->extent;
    }
}

// In a time h, a free body strays by (h·this)²/8 from a steady turn. It is the geometric mean of
// its spin and of the rate at which that changes, which is zero about a principal axis. The change
// is weighed by inertia, since a needle's slow turn has more energy than its fast twirl.
static inline double body_wobble(const Body *body, DRot rotation, DSpin spin) {
    if (!body_can_tumble(body) || vec3_is_zero(spin)) {
        return 0;
    }
    const DSpin own = quat_unrotate(drot_from(body->inertia.axes), quat_unrotate(rotation, spin));
    const DSpin change = vec3_product(euler_coupling(&body->inertia),
                                      (DVec){own.y * own.z, own.z * own.x, own.x * own.y});
    const DVec moments = dvec_from(body->inertia.moments);
    const double wobble = vec3_dot(change, vec3_product(moments, change)) /
                          (vec3_dot(own, vec3_product(moments, own)) + 1e-300);
    return sqrt(sqrt(wobble * vec3_dot(own, own)));
}
