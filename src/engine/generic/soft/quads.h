// Points and boxes in registers. Lanes past the last axis are zero.
#pragma once

#include "engine/common/quad.h"
#include "geometry/box.h"

#include <string.h>

enum {
    AXIS_LANES = (1 << DIMENSIONS) - 1,
};

static inline Quad quad_from(Vec a) {
    return (Quad){a.x, a.y, DIMENSIONS > 2 ? vec_at(a, DIMENSIONS - 1) : 0, 0};
}

static inline Vec quad_vec(Quad a) {
    Vec vec;
    memcpy(&vec, &a, sizeof vec);
    return vec;
}

static inline float quad_dot(Quad a, Quad b) {
    const Quad product = a * b;
    return DIMENSIONS > 2 ? product[0] + product[1] + product[2] : product[0] + product[1];
}

typedef struct QuadBox {
    Quad lower, upper;
} QuadBox;

#define EMPTY_QUAD_BOX ((QuadBox){quad_of(INFINITY), quad_of(-INFINITY)})

static inline QuadBox quad_box_from(Box box) {
    return (QuadBox){quad_from(box.lower), quad_from(box.upper)};
}

static inline Box plain_box(QuadBox box) {
    return (Box){quad_vec(box.lower), quad_vec(box.upper)};
}

static inline QuadBox quad_box_between(Quad a, Quad b) {
    return (QuadBox){quad_min(a, b), quad_max(a, b)};
}

static inline QuadBox quad_box_union(QuadBox a, QuadBox b) {
    return (QuadBox){quad_min(a.lower, b.lower), quad_max(a.upper, b.upper)};
}

static inline QuadBox quad_box_grown(QuadBox box, float margin) {
    return (QuadBox){box.lower - margin, box.upper + margin};
}

static inline bool quad_boxes_overlap(QuadBox a, QuadBox b) {
    return (quad_bits((a.lower <= b.upper) & (b.lower <= a.upper)) & AXIS_LANES) == AXIS_LANES;
}

static inline bool quad_box_contains(QuadBox outer, QuadBox inner) {
    return (quad_bits((inner.lower < outer.lower) | (outer.upper < inner.upper)) & AXIS_LANES) == 0;
}
