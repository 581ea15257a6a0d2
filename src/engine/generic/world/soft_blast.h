// What an explosion does to soft bodies.
#pragma once

#include "world/world.h"

// As physim_world_explode(), for sound numbers.
void blast_soft_bodies(Scene *scene, DVec center, double radius, double impulse, uint32_t mask);
