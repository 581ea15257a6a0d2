// The kernels for SSE2 or NEON.
#define LANES 4
#define KERNEL_SET kernels_4_lanes
#include "engine/2d/solver/kernel_set.h"
