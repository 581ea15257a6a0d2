// 3D bodies in a still: a parallel projection, painted from back to front. What cannot move is
// painted first and faintly, so that it hides nothing.
#pragma once

#include "tool/report/panel.h"
#include "tool/report/sketch.h"

// A thing to paint, and how near the eye it is.
typedef struct Layering {
    double depth;
    uint32_t owner, index; // a figure, and one of the scenario's shapes or of its own facets
} Layering;

typedef ARRAY(Layering) Layerings;

// Memory to work in. Zeroed, it is empty.
typedef struct Easel {
    Sketch sketch; // which also remembers if any of these could not grow
    Layerings shapes, faces;
    ARRAY(DVec) pixels;
    ARRAY(DVec) rim;
} Easel;

// False if memory had run out.
bool easel_free(Easel *easel);

// As a group called "scenery", for every panel to use.
void still_write_scenery(const Panel *panel);
void still_write_moving(const Panel *panel, uint32_t frame);
// Of its convex shapes alone.
void still_write_outline(const Panel *panel, uint32_t figure, Pose pose);
// The convex one around a soft body.
void still_write_soft_outline(const Panel *panel, uint32_t frame, const SoftFigure *soft);
