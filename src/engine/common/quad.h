// Four floats in a register. SSE2, NEON and WebAssembly's SIMD are baseline, and give the same
// bits.
#pragma once

#include <stdint.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#else
#include <arm_neon.h>
#endif

typedef float Quad __attribute__((vector_size(16)));
typedef int32_t QuadMask __attribute__((vector_size(16)));

static inline Quad quad_of(float value) {
    return (Quad){value, value, value, value};
}

static inline Quad quad_select(QuadMask mask, Quad yes, Quad no) {
    return (Quad)((mask & (QuadMask)yes) | (~mask & (QuadMask)no));
}

// a < b ? a : b
static inline Quad quad_min(Quad a, Quad b) {
#if defined(__SSE2__)
    return _mm_min_ps(a, b);
#elif defined(__wasm_simd128__)
    return (Quad)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return quad_select(a < b, a, b);
#endif
}

// a > b ? a : b
static inline Quad quad_max(Quad a, Quad b) {
#if defined(__SSE2__)
    return _mm_max_ps(a, b);
#elif defined(__wasm_simd128__)
    return (Quad)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return quad_select(a > b, a, b);
#endif
}

static inline Quad quad_sqrt(Quad a) {
#if defined(__SSE2__)
    return _mm_sqrt_ps(a);
#elif defined(__wasm_simd128__)
    return (Quad)wasm_f32x4_sqrt((v128_t)a);
#else
    return vsqrtq_f32(a);
#endif
}

// Bit i is set where lane i is true.
static inline uint32_t quad_bits(QuadMask mask) {
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((Quad)mask);
#elif defined(__wasm_simd128__)
    return (uint32_t)wasm_i32x4_bitmask((v128_t)mask);
#else
    return vaddvq_u32((uint32x4_t)(mask & (QuadMask){1, 2, 4, 8}));
#endif
}

static inline float quad_least(Quad a) {
    a = quad_min(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return quad_min(a, __builtin_shufflevector(a, a, 1, 0, 3, 2))[0];
}

static inline float quad_greatest(Quad a) {
    a = quad_max(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return quad_max(a, __builtin_shufflevector(a, a, 1, 0, 3, 2))[0];
}

// Lane i of the result is the least lane of rows[i].
static inline Quad quad_least_of_each(const Quad rows[4]) {
    const Quad ab = quad_min(__builtin_shufflevector(rows[0], rows[1], 0, 1, 4, 5),
                             __builtin_shufflevector(rows[0], rows[1], 2, 3, 6, 7));
    const Quad cd = quad_min(__builtin_shufflevector(rows[2], rows[3], 0, 1, 4, 5),
                             __builtin_shufflevector(rows[2], rows[3], 2, 3, 6, 7));
    return quad_min(__builtin_shufflevector(ab, cd, 0, 2, 4, 6),
                    __builtin_shufflevector(ab, cd, 1, 3, 5, 7));
}

static inline uint32_t lowest_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}
