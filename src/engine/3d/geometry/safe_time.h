// How long an axis is sure to keep two moving hulls apart.
#pragma once

#include "geometry/sweep.h"

// A mover at one instant, in a facing's frame.
typedef struct Instant {
    Vec center, velocity; // of the hull's centroid
    Spin spin;            // of its body
    float swing;          // the size of its centroid's acceleration
    float swing_speed;    // how much of its centroid's speed is due to turning
} Instant;

Instant instant_of(const Mover *mover, const PlacedHull *placed, const Facing *facing, double time);

// How long the axis, turning as suits it, is sure to lose less than `room` of its separation.
float safe_time(const Facing *facing, const Axis *axis, const Instant instants[2], float room,
                float horizon);
