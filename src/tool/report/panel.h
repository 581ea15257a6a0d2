// One run's part of a still.
#pragma once

#include "engine/2d/math/dvec.h"
#include "tool/report/replay.h"
#include "tool/support/number.h"

#include <stdio.h>

typedef struct Panel {
    const Replay *replay;
    const Recording *run;
    FILE *stream;
    DVec size;         // pixels
    double scale;      // pixels a metre
    PhysimMat3 turn;   // from the world's axes to the picture's
    PhysimVec3 middle; // along those
    struct Easel *easel;
} Panel;

// From the picture's axes, to a tenth of a pixel.
static inline DVec panel_pixels(const Panel *panel, PhysimVec3 point) {
    const PhysimVec3 offset = vec3_scale(panel->scale, vec3_sub(point, panel->middle));
    return (DVec){round(10 * (panel->size.x / 2 + offset.x)) / 10 + 0.0,
                  round(10 * (panel->size.y / 2 - offset.y)) / 10 + 0.0};
}

// From the world's.
static inline DVec panel_place(const Panel *panel, PhysimVec3 point) {
    return panel_pixels(panel, mat3_times(panel->turn, point));
}

// Whether an extent along the picture's axes comes within so many pixels of the panel.
static inline bool panel_nears(const Panel *panel, Extent extent, double pixels) {
    const PhysimVec3 reach = {(panel->size.x / 2 + pixels) / panel->scale,
                              (panel->size.y / 2 + pixels) / panel->scale, INFINITY};
    const Extent seen = {vec3_sub(panel->middle, reach), vec3_add(panel->middle, reach)};
    return !extent_is_empty(extent_overlap(extent, seen));
}

static inline void panel_write(const Panel *panel, const char *before, DVec pixels) {
    fprintf(panel->stream, "%s%s %s", before, NUMBER(pixels.x), NUMBER(pixels.y));
}
