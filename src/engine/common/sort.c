#include "engine/common/sort.h"

enum {
    FEW_KEYS = 48,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
};

static void insertion_sort(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        uint32_t j = i;
        for (; j > 0 && keys[j - 1] > key; j--) {
            keys[j] = keys[j - 1];
        }
        keys[j] = key;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, uint32_t shift) {
    uint32_t next[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        next[(from[i] >> shift) % DIGITS]++;
    }
    uint32_t start = 0;
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        const uint32_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++) {
        to[next[(from[i] >> shift) % DIGITS]++] = from[i];
    }
}

// Keys are mostly two small indices, so most digits are the same in all and can be passed over.
static void radix_sort(KeyArray *keys, KeyArray *spare) {
    uint64_t varying = 0;
    for (uint32_t i = 1; i < keys->count; i++) {
        varying |= keys->at[i] ^ keys->at[0];
    }
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS != 0) {
            sort_by_digit(keys->at, spare->at, keys->count, shift);
            const KeyArray sorted = *spare;
            *spare = *keys;
            *keys = sorted;
        }
    }
}

bool sort_unique_keys(const PhysimAllocator *allocator, KeyArray *keys, KeyArray *spare) {
    if (keys->count <= FEW_KEYS) {
        insertion_sort(keys->at, keys->count);
    } else if (ARRAY_RESIZE(allocator, *spare, keys->count)) {
        radix_sort(keys, spare);
    } else {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        if (kept == 0 || keys->at[i] != keys->at[kept - 1]) {
            keys->at[kept++] = keys->at[i];
        }
    }
    keys->count = kept;
    return true;
}

uint32_t keys_lower_bound(const KeyArray *keys, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = keys->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys->at[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
