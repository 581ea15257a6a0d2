// Which instruction sets this machine has.
#pragma once

#include "physim/world.h"

// The best one for PHYSIM_SIMD_AUTO, and any other as it is.
PhysimSimd resolve_simd(PhysimSimd simd);
