// Cheap bounds that spare the search for a pair's best axis.
#pragma once

#include "scene/scene.h"

// At most the pair's separation. The axis that last kept them apart most often still does.
static inline float gap_on_kept_axis(const Scene *scene, const Pair *pair) {
    const Vec axis = {pair->axis[0], pair->axis[1], pair->axis[2]};
    if (vec_is_zero(axis)) {
        return -INFINITY;
    }
    const PlacedHull a = piece_placed(scene, pair->piece[SIDE_A]);
    const PlacedHull b = piece_placed(scene, pair->piece[SIDE_B]);
    return hull_separation_along(&a, &b, vec_scale(1 / vec_length(axis), axis));
}

// True if the second hull is a triangle at rest, whose plane the first does not cross by `depth` as
// the mover takes it from there to the end of the step.
static inline bool stays_off_plane(const Mover *mover, const PlacedHull placed[2], float depth) {
    const Convex *flat = &placed[1].hull->convex;
    if (flat->kind != CORE_FLAT) {
        return false;
    }
    const Vec front = vec_rotate(placed[1].rotation, convex_normal(flat, 0));
    const Vec between = vec_from(dvec_sub(placed[1].center, placed[0].center));
    const Vec toward = vec_dot(front, between) > 0 ? front : vec_neg(front);
    const BodySweep *sweep = &mover->sweep;
    const double reach = dvec_taxicab(mover->offset) + mover->hull->convex.core_extent;
    const double approach = dmax(dvec_dot(sweep->shift, dvec_from(toward)), 0) +
                            dvec_length(dvec_cross(sweep->turn, dvec_from(toward))) * reach;
    return hull_separation_along(&placed[0], &placed[1], toward) - (1 - sweep->start) * approach >
           -depth;
}
