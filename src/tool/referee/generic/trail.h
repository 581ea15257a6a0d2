// A trail is a few points that move in straight lines from one station to the next, through a step:
// a facet's corners, or the heart of a piece. Two trails cross where a point of one passes through
// the other's facet or, in 3D, where a line of one passes through one of the other's edges.
#pragma once

#include "tool/referee/generic/model.h"
#include "tool/referee/generic/path.h"

// A heart is a piece's centroid and, in 3D, three axes through it, each with two tips. Whatever
// line sweeps through the space between the tips crosses an axis.
enum {
    HEART_AXES = DIMENSIONS == 3 ? 3 : 0,
    HEART_POINTS = 1 + 2 * HEART_AXES,
    TRAIL_POINTS = HEART_POINTS > DIMENSIONS ? HEART_POINTS : DIMENSIONS,
    PROBES = 1 + HEART_AXES,
};

typedef struct Station {
    double time;
    DVec points[TRAIL_POINTS];
} Station;

// Zeroed, it is empty.
typedef struct Trail {
    ARRAY(Station) stations;
    uint32_t point_count;
} Trail;

typedef struct Crossing {
    double time;
    DVec way; // the normal of what was crossed, towards where the probe went
    DVec place;
    double speed;     // in m a step
    uint32_t probe;   // 0 for a centroid or a rope's edge, and from 1 for an axis
    bool slices;      // it is of a triangle's edge, so that one alone gets through nothing
    uint32_t contact; // the caller's
} Crossing;

typedef ARRAY(Crossing) CrossingArray;

// The functions that return a bool are false for want of memory.

bool trail_of_corners(Trail *trail, const Path *const *paths, uint32_t count);
// Of the centroid alone, unless it `has_axes`. Their tips overlap a line of that `radius` by half
// the sum of it and the piece's inner radius. Arcs become chords that are within `sag` of them.
bool trail_of_heart(Trail *trail, const ModelPiece *piece, const Path *path, bool has_axes,
                    double radius, double sag);

// Adds the crossings of a heart or a rope's edge with a facet. One that is exactly between two
// facets is found for both.
bool trails_cross(const Trail *visitor, const Trail *facet, uint32_t contact,
                  CrossingArray *crossings);
