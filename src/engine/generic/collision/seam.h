// Seams: edges and corners that lie in, or flush with, neighbouring pieces. A contact on one has a
// normal that the joined surface does not have.
//
// No adjacency is stored. A convex neighbour that touches a point hides a direction there exactly
// when any of it rises above the plane through that point, so a search of the tree decides.
#pragma once

#include "geometry/manifold.h"
#include "scene/scene.h"

// Pieces that are this near, in metres, count as joined.
static const float joined_within = 5e-4F;

// A neighbour hides a normal only if it rises above the plane by more than this slope.
static const float least_rise = 1e-3F;

typedef enum Neighbors {
    NEIGHBORS_IN_SHAPE, // the other pieces of a chain, a mesh or a split polygon
    NEIGHBORS_STATIC,   // those, and all static pieces that the visitor may collide with
} Neighbors;

// One side of a meeting of two pieces: the host, whose seams are in question.
typedef struct SeamSite {
    const Scene *scene;
    const Facing *facing;
    Side side;
    uint32_t host, visitor;
    const PlacedHull *placed; // by side, where the facing has them
    Neighbors neighbors;
} SeamSite;

bool is_seam_neighbor(const SeamSite *site, uint32_t piece);

// Puts a manifold whose normal is all but that of a mesh's triangle on the triangle's face.
void prefer_face(const SeamSite *site, Axis *axis, Manifold *manifold, float margin);

bool is_on_seam(const SeamSite *site, const Axis *axis, const Manifold *manifold);

// In place of one on a seam, the manifold on an open face of the host. It may be empty. In
// space `axis` becomes that face's.
Manifold manifold_off_seam(const SeamSite *site, Axis *axis, const Manifold *manifold,
                           float margin);
