#pragma once

#include <physim/physim.h>

// Prints the outlines of whatever lies near the origin, from what the world alone can tell.
void draw_world(PhysimWorld *world);
