// Hulls in the world, and how deeply two may overlap.
#pragma once

#include "geometry/convex.h"

// A hull somewhere in the world.
typedef struct PlacedHull {
    const Hull *hull;
    DVec center;
    Rot rotation;
} PlacedHull;

typedef enum Side {
    SIDE_A,
    SIDE_B,
} Side;

static inline Side side_opposite(Side side) {
    return side == SIDE_A ? SIDE_B : SIDE_A;
}

// The overlap that the classic methods take for deep.
static inline float deep_overlap(const Convex *a, const Convex *b) {
    const float larger = maxf(a->inner_radius, b->inner_radius);
    const float smaller = minf(a->inner_radius, b->inner_radius);
    return maxf(maxf(0.5F * (smaller > 0 ? smaller : larger), minf(0.02F, 0.5F * larger)), 1e-4F);
}

// A segment, or in 3D a flat polygon. Balls and capsules get no skin, and may be thinner than one.
static inline bool is_bare_segment(const Convex *convex, float skin) {
    return convex->inner_radius == 0 || (convex->count > 1 && convex->inner_radius == skin);
}

// The overlap at which a hull reaches the core of the other: half the thinner one's inner radius.
// A segment has none but its skin, so the other's stands for both; two segments get a sliver of
// their length.
static inline float core_depth(const Convex *a, const Convex *b, float skin) {
    const bool bare[2] = {is_bare_segment(a, skin), is_bare_segment(b, skin)};
    const float sliver = 0x1p-6F * minf(a->core_extent, b->core_extent);
    const float thickness =
        bare[0] ? (bare[1] ? sliver : b->inner_radius)
                : (bare[1] ? a->inner_radius : minf(a->inner_radius, b->inner_radius));
    return maxf(0.5F * thickness + (bare[0] || bare[1] ? skin : 0), 1e-5F);
}
