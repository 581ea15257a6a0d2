// Solving the contacts of an island's couples. A couple is examined again when it has moved by its
// gap or, once it is near, by a share of its radius.
#pragma once

#include "soft/island.h"

// True if some contact moved its particles far.
bool press_couples(SoftIsland *island, bool first_pass);
