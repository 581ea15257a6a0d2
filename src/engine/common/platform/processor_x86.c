#include "engine/common/platform/platform.h"

#include <xmmintrin.h>

const FloatMode standard_float_mode = 0x1f80;

FloatMode processor_float_mode(void) {
    const unsigned raised_exceptions = 0x3f;
    return _mm_getcsr() & ~raised_exceptions;
}

void processor_set_float_mode(FloatMode mode) {
    _mm_setcsr((unsigned)mode);
}

uint32_t processor_lanes(PhysimSimd simd) {
    if (simd == PHYSIM_SIMD_AVX2) {
        return __builtin_cpu_supports("avx2") ? 8 : 0;
    }
    return simd == PHYSIM_SIMD_SSE2 ? 4 : simd == PHYSIM_SIMD_SCALAR;
}

void processor_pause(void) {
    _mm_pause();
}
