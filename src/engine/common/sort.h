// Sorting of 64-bit keys, which is how the engine puts anything found in parallel in order.
#pragma once

#include "engine/common/memory.h"

static inline uint64_t key_of(uint32_t high, uint32_t low) {
    return high * (UINT64_C(1) << 32) + low;
}

// The same for either order.
static inline uint64_t unordered_key(uint32_t a, uint32_t b) {
    return a < b ? key_of(a, b) : key_of(b, a);
}

static inline uint32_t key_high(uint64_t key) {
    return (uint32_t)(key >> 32);
}

static inline uint32_t key_low(uint64_t key) {
    return (uint32_t)key;
}

// Sorts ascending and drops repeats. It may trade memory with `spare`. False if that cannot grow.
bool sort_unique_keys(const PhysimAllocator *allocator, KeyArray *keys, KeyArray *spare);

// The position of the first key that is not less than `key`.
uint32_t keys_lower_bound(const KeyArray *keys, uint64_t key);

static inline bool keys_contain(const KeyArray *keys, uint64_t key) {
    const uint32_t position = keys_lower_bound(keys, key);
    return position < keys->count && keys->at[position] == key;
}

// One key of a comparison for qsort().
#define ORDER_BY(a, b)                                                                             \
    if ((a) != (b)) {                                                                              \
        return (a) < (b) ? -1 : 1;                                                                 \
    }
