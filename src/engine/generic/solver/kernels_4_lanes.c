// The kernels for SSE2 or NEON.
#define LANES 4
#define KERNEL_SET kernels_4_lanes
#include "solver/kernel_set.h"
