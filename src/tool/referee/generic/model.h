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
    bool particle;           // of a soft body's surface
    uint32_t shape;          // SCENARIO_NONE for a particle
    uint32_t first_of_shape; // among the pieces
} ModelPiece;

typedef struct Solid {
    Mass mass; // zero unless the body is dynamic; no inertia if it cannot turn
    uint32_t first_piece, piece_count;
    uint32_t first_of_scenery,
        scenery_count; // its other pieces, counted from the first of all scenery
    double arm;        // of its cores' farthest corner: 0 for a ball, whose spin moves no outline
    double reach;      // of its farthest point, or its radius of gyration if that is more
} Solid;

// A shape's triangles, from this one on among those of the scenery.
typedef struct Patch {
    uint32_t shape, first;
} Patch;

// Room for a piece of scenery that the model has not kept.
typedef struct Draft {
    ModelPiece piece;
    Corner corners[3];
} Draft;

// Sensors add to the mass, and have no pieces. Zeroed, it is empty.
typedef struct Model {
    const Scenario *scenario;
    ARRAY(Solid) solids; // one for each body
    ARRAY(ModelPiece) pieces;
    ARRAY(Corner) corners;
    uint32_t particle_count; // of the pieces; they come just before the scenery
    // The last pieces are scenery: the triangles of 3D surfaces on bodies that are not dynamic.
    // Until model_keep() has been called for one, it can be read only through model_piece().
    uint32_t first_scenery, scenery_count;
    ARRAY(Patch) patches;
    ARRAY(bool) kept;
    ARRAY(Corner) scenery_corners;
} Model;

// False for want of memory.
bool model_build(Model *model, const Scenario *scenario);
void model_free(Model *model);

// Applies the impulses of an event, if any, to a body whose centre of mass is at `center`.
void mass_apply_impulse(const Mass *mass, DVec center, const ScenarioEvent *event, State *state);

// Of a body's pieces, its scenery included.
static inline uint32_t solid_piece(const Model *model, const Solid *solid, uint32_t index) {
    return index < solid->piece_count
               ? solid->first_piece + index
               : model->first_scenery + solid->first_of_scenery + index - solid->piece_count;
}

static inline uint32_t soft_corner(const ScenarioSoft *soft, uint32_t facet, uint32_t corner) {
    return soft->first_particle + soft->facets[facet].corners[corner];
}

static inline DVec first_place(const Scenario *scenario, uint32_t body) {
    return scenario->bodies.at[body].OWN(def).state.position;
}

// As far as no event can change it. Two particles meet by way of their facets.
static inline bool pieces_may_collide(const ModelPiece *a, const ModelPiece *b) {
    return a->body != b->body && (a->dynamic || b->dynamic) && !(a->surface && b->surface) &&
           !(a->particle && b->particle) && filters_agree(a->filter, b->filter);
}
