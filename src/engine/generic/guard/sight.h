// How far ahead a body's path is swept at once. In a swarm, a path that crosses the whole of it has
// every body for a neighbour, though it will be left at the first that it meets.
#pragma once

#include "scene/scene.h"

// The share of a shift from `center` that a dynamic body may take in one interval.
double share_in_sight(const Scene *scene, const Body *body, DVec center, Vec shift);
