// The corners of the patch where one hull's face lies over another's.
#pragma once

#include "geometry/manifold.h"

// A point's id is a code for the feature of A, and one for that of B.
enum {
    CODE_EDGES = HULL_MAX_VERTICES, // plus the edge; a vertex is its own code
    CODE_FACE = UINT16_MAX,
};

static inline uint32_t point_id(Side side, uint32_t code, uint32_t other_code) {
    return side == SIDE_A ? code << 16 | other_code : other_code << 16 | code;
}

// How far past a face a point may be and still count as over it. Faces that are flush would
// otherwise change their points at every tremor.
static inline float facing_slack(const Facing *facing) {
    return 10 * facing_tie(facing);
}

typedef struct PatchQuery {
    Side owner;
    uint32_t face;
    Plane plane;       // the face's
    uint32_t incident; // the other hull's face, unless it is a segment
    Vec shift;         // by which the other hull is taken to be moved
    float most_height;
    bool well_inside; // as in Axis
} PatchQuery;

// A point in each of the first `count` lanes, the lowest first.
typedef struct Patch {
    uint32_t count;
    QuadVec points; // of the other hull's core, as moved
    Quad heights;   // over the face
    uint32_t ids[MANIFOLD_MAX_POINTS];
} Patch;

void patch_make(Patch *patch, const Facing *facing, const PatchQuery *query);
