// The referee's own reading of a scenario's bodies: convex pieces and masses.
#pragma once

#include "engine/2d/math/dvec.h"
#include "tool/scenario/scenario.h"

// A vertex of a piece's core, and the outward normal of the edge that starts there.
typedef struct Corner {
    DVec point, normal;
} Corner;

// A core of 1, 2 or more corners, counter-clockwise, rounded by `radius`. Coordinates are along the
// body's axes, from its centre of mass.
typedef struct ModelPiece {
    const Corner *corners;
    uint32_t count, body;
    double radius;
    double arm;                // of the core's farthest corner
    DVec box_center, box_half; // around the core
    DVec centroid;
    double inner_radius;
    double extent; // from the centroid to the farthest point
    PhysimFilter filter;
    bool dynamic;
    bool one_sided; // a segment of a one-sided chain
    bool one_way;
    uint32_t shape;
    uint32_t first_of_shape; // among the pieces
    uint32_t before, after;  // the neighbouring pieces in a chain, or SCENARIO_NONE
} ModelPiece;

typedef struct Solid {
    PhysimMass mass; // zero unless the body is dynamic; no inertia if it cannot turn
    uint32_t first_piece, piece_count;
    double arm;   // of its cores' farthest corner: 0 for a ball, whose spin moves no outline
    double reach; // of its farthest point, or its radius of gyration if that is more
} Solid;

// Sensors add to the mass, and have no pieces. Zeroed, it is empty.
typedef struct Model {
    ARRAY(Solid) solids; // one for each body
    ARRAY(ModelPiece) pieces;
    ARRAY(Corner) corners;
} Model;

// False for want of memory.
bool model_build(Model *model, const Scenario *scenario);
void model_free(Model *model);

// Applies the impulses of an event, if any, to a body whose centre of mass is at `center`.
void mass_apply_impulse(const PhysimMass *mass, DVec center, const ScenarioEvent *event,
                        PhysimBodyState *state);

static inline bool filters_agree(PhysimFilter a, PhysimFilter b) {
    return a.group != 0 && a.group == b.group ? a.group > 0
                                              : (a.category & b.mask) && (b.category & a.mask);
}

// As far as no event can change it.
static inline bool pieces_may_collide(const ModelPiece *a, const ModelPiece *b) {
    return a->body != b->body && (a->dynamic || b->dynamic) && filters_agree(a->filter, b->filter);
}
