// How a body takes to turning, in double precision. In a plane its inertia never changes.
#pragma once

#include "math/weight.h"
#include "scene/scene.h"

static inline Weight body_weight(const Body *body, DRot rotation) {
    (void)rotation;
    return (Weight){body->inverse_mass, body->inverse_inertia};
}

static inline Weight body_masses(const Body *body, DRot rotation) {
    const Weight weight = body_weight(body, rotation);
    return (Weight){1 / weight.linear, weight.angular > 0 ? 1 / weight.angular : 0};
}

static inline bool body_is_locked(const Body *body) {
    return body->inverse_inertia == 0;
}

static inline bool body_is_lopsided(const Body *body) {
    (void)body;
    return false;
}

static inline DSpin spin_carried(DSpin spin, DRot from, DRot to) {
    (void)from, (void)to;
    return spin;
}

static inline DSpin body_spin_momentum(const Body *body, DSpin spin) {
    return spin / body->inverse_inertia;
}

static inline void add_body_load(const Body *body, PackedTwist change, PackedTwist least,
                                 double *load) {
    const Quad size = quad_max(quad_max(change, -change), quad_max(least, -least));
    *load += (size[LINEAR_X] + size[LINEAR_Y]) / body->inverse_mass;
    if (body->inverse_inertia > 0 && body->extent > 0) {
        *load += size[ANGULAR] / (body->inverse_inertia * body->extent);
    }
}

static inline double body_wobble(const Body *body, DRot rotation, DSpin spin) {
    (void)body, (void)rotation, (void)spin;
    return 0;
}
