// Cheap bounds that spare the search for a pair's best axis. In a plane that search is as cheap.
#pragma once

#include "scene/scene.h"

static inline float gap_on_kept_axis(const Scene *scene, const Pair *pair) {
    (void)scene, (void)pair;
    return -INFINITY;
}

static inline bool stays_off_plane(const Mover *mover, const PlacedHull placed[2], float depth) {
    (void)mover, (void)placed, (void)depth;
    return false;
}
