// Shapes and joints as SVG path data in their body's frame, which a canvas can draw too.
#pragma once

#include "physim/joint.h"
#include "physim/shape.h"
#include "tool/report/extent.h"
#include "tool/support/text.h"

typedef struct Pen {
    Text *path;    // NULL only measures
    double scale;  // coordinates are rounded to 1 / scale
    uint32_t thin; // see thinning_keeps()
    bool thinned;  // it has left out a vertex or a triangle
    Extent extent; // of all that it has drawn
} Pen;

// Of a long list it keeps the first few hundred, and then one in `thin`.
static inline bool thinning_keeps(uint32_t thin, uint32_t index) {
    return index < 256 || index % thin == 0;
}

// Whether it has an inside to fill.
bool shape_is_solid(const PhysimShapeDef *shape);
void pen_shape(Pen *pen, const PhysimShapeDef *shape);
// An arrow on a one-way shape, along the way in which things pass through it.
void pen_one_way(Pen *pen, const PhysimShapeDef *shape);

// The part of a joint that moves with a: its rail or its arc of limits. The part that moves with b
// is a pin, and a pointer into that arc. `b` is the extent of b's shapes, and sets the sizes.
void pen_joint_base(Pen *pen, const PhysimJointDef *joint, Extent b);
void pen_joint_pin(Pen *pen, const PhysimJointDef *joint, Extent b);
