// A rectangle along the axes.
#pragma once

#include "engine/2d/math/dvec.h"

typedef struct Extent {
    DVec low, high;
} Extent;

static inline Extent extent_empty(void) {
    return (Extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline bool extent_is_empty(Extent a) {
    return !(a.low.x <= a.high.x && a.low.y <= a.high.y);
}

static inline Extent extent_join(Extent a, Extent b) {
    if (extent_is_empty(b)) {
        return a;
    }
    return (Extent){{dmin(a.low.x, b.low.x), dmin(a.low.y, b.low.y)},
                    {dmax(a.high.x, b.high.x), dmax(a.high.y, b.high.y)}};
}

static inline Extent extent_overlap(Extent a, Extent b) {
    const Extent both = {{dmax(a.low.x, b.low.x), dmax(a.low.y, b.low.y)},
                         {dmin(a.high.x, b.high.x), dmin(a.high.y, b.high.y)}};
    return extent_is_empty(both) ? extent_empty() : both;
}

static inline Extent extent_grown(Extent a, double margin) {
    return (Extent){{a.low.x - margin, a.low.y - margin}, {a.high.x + margin, a.high.y + margin}};
}

static inline Extent extent_around(DVec point, double margin) {
    return extent_grown((Extent){point, point}, margin);
}

// Zero if it is empty.
static inline DVec extent_sides(Extent a) {
    return extent_is_empty(a) ? (DVec){0, 0} : dvec_sub(a.high, a.low);
}

static inline double extent_size(Extent a) {
    return dmax(extent_sides(a).x, extent_sides(a).y);
}

static inline DVec extent_middle(Extent a) {
    return extent_is_empty(a) ? (DVec){0, 0} : dvec_lerp(a.low, a.high, 0.5);
}
