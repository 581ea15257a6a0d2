// The referee's own reading of a scenario's bodies: convex pieces and masses.
#pragma once

#include "inertia.h"
#include "tool/referee/generic/bounds.h"

// The convex hull of 1, 2 or more corners, its core, rounded by `radius`. Coordinates are along the
// body's axes, from its centre of mass.
typedef struct ModelPiece {
    const Corner *corners; // in 2D they run counter-clockwise
    uint32_t count, body;
    double radius;
    double arm; // of the core's farthest corner
#if DIMENSIONS == 2
    DVec box_center, box_half; // around the core
    uint32_t before, after;    // the neighbouring pieces in a chain, or SCENARIO_NONE
#else
    Hull *hull; // NULL if the core has no volume
#endif
    DVec centroid;
    double inner_radius;
    double extent; // from the centroid to the farthest point
    PhysimFilter filter;
    bool dynamic;
    bool surface;   // a triangle of a 3D mesh or heightfield
    bool one_sided; // a segment of a one-sided chain, or a triangle of a one-sided mesh
    bool one_way;
    uint32_t shape;
    uint32_t first_of_shape; // among the pieces
} ModelPiece;

typedef struct Solid {
    Mass mass; // zero unless the body is dynamic; no inertia if it cannot turn
    uint32_t first_piece, piece_count;
    double arm;   // of its cores' farthest corner: 0 for a ball, whose spin moves no outline
    double reach; // of its farthest point, or its radius of gyration if that is more
} Solid;

// Sensors add to the mass, and have no pieces. Zeroed, it is empty.
typedef struct Model {
    ARRAY(Solid) solids; // one for each body
    ARRAY(ModelPiece) pieces;
    ARRAY(Corner) corners;
    // The pieces from here on are scenery: those of bodies that have a surface and are not dynamic.
    uint32_t first_scenery;
} Model;

// False for want of memory.
bool model_build(Model *model, const Scenario *scenario);
void model_free(Model *model);

// Applies the impulses of an event, if any, to a body whose centre of mass is at `center`.
void mass_apply_impulse(const Mass *mass, DVec center, const ScenarioEvent *event, State *state);

// As far as no event can change it.
static inline bool pieces_may_collide(const ModelPiece *a, const ModelPiece *b) {
    return a->body != b->body && (a->dynamic || b->dynamic) && !(a->surface && b->surface) &&
           filters_agree(a->filter, b->filter);
}
