// The lane type that kernels are written in. This is all that depends on the instruction set.
//
// Define LANES as 1, 4 or 8 before including it; the default is 1. A Wide takes the ordinary
// operators, and a comparison gives a Mask that takes & and |. Every operation is exactly rounded
// and acts on each lane alone, so a result does not depend on the width.
#pragma once

#include "engine/common/quad.h"

#include <math.h>
#include <stdbool.h>

#ifndef LANES
#define LANES 1
#endif

#define KERNEL static inline __attribute__((always_inline))

#if LANES == 1
typedef float Wide;
typedef int32_t Mask;
#elif LANES == 4
typedef Quad Wide;
typedef QuadMask Mask;
#else
#include <immintrin.h>
typedef float Wide __attribute__((vector_size(32)));
typedef int32_t Mask __attribute__((vector_size(32)));
#endif

// Four fields of a record, for each lane.
typedef struct Wide4 {
    Wide at[4];
} Wide4;

#if LANES == 1

KERNEL Wide wide_of(float value) {
    return value;
}

KERNEL Wide wide_select(Mask mask, Wide yes, Wide no) {
    return mask ? yes : no;
}

KERNEL Wide wide_min(Wide a, Wide b) {
    return a < b ? a : b;
}

KERNEL Wide wide_max(Wide a, Wide b) {
    return a > b ? a : b;
}

KERNEL Wide wide_sqrt(Wide a) {
    return sqrtf(a);
}

KERNEL uint32_t mask_bits(Mask mask) {
    return (uint32_t)mask;
}

KERNEL float wide_lane(Wide a, uint32_t lane) {
    (void)lane;
    return a;
}

KERNEL Wide4 wide_load(const Quad *const rows[LANES]) {
    return (Wide4){{(*rows[0])[0], (*rows[0])[1], (*rows[0])[2], (*rows[0])[3]}};
}

KERNEL void wide_store(Quad *const rows[LANES], Wide4 fields) {
    *rows[0] = (Quad){fields.at[0], fields.at[1], fields.at[2], fields.at[3]};
}

#else

#if LANES == 4
#define SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, (k) + 4, (l) + 4)
#define ZIP(a, b, i) __builtin_shufflevector(a, b, i, (i) + 4, (i) + 1, (i) + 5)
#define wide_of quad_of
#define wide_select quad_select
#define wide_min quad_min
#define wide_max quad_max
#define wide_sqrt quad_sqrt
#define mask_bits quad_bits

KERNEL Wide load_row(const Quad *const rows[LANES], int i) {
    return *rows[i];
}

KERNEL void store_row(Quad *const rows[LANES], int i, Wide row) {
    *rows[i] = row;
}
#else
// These act on each half of a register as their four-lane twins do on the whole.
#define SHUFFLE(a, b, i, j, k, l) _mm256_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#define ZIP(a, b, i) ((i) == 0 ? _mm256_unpacklo_ps(a, b) : _mm256_unpackhi_ps(a, b))
#define wide_of(value) ((Wide)_mm256_set1_ps(value))
#define wide_min(a, b) ((Wide)_mm256_min_ps(a, b))
#define wide_max(a, b) ((Wide)_mm256_max_ps(a, b))
#define wide_sqrt(a) ((Wide)_mm256_sqrt_ps(a))

KERNEL Wide wide_select(Mask mask, Wide yes, Wide no) {
    return _mm256_blendv_ps(no, yes, (Wide)mask);
}

KERNEL uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm256_movemask_ps((Wide)mask);
}

KERNEL Wide load_row(const Quad *const rows[LANES], int i) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(*rows[i]), *rows[i + 4], 1);
}

KERNEL void store_row(Quad *const rows[LANES], int i, Wide row) {
    *rows[i] = _mm256_castps256_ps128(row);
    *rows[i + 4] = _mm256_extractf128_ps(row, 1);
}
#endif

KERNEL float wide_lane(Wide a, uint32_t lane) {
    return a[lane];
}

KERNEL Wide4 transposed(Wide a, Wide b, Wide c, Wide d) {
    const Wide ab_low = ZIP(a, b, 0);
    const Wide cd_low = ZIP(c, d, 0);
    const Wide ab_high = ZIP(a, b, 2);
    const Wide cd_high = ZIP(c, d, 2);
    return (Wide4){{SHUFFLE(ab_low, cd_low, 0, 1, 0, 1), SHUFFLE(ab_low, cd_low, 2, 3, 2, 3),
                    SHUFFLE(ab_high, cd_high, 0, 1, 0, 1), SHUFFLE(ab_high, cd_high, 2, 3, 2, 3)}};
}

KERNEL Wide4 wide_load(const Quad *const rows[LANES]) {
    return transposed(load_row(rows, 0), load_row(rows, 1), load_row(rows, 2), load_row(rows, 3));
}

KERNEL void wide_store(Quad *const rows[LANES], Wide4 fields) {
    const Wide4 turned = transposed(fields.at[0], fields.at[1], fields.at[2], fields.at[3]);
    store_row(rows, 0, turned.at[0]);
    store_row(rows, 1, turned.at[1]);
    store_row(rows, 2, turned.at[2]);
    store_row(rows, 3, turned.at[3]);
}

#endif
