// WebAssembly has only the standard float mode.
#include "engine/common/platform/platform.h"

const FloatMode standard_float_mode = 0;

FloatMode processor_float_mode(void) {
    return standard_float_mode;
}

void processor_set_float_mode(FloatMode mode) {
    (void)mode;
}

uint32_t processor_lanes(PhysimSimd simd) {
    return simd == PHYSIM_SIMD_WASM128 ? 4 : simd == PHYSIM_SIMD_SCALAR;
}

void processor_pause(void) {
}
