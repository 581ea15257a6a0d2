#include "engine/common/platform/platform.h"

const FloatMode standard_float_mode = 0;

FloatMode processor_float_mode(void) {
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void processor_set_float_mode(FloatMode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

uint32_t processor_lanes(PhysimSimd simd) {
    return simd == PHYSIM_SIMD_NEON ? 4 : simd == PHYSIM_SIMD_SCALAR;
}

void processor_pause(void) {
    __asm__ volatile("yield");
}
