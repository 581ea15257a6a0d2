// Boxes along the world's axes: in double precision to work with, and in single to keep.
#pragma once

#include "space.h"

#include <float.h>

typedef struct Bounds {
    DVec low, high;
} Bounds;

typedef struct Box {
    float low[DIMENSIONS], high[DIMENSIONS];
} Box;

static inline Bounds bounds_nowhere(void) {
    return (Bounds){vector_of_equals(INFINITY), vector_of_equals(-INFINITY)};
}

static inline Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){vector_least(a.low, b.low), vector_greatest(a.high, b.high)};
}

static inline Bounds bounds_grow(Bounds bounds, double margin) {
    return (Bounds){dvec_sub(bounds.low, vector_of_equals(margin)),
                    dvec_add(bounds.high, vector_of_equals(margin))};
}

static inline Bounds bounds_drag(Bounds bounds, DVec shift) {
    return bounds_join(bounds, (Bounds){dvec_add(bounds.low, shift), dvec_add(bounds.high, shift)});
}

static inline double bounds_girth(Bounds bounds) {
    return dvec_dot(dvec_sub(bounds.high, bounds.low), vector_of_equals(1));
}

static inline Bounds box_bounds(const Box *box) {
    return (Bounds){vector_of_floats(box->low), vector_of_floats(box->high)};
}

static inline Box box_nowhere(void) {
    Box box;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        box.low[axis] = INFINITY;
        box.high[axis] = -INFINITY;
    }
    return box;
}

// Rounds away from the box's inside, which `sign` points out of.
static inline float round_outward(double value, double sign) {
    return (float)dclamp(value + sign * 0x1p-22 * fabs(value), -FLT_MAX, FLT_MAX);
}

static inline Box box_around(Bounds bounds) {
    Box box;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        box.low[axis] = round_outward(vector_part(bounds.low, axis), -1);
        box.high[axis] = round_outward(vector_part(bounds.high, axis), 1);
    }
    return box;
}

static inline Box box_join(Box a, Box b) {
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        a.low[axis] = minf(a.low[axis], b.low[axis]);
        a.high[axis] = maxf(a.high[axis], b.high[axis]);
    }
    return a;
}

static inline bool boxes_meet(const Box *a, const Box *b) {
    bool meet = true;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        meet &= (a->low[axis] <= b->high[axis]) & (b->low[axis] <= a->high[axis]);
    }
    return meet;
}

static inline bool box_holds(const Box *outer, const Box *inner) {
    bool holds = true;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        holds &= (outer->low[axis] <= inner->low[axis]) & (outer->high[axis] >= inner->high[axis]);
    }
    return holds;
}

// From the nearest point of a segment to a point.
static inline DVec offset_from_segment(DVec point, DVec from, DVec to) {
    const DVec along = dvec_sub(to, from);
    const DVec offset = dvec_sub(point, from);
    const double length = dvec_dot(along, along);
    const double share = length > 0 ? dclamp(dvec_dot(offset, along) / length, 0, 1) : 0;
    return dvec_add_scaled(offset, -share, along);
}
