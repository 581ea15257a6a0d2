// Which bodies touch, followed from the beginnings and ends of their shapes' contacts and overlaps.
// Here a soft body counts as one body, and its particles as its shapes: see part_owner().
#pragma once

#include "physim/results.h"
#include "tool/scenario/scenario.h"

// Each key holds the lower index first. Lists are in order of bodies, then of shapes.
typedef struct ShapeTouch {
    uint64_t bodies, shapes;
} ShapeTouch;

typedef ARRAY(ShapeTouch) ShapeTouches;

// Zeroed, nothing touches.
typedef struct Touches {
    ShapeTouches now;
    ShapeTouches began, ended; // in the last step
    ShapeTouches before;       // that step; kept only if something began or ended in it
} Touches;

void touches_free(Touches *touches);

ShapeTouch shape_touch(const Scenario *scenario, uint32_t shape_a, uint32_t shape_b);
int compare_shape_touches(const void *a, const void *b);

// Call it when `began` and `ended` have been filled, in any order. False when memory runs out.
bool touches_update(Touches *touches);

// How many pairs of bodies began or ceased to touch in the last step. A body that slides from one
// shape of the ground on to the next does neither.
uint32_t touches_begun(const Touches *touches, const Scenario *scenario,
                       const ScenarioTouch *touch);
uint32_t touches_ended(const Touches *touches, const Scenario *scenario,
                       const ScenarioTouch *touch);
