// The volume of a balloon, which is one constraint on all its particles; and those of a jelly's
// cells, which only keep them from turning inside out.
#pragma once

#include "soft/pace.h"

void load_volumes(Scene *scene, uint32_t soft, const Pace *pace);
void keep_volumes(const Scene *scene, uint32_t soft, const Pace *pace);

// Returns the share of a balloon's volume that it gave for want of sub-steps.
float store_volumes(Scene *scene, uint32_t soft);
