// The corners in bodies' paths through a step, as users see them.
#pragma once

#include "world/world.h"

// Waypoints nearer in time than this could not be told apart once added to a step's number.
#define CLOSEST_WAYPOINTS 0x1p-20

void publish_waypoints(PhysimWorld *world);

// Of those that are in order, the first whose body is this one or a later.
static inline uint32_t first_waypoint(const Waypoint *waypoints, uint32_t count, uint32_t body) {
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (waypoints[middle].body < body) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}
