// What casts and overlap queries share: the thing that asks, and what it may see.
#pragma once

#include "world/query_geometry.h"
#include "world/world.h"

// A point, a box or a shape, as convex pieces that are turned about `origin`.
typedef struct Probe {
    PhysimWorld *world;
    DVec origin;
    DRot rotation;
    const ShapePiece *pieces;
    uint32_t piece_count;
    PhysimQuery query;
    uint32_t except; // a body, or NONE
    bool is_shape;   // only then has it a filter, and may it be one-sided
    PhysimFilter filter;
    bool one_sided;
} Probe;

// A point at the probe's origin.
extern const ShapePiece point_piece;

// These check the user's arguments, and make the trees ready to be searched. `query` may be NULL.
PhysimStatus probe_with_piece(PhysimWorld *world, const ShapePiece *piece, DVec origin,
                              const PhysimQuery *query, Probe *probe);
PhysimStatus probe_with_shape(PhysimWorld *world, const PhysimShapeDef *shape, DVec origin,
                              Attitude attitude, const PhysimQuery *query, Probe *probe);

bool probe_admits(const Probe *probe, PhysimFilter filter);
bool probe_sees(const Probe *probe, uint32_t piece);

// Call it before searching. Without memory for it, a search is just slower.
void tidy_trees(Scene *scene);

// The rest is written for each dimension.

// It has its corners in order, and `probe` is a point's. `room` must outlive the probe.
PhysimStatus make_box_probe(Probe *probe, DVec lower, DVec upper, ShapePiece *room);

// One of its pieces, turned and relative to its origin.
Figure probe_figure(const Probe *probe, uint32_t piece, FigureRoom *room);

// As it stands now. Measuring from a point nearby keeps the precision far from the world's origin.
Figure piece_seen_from(const Scene *scene, uint32_t piece, DVec origin);

// Holds a probe's figure when its origin is at `place`.
Box probe_box(const Figure *piece, DVec place);

#define UNUSABLE_QUERY "a number of the query is not finite, or is too large"
