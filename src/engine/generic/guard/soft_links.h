// The links of particles that an event has sent elsewhere. Each is a loose tether, so that a blow
// on one particle drags its neighbours along, and does not tear them apart. That only spares
// accuracy, so it is given up long before a particle's budget is spent.
#pragma once

#include "guard/soft_couples.h"

// For a member that has a new interval.
void sweep_tethers(Region *region, uint32_t member);

// Adds the rows of those of a member that are all but taut.
void search_tethers(Region *region, uint32_t member);

// Whether an event is a tether's that is no longer worth its cost.
bool is_idle_tether(const Region *region, const Event *event);
