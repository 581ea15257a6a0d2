// How long an axis is sure to keep two moving hulls apart.
#pragma once

#include "geometry/sweep.h"

// A mover at one instant, in a facing's frame.
typedef struct Instant {
    Vec center, velocity; // of the hull's centroid
    float spin;           // of its outline: a circle's does not turn
    float swing;          // the size of its centroid's acceleration
    float swing_speed;    // how much of its centroid's speed is due to turning
} Instant;

static inline Instant instant_of(const Mover *mover, const PlacedHull *placed, const Facing *facing,
                                 double time) {
    const BodySweep *sweep = &mover->sweep;
    const DVec arm = dvec_sub(placed->center, sweep_center(sweep, time));
    const DVec velocity = dvec_add_scaled(sweep->shift, sweep->turn, dvec_left(arm));
    const float turn = (float)sweep->turn;
    const float swing_speed = fabsf(turn) * vec_length(vec_from(arm));
    return (Instant){
        vec_unrotate(facing->rotation, vec_from(dvec_sub(placed->center, facing->origin))),
        vec_unrotate(facing->rotation, vec_from(velocity)),
        mover->hull->convex.count > 1 ? turn : 0, fabsf(turn) * swing_speed, swing_speed};
}

// How long the axis, turning with its owner, is sure to lose less than `room` of its separation.
// A vertex's height over it is at least h + ḣ·t − K·t²/2, where K bounds the second derivative.
static inline float safe_time(const Facing *facing, const Axis *axis, const Instant instants[2],
                              float room, float horizon) {
    const Instant *own = &instants[axis->owner];
    const Instant *other = &instants[side_opposite(axis->owner)];
    const Convex *convex = facing->side[side_opposite(axis->owner)];
    const Vec between = vec_sub(other->center, own->center);
    const Vec drift = vec_sub(other->velocity, own->velocity);
    const float top_speed = vec_length(drift) + 2 * (own->swing_speed + other->swing_speed);
    const float spin = other->spin - own->spin;
    const float bend = own->spin * own->spin * (vec_length(between) + top_speed * horizon) +
                       2 * fabsf(own->spin) * top_speed + own->swing + other->swing +
                       spin * spin * convex->core_extent;
    const Vec n = axis->normal;
    const float center_rate = vec_dot(n, drift) + own->spin * vec_cross(n, between);
    const float lowest = convex_lowest(convex, n);
    float shortest = INFINITY;
    for (uint32_t quad = 0; 4 * quad < convex->count; quad++) {
        const Quad x = convex->x.quad[quad];
        const Quad y = convex->y.quad[quad];
        const Quad height = (n.x * x + n.y * y - lowest) + room;
        const Quad rate =
            center_rate + spin * ((x - other->center.x) * n.y - (y - other->center.y) * n.x);
        const Quad root = quad_sqrt(rate * rate + 2 * bend * height);
        const Quad closing = 2 * height / quad_max(root - rate, quad_of(1e-30F));
        const Quad parting = bend > 0 ? (root + rate) / bend : quad_of(INFINITY);
        shortest = minf(quad_least(quad_select(rate < 0, closing, parting)), shortest);
    }
    return shortest;
}
