// Finding the impacts of surfaces, by the rule of sweeps.h. A facet's corners move straight, so
// its path changes whenever one of theirs does.
#pragma once

#include "guard/soft_couples.h"

// Sweeps the solver's paths, and leaves the events in the region's queue.
void scan_surfaces(Region *region);

// Sweeps the couples of the cluster's members that have new intervals, once those are covered.
void sweep_surfaces(Region *region);

void sweep_couple(Region *region, CoupleName name);
bool couple_is_current(const Region *region, const Event *event);

// Its overlap now, as a share of its core depth.
float couple_overlap(const Region *region, CoupleName name);
