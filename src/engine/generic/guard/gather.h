// Gathering the cluster around an event.
//
// A cluster is closed if it holds everything that touches or is jointed to its members, and all of
// them can be taken back to this moment. Its members are then live: their forces are redone from
// here on. Otherwise they coast on the velocities that the step's forces have given them already,
// and the cluster reaches only as far as the impact is felt.
#pragma once

#include "guard/members.h"

// Fills the region's cluster as things stand now. Returns whether it is closed. `repeats` is the
// fewest events that one of this one's bodies has had.
bool gather_cluster(Region *region, const Event *event, uint32_t repeats);

// Takes in what is near the members whose paths have changed by more than their neighbours have
// room for. From the second round on it doubles the cluster. False if there are no such members.
bool widen_cluster(Region *region, uint32_t round, uint32_t repeats);
