// A seeded generator that is the same on every machine (SplitMix64, by Steele, Lea and Flood).
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state; // any value is a good seed
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

// In [low, high).
static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * ((double)(random_next(random) >> 11) * 0x1p-53);
}

// In [0, count).
static inline uint32_t random_below(Random *random, uint32_t count) {
    return (uint32_t)(((random_next(random) >> 32) * count) >> 32);
}
