// The corners in bodies' paths through a step, as users see them.
#pragma once

#include "world/world.h"

void publish_waypoints(PhysimWorld *world);
