// Finding an island's couples. Each particle and guest has a room that holds it for a few
// sub-steps. When one leaves that it is given another, and only what changed is searched again.
#pragma once

#include "soft/island.h"

void forget_watches(SoftIsland *island);

// Adds the couples that may meet by the end of the present sub-step. The first time is `afresh`.
void update_watches(SoftIsland *island, bool afresh);

// For a couple that is watched.
Watch *find_watch(const SoftIsland *island, uint64_t key);
