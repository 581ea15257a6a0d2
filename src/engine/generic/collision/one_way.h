// One-way shapes: solid only to what lands on one side of them from outside.
//
// With u the shape's direction and n the normal out of it, a *top* face has n·u > 0. A piece that
// comes to a one-way piece has *landed* if it meets a top face, or comes down on a corner, before
// it has sunk in by a small tolerance. Until it lands they have no contact. Past the tolerance it
// is *passing*, and cannot land until it is clear. Nor can any piece of its body land on that
// shape. The tolerance is what lets a body walk on from a floor that is flush, into which it has
// sunk.
//
// The scene's `landed` and `passing` hold those pairs from step to step: see landings.h.
#pragma once

#include "collision/meeting.h"

// n·u of a top face is above this, so that no rounding makes a side one.
static const float least_facing = 0x1p-6F;

static inline bool has_landed(const Scene *scene, const uint32_t piece[2]) {
    return scene->landed.count > 0 &&
           keys_contain(&scene->landed, unordered_key(piece[0], piece[1]));
}

static inline bool is_passing(const Scene *scene, const uint32_t piece[2]) {
    return keys_contain(&scene->passing, unordered_key(piece[0], piece[1]));
}

// Whether a pair with a one-sided or a one-way piece is solid, as it stood when the step began.
static inline bool pair_is_engaged(const Scene *scene, const Pair *pair) {
    return scene->settings.has_one_way && either_has(scene, pair->piece, PIECE_ONE_WAY)
               ? has_landed(scene, pair->piece)
               : pair->engaged;
}

// u, in the world, for a one-way piece with this rotation.
Vec solid_side(const Scene *scene, uint32_t piece, Rot rotation);

// n·u for a normal from A to B; the lesser if both are one-way.
float one_way_facing(const Scene *scene, const uint32_t piece[2], const PlacedHull placed[2],
                     Vec normal);

// Two pieces on their paths, of which one or both are one-way.
typedef struct Approach {
    const Scene *scene;
    const uint32_t *piece;
    const Mover *movers;
    float tolerance;
    float reach;  // the gap within which they can land
    bool passing; // as the search goes on
} Approach;

// With a mover for each piece.
Approach approach_of(const Scene *scene, const uint32_t piece[2], const Mover *movers);

// How the two stand at one time.
typedef struct Stance {
    float separation, facing;
} Stance;

Stance stance_at(const Approach *approach, double time);

// The first time in [from, to] at which they land, or NO_IMPACT.
double sweep_to_landing(Approach *approach, double from, double to);

// For a pair that had landed: whether it is still near, with a normal on the solid side.
bool stays_landed(const Approach *approach, double time);

// As sweep_impact(), for an impact on the solid side of what has landed or lands.
double sweep_one_way(const Scene *scene, const uint32_t piece[2], const Mover movers[2],
                     double from, double to, SweepDepths depths);
