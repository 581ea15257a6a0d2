// What queries and explosions need in space, beside what figures can tell.
#pragma once

#include "geometry/figure.h"
#include "geometry/shape_pieces.h"

static inline Figure point_figure(DVec place) {
    return (Figure){hull_point(), place, QUAT_IDENTITY, 0};
}

// What a figure needs beside itself.
typedef FlatHull FigureRoom;

// How many strips an explosion's beam has along each axis across it. The two counts differ, so that
// no row of rays runs down a diagonal. A triangle is one of many, and takes fewer.
static inline int beam_strips(const Figure *target, int axis) {
    return (target->hull->convex.kind == CORE_FLAT ? 6 : 24) + axis;
}

// They follow the target's first edge, so that the beam fits a box that faces it exactly.
void beam_axes(const Figure *target, DVec along, DVec across[2]);
