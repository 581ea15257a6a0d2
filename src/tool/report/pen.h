// Shapes and joints as text, in their body's frame. In 2D that is SVG path data, which a canvas can
// draw too. pen_space.c describes that of 3D.
#pragma once

#include "tool/report/sketch.h"
#include "tool/support/text.h"

typedef struct Pen {
    Text *path;
    double scale;  // coordinates are rounded to 1 / scale
    uint32_t thin; // see thinning_keeps()
    double share;  // of a 3D surface's triangles, before that
    bool thinned;  // it has left out a vertex or a triangle
    Extent extent; // in 2D, of all that it has drawn
} Pen;

// Of a long list it keeps the first few hundred, and then one in `thin`.
static inline bool thinning_keeps(uint32_t thin, uint32_t index) {
    return index < 256 || index % thin == 0;
}

// How one dimension is drawn.
typedef struct Hand {
    Extent (*measure)(const ScenarioShape *shape);
    bool (*is_solid)(const ScenarioShape *shape); // it has an inside to fill
    void (*shape)(Pen *pen, const ScenarioShape *shape);
    // An arrow on a one-way shape, along the way in which things pass through it.
    void (*one_way)(Pen *pen, const ScenarioShape *shape);
    // The part of a joint that moves with a is its rail, or its arc or cone of limits. The part
    // `on_b` is a pin, and a pointer into those. `b` is the extent of b's shapes, and sets sizes.
    void (*joint)(Pen *pen, const Scenario *scenario, const ScenarioJoint *joint, bool on_b,
                  Extent b);
} Hand;

extern const Hand hand_2d, hand_3d;
