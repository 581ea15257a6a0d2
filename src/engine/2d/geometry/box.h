// Axis-aligned bounding boxes, in the world and in single precision.
#pragma once

#include "math/vec.h"

typedef struct Box {
    Vec lower, upper;
} Box;

// Overlaps nothing, and changes nothing in a union.
#define EMPTY_BOX ((Box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

// Holds `center` + `local` whatever is lost in rounding far from the origin.
static inline Box box_at(DVec center, Box local) {
    const Vec c = vec_from(center);
    const Vec rounding = {0x1p-22F * fabsf(c.x), 0x1p-22F * fabsf(c.y)};
    return (Box){vec_add(c, vec_sub(local.lower, rounding)),
                 vec_add(c, vec_add(local.upper, rounding))};
}

static inline Box box_of_radius(float radius) {
    return (Box){{-radius, -radius}, {radius, radius}};
}

static inline Box box_grown(Box box, float margin) {
    return (Box){{box.lower.x - margin, box.lower.y - margin},
                 {box.upper.x + margin, box.upper.y + margin}};
}

// All that the box covers as it slides by `shift`.
static inline Box box_swept(Box box, Vec shift) {
    return (Box){{box.lower.x + minf(shift.x, 0), box.lower.y + minf(shift.y, 0)},
                 {box.upper.x + maxf(shift.x, 0), box.upper.y + maxf(shift.y, 0)}};
}

static inline Box box_union(Box a, Box b) {
    return (Box){{minf(a.lower.x, b.lower.x), minf(a.lower.y, b.lower.y)},
                 {maxf(a.upper.x, b.upper.x), maxf(a.upper.y, b.upper.y)}};
}

// These use & to avoid branches that cannot be predicted.
static inline bool box_overlaps(Box a, Box b) {
    return (a.lower.x <= b.upper.x) & (b.lower.x <= a.upper.x) & (a.lower.y <= b.upper.y) &
           (b.lower.y <= a.upper.y);
}

static inline bool box_contains(Box outer, Box inner) {
    return (outer.lower.x <= inner.lower.x) & (outer.lower.y <= inner.lower.y) &
           (inner.upper.x <= outer.upper.x) & (inner.upper.y <= outer.upper.y);
}

static inline float box_half_perimeter(Box box) {
    return (box.upper.x - box.lower.x) + (box.upper.y - box.lower.y);
}
