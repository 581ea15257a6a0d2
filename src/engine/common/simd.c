#include "engine/common/simd.h"

#include "engine/common/memory.h"
#include "engine/common/platform/platform.h"

PhysimSimd resolve_simd(PhysimSimd simd) {
    static const PhysimSimd best_first[] = {PHYSIM_SIMD_AVX2, PHYSIM_SIMD_SSE2, PHYSIM_SIMD_NEON,
                                            PHYSIM_SIMD_WASM128, PHYSIM_SIMD_SCALAR};
    for (size_t i = 0; i < COUNT_OF(best_first) && simd == PHYSIM_SIMD_AUTO; i++) {
        simd = processor_lanes(best_first[i]) > 0 ? best_first[i] : simd;
    }
    return simd;
}

bool physim_simd_available(PhysimSimd simd) {
    return processor_lanes(resolve_simd(simd)) > 0;
}
