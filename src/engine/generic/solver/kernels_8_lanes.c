// The kernels for AVX2. The build compiles this file alone with it, and only for x86-64.
#define LANES 8
#define KERNEL_SET kernels_8_lanes
#include "solver/kernel_set.h"
