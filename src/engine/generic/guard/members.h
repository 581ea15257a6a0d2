// The members of a region's cluster: taking bodies in, and what they bring with them.
#pragma once

#include "guard/region.h"

void begin_cluster(Region *region);

// The member that a body is or becomes. One whose interval ends early brings its cohort.
uint32_t enlist(Region *region, uint32_t body);

// Adds the joints of the members from this one on. A joint's rows are never left behind, so a
// cluster has the whole of each articulation.
void link_members(Region *region, uint32_t from);

// Sets each member's velocity, path and lag from before the event.
void recall_velocities(Region *region);

// Lets the members go.
void dismiss_cluster(Region *region);

// NULL if it cannot be pushed.
static inline Trajectory *member_trajectory(const Region *region, uint32_t member) {
    const uint32_t index = region->cluster.members.at[member].trajectory;
    return index == NONE ? NULL : &region->trajectories.at[index];
}

// The member that a body is, or NULL.
static inline const Member *find_member(const Region *region, uint32_t body) {
    const Trajectory *trajectory = find_trajectory(region, body);
    return trajectory && trajectory->member != NONE
               ? &region->cluster.members.at[trajectory->member]
               : NULL;
}
