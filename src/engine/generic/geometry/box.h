// Axis-aligned bounding boxes, in the world and in single precision.
#pragma once

#include "math/vec.h"

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define FOR_EACH_AXIS(axis) _Pragma("GCC unroll 3") for (int axis = 0; axis < DIMENSIONS; axis++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct Box {
    Vec lower, upper;
} Box;

// Overlaps nothing, and changes nothing in a union.
#define EMPTY_BOX ((Box){vec_of(INFINITY), vec_of(-INFINITY)})

// Holds `center` + `local` whatever is lost in rounding far from the origin.
static inline Box box_at(DVec center, Box local) {
    const Vec c = vec_from(center);
    const Vec rounding = vec_scale(0x1p-22F, vec_abs(c));
    return (Box){vec_add(c, vec_sub(local.lower, rounding)),
                 vec_add(c, vec_add(local.upper, rounding))};
}

static inline Box box_of_radius(float radius) {
    return (Box){vec_of(-radius), vec_of(radius)};
}

static inline Box box_grown(Box box, float margin) {
    return (Box){vec_sub(box.lower, vec_of(margin)), vec_add(box.upper, vec_of(margin))};
}

// All that the box covers as it slides by `shift`.
static inline Box box_swept(Box box, Vec shift) {
    return (Box){vec_add(box.lower, vec_min(shift, vec_of(0))),
                 vec_add(box.upper, vec_max(shift, vec_of(0)))};
}

static inline Box box_union(Box a, Box b) {
    return (Box){vec_min(a.lower, b.lower), vec_max(a.upper, b.upper)};
}

static inline bool box_overlaps(Box a, Box b) {
    return (int)vec_at_most(a.lower, b.upper) & (int)vec_at_most(b.lower, a.upper);
}

static inline bool box_contains(Box outer, Box inner) {
    return (int)vec_at_most(outer.lower, inner.lower) & (int)vec_at_most(inner.upper, outer.upper);
}

// The sum of its sizes along the axes.
static inline float box_half_perimeter(Box box) {
    return vec_sum(vec_sub(box.upper, box.lower));
}
