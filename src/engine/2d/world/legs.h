// An angle counts its whole turns, so a leg of a path in a plane may turn by any amount.
#pragma once

#include "world/world.h"

static inline void divide_legs(PhysimWorld *world) {
    (void)world;
}
