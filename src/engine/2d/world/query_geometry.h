// What queries and explosions ask of two convex pieces, in closed form and double precision.
#pragma once

#include "geometry/shape_pieces.h"
#include "scene/scene.h"

// Pieces reach this many metres past their ends, so that rounding opens no crack between them.
#define QUERY_TOLERANCE 1e-9

typedef ShapePiece Figure;

typedef struct Touch {
    double fraction; // infinite for a miss
    DVec point, normal;
} Touch;

// Where `own` first meets `target` as it moves by multiples of `shift`. They must start apart.
Touch slide(const ShapePiece *own, DVec shift, const ShapePiece *target);

// The direction out of the target along which the two are farthest apart, or overlap least.
typedef struct Parting {
    double gap;
    DVec normal;
} Parting;

// The search ends at any direction whose gap is above `enough`.
Parting find_parting(const ShapePiece *own, const ShapePiece *target, double enough);

DVec farthest_vertex(const ShapePiece *piece, DVec direction);
bool is_behind(const ShapePiece *piece, const ShapePiece *one_sided);

static inline Figure point_figure(DVec place) {
    return (Figure){{place}, 1, 0};
}

// What a figure needs beside itself, which is nothing here.
typedef char FigureRoom;

// How many strips an explosion's beam has along each axis across it.
static inline int beam_strips(const Figure *target, int axis) {
    (void)target, (void)axis;
    return 64;
}

static inline void beam_axes(const Figure *target, DVec along, DVec across[1]) {
    (void)target;
    across[0] = dvec_left(along);
}
