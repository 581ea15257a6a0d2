// A scene's hulls. A piece shares one that is equal and was stored lately, so that a pile of equal
// boxes reads one hull, which stays in the cache.
#pragma once

#include "world/codec.h"
#include "world/world.h"

#include <string.h>

// Makes room for the hulls of the world's `shape_pieces`, which saves growing by degrees. It
// may renumber the hulls of the scene's pieces.
bool reserve_hulls(PhysimWorld *world);

// The index of the piece's hull with this much more radius, which has one more user. NONE if memory
// runs out.
uint32_t store_hull(PhysimWorld *world, const ShapePiece *piece, double skin, DVec *centroid);

void release_hull(Scene *scene, uint32_t hull);

// Reading stores it.
void code_hull(Codec *codec, PhysimWorld *world, uint32_t *index);

// Call it when the hulls are others than those that were stored.
static inline void forget_hulls(PhysimWorld *world) {
    memset(world->recent_hulls, 0, sizeof world->recent_hulls);
}
