// The contacts of surfaces in a cluster. Their rows have an end for each particle.
#pragma once

#include "guard/soft_couples.h"

// Adds those of a member that are near, and that no member before it has added.
void search_surfaces(Region *region, uint32_t member, bool closing);

// For a row of one that has pushed.
void record_soft_blow(const Region *region, uint32_t row);
