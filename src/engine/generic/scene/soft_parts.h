// The records of soft bodies. Each owns a run of each of the scene's lists, and the runs are in the
// same order in all of them. A link, a cell or a facet counts particles from the first of its own.
#pragma once

#include "geometry/lattice.h"
#include "math/vec.h"

typedef struct SoftRun {
    uint32_t first, count;
} SoftRun;

// A constraint is as stiff as a sub-step allows, and gives a little under load. `borne` is the
// give that it ended the last step with, as far as its load explained that.

typedef struct SoftLink {
    uint32_t end[2];
    float length; // at rest
    float borne;
    bool tether;
} SoftLink;

typedef struct SoftCell {
    uint32_t corner[CELL_CORNERS];
    float volume; // at rest
    float borne;
    bool crushed; // it was put below its least volume, and has yet to fill out again
} SoftCell;

typedef struct SoftBody {
    bool alive, self_collide;
    PhysimSoftType type;
    uint32_t generation;
    SoftRun particles, links, cells, facets;
    PhysimFilter filter;
    float radius; // as given
    float friction, restitution;
    float hz, damping, pressure_hz;
    double volume; // of a balloon, at rest
    float borne;   // likewise
    // Of its last step: how many it took, and the most that a constraint gave for want of more.
    uint32_t substeps;
    float strain;
    float credit; // the energy that it may give back
} SoftBody;

// Marks the other party of a touch as a facet. Without it, that is a piece.
#define OTHER_FACET 0x80000000U

// A point at which a surface was within the contact margin of something, when its island was last
// solved. The list is in order of `facet`, `other` and `feature`, and facets are counted over all.
typedef struct SoftTouch {
    uint32_t facet, other, feature;
    float borne;
    float separation;
    Vec normal; // from the surface to the other
    // The rest is only reported, and no result depends on it.
    uint32_t body[2]; // the particle that is nearest, and the other's or the piece's body
    float impulse;    // along the normal, over the step
    DVec point;
} SoftTouch;

// A soft body and something whose contact or overlap with it has been reported. Lists of these are
// in order of `other` and `soft`.
typedef struct SoftPair {
    uint32_t other; // a shape, or an earlier soft body marked with OTHER_FACET
    uint32_t soft;
    PhysimBodyId body[2]; // likewise, as the beginning named them
} SoftPair;

typedef ARRAY(SoftPair) SoftPairArray;

// An impact on a surface within a step, as a Blow is on a piece.
typedef struct SoftBlow {
    uint32_t body[2]; // as in SoftTouch
    uint32_t piece;   // of the second, or NONE if that is a particle too
    double time;      // as a share of the step
    float speed;      // at which they were closing
    DVec point, normal;
} SoftBlow;
