// Impact zones (Provot; Bridson, Fedkiw and Anderson): the last resort. The bodies of a zone share
// one velocity and do not turn, so they cannot approach each other. What meets a zone joins it, and
// a zone that keeps meeting walls is held where it is. Zones only grow, so a step always ends.
#pragma once

#include "guard/region.h"

// Merges the event's bodies, with their zones and articulations. With `hold` it stops them too.
void merge_zones(Region *region, const Event *event, bool hold);
