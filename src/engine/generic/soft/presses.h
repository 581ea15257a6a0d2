// The contacts of an island's couples.
//
// A couple is examined when it has moved by its gap or, once it is near, by a share of its radius.
// It is then swept through the sub-step, and takes its normal from where it meets.
#pragma once

#include "soft/island.h"

// True if some contact moved its particles far.
bool press_couples(SoftIsland *island, bool first_pass);

// Leaves the touches with the fabrics.
void report_presses(SoftIsland *island);
