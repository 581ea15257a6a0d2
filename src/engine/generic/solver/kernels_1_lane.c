// The kernels in plain C.
#define LANES 1
#define KERNEL_SET kernels_1_lane
#include "solver/kernel_set.h"
