// The referee's convex hulls, for those who draw them.
#pragma once

#include "tool/scenario/faces.h"

enum {
    WRAPPING_MOST_CORNERS = 400,
};

typedef struct Wrapping {
    PhysimVec3 corners[WRAPPING_MOST_CORNERS];
    Face faces[2 * WRAPPING_MOST_CORNERS]; // counter-clockwise from outside
    uint32_t corner_count, face_count;
} Wrapping;

// Of some points, grown by `rounding`, to within `tolerance` or as near as its corners allow.
void wrap_points(const PhysimVec3 *points, uint32_t count, double rounding, double tolerance,
                 Wrapping *wrapping);
