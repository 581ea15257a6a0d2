// A box along the axes. In 2D, z counts for nothing.
#pragma once

#include "engine/common/vec3.h"

typedef struct Extent {
    PhysimVec3 low, high;
} Extent;

static inline PhysimVec3 corner_least(PhysimVec3 a, PhysimVec3 b) {
    return (PhysimVec3){dmin(a.x, b.x), dmin(a.y, b.y), dmin(a.z, b.z)};
}

static inline PhysimVec3 corner_greatest(PhysimVec3 a, PhysimVec3 b) {
    return (PhysimVec3){dmax(a.x, b.x), dmax(a.y, b.y), dmax(a.z, b.z)};
}

static inline Extent extent_empty(void) {
    return (Extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool extent_is_empty(Extent a) {
    return !(a.low.x <= a.high.x && a.low.y <= a.high.y && a.low.z <= a.high.z);
}

static inline Extent extent_join(Extent a, Extent b) {
    if (extent_is_empty(b)) {
        return a;
    }
    return (Extent){corner_least(a.low, b.low), corner_greatest(a.high, b.high)};
}

static inline Extent extent_overlap(Extent a, Extent b) {
    const Extent both = {corner_greatest(a.low, b.low), corner_least(a.high, b.high)};
    return extent_is_empty(both) ? extent_empty() : both;
}

static inline Extent extent_grown(Extent a, double margin) {
    const PhysimVec3 reach = {margin, margin, margin};
    return (Extent){vec3_sub(a.low, reach), vec3_add(a.high, reach)};
}

static inline Extent extent_around(PhysimVec3 point, double margin) {
    return extent_grown((Extent){point, point}, margin);
}

// Zero if it is empty.
static inline PhysimVec3 extent_sides(Extent a) {
    return extent_is_empty(a) ? (PhysimVec3){0} : vec3_sub(a.high, a.low);
}

static inline double extent_size(Extent a) {
    const PhysimVec3 sides = extent_sides(a);
    return dmax(dmax(sides.x, sides.y), sides.z);
}

static inline PhysimVec3 extent_middle(Extent a) {
    return extent_is_empty(a) ? (PhysimVec3){0} : vec3_lerp(a.low, a.high, 0.5);
}

// Around one that is turned about the origin, and then moved. An empty one is a point.
static inline Extent extent_placed(Extent a, PhysimMat3 turn, PhysimVec3 shift) {
    const PhysimVec3 middle = vec3_add(shift, mat3_times(turn, extent_middle(a)));
    const PhysimMat3 sizes = {corner_greatest(turn.x, vec3_neg(turn.x)),
                              corner_greatest(turn.y, vec3_neg(turn.y)),
                              corner_greatest(turn.z, vec3_neg(turn.z))};
    const PhysimVec3 reach = mat3_times(sizes, vec3_scale(0.5, extent_sides(a)));
    return (Extent){vec3_sub(middle, reach), vec3_add(middle, reach)};
}
