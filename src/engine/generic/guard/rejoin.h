// Joining the regions whose repairs turn out to depend on each other.
#pragma once

#include "guard/region.h"

// Stops any two regions whose pieces have strayed near each other. Returns whether any has
// interfered, in that way or another.
bool find_interference(Commons *commons);

// Undoes the regions that have interfered, and joins those that have with each other, or else all.
// Returns the work that is thrown away.
uint64_t join_regions(Commons *commons, bool all);

// Of what the regions have done, in passes over a row.
uint64_t regions_work(const Commons *commons);
