#include "tool/run/hash.h"

#include "engine/common/memory.h"
#include "engine/common/state_hash.h"
#include "tool/scenario/body_state.h"

#include <assert.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes are of little-endian numbers");

struct Hasher {
    XXH3_state_t run;
    uint64_t latest;
    uint32_t block_count;
    bool *stale; // for each block; it follows the digests
    uint64_t digests[];
};

Hasher *hasher_create(uint32_t body_count) {
    const uint32_t blocks = (body_count + HASH_BLOCK_BODIES - 1) / HASH_BLOCK_BODIES;
    const size_t size = sizeof(Hasher) + blocks * (sizeof(uint64_t) + sizeof(bool));
    Hasher *hasher = memory_allocate(&default_allocator, size);
    if (hasher) {
        memset(hasher, 0, size);
        XXH3_64bits_reset(&hasher->run);
        hasher->block_count = blocks;
        hasher->stale = (bool *)(hasher->digests + blocks);
    }
    return hasher;
}

void hasher_destroy(Hasher *hasher) {
    memory_release(&default_allocator, hasher);
}

// Inlined for each dimension, so that its loops have known lengths.
static inline __attribute__((always_inline)) uint64_t
block_digest(const Frame *frame, uint32_t dimensions, size_t first) {
    const uint32_t length = state_length(dimensions);
    const size_t left = frame->body_count - first;
    const size_t count = left < HASH_BLOCK_BODIES ? left : HASH_BLOCK_BODIES;
    const double *numbers = frame->numbers + first * length;
    double block[HASH_BLOCK_BODIES * STATE_MOST_NUMBERS];
    for (size_t i = 0; i < count; i++) {
        memcpy(block + i * length, numbers + i * length, length * sizeof *block);
        make_canonical(block + i * length, length, dimensions);
    }
    return XXH3_64bits(block, count * length * sizeof *block);
}

uint64_t hasher_step(Hasher *hasher, const Frame *frame) {
    for (uint32_t i = 0; i < frame->changed_count; i++) {
        hasher->stale[frame->changed[i] / HASH_BLOCK_BODIES] = true;
    }
    for (uint32_t block = 0; block < hasher->block_count; block++) {
        if (hasher->stale[block]) {
            const size_t first = (size_t)block * HASH_BLOCK_BODIES;
            hasher->digests[block] = frame->dimensions == 3 ? block_digest(frame, 3, first)
                                                            : block_digest(frame, 2, first);
            hasher->stale[block] = false;
        }
    }
    return XXH3_64bits(hasher->digests, hasher->block_count * sizeof *hasher->digests);
}

void hasher_extend(Hasher *hasher, uint64_t step_hash) {
    hasher->latest = step_hash;
    XXH3_64bits_update(&hasher->run, &hasher->latest, sizeof hasher->latest);
}

uint64_t hasher_total(const Hasher *hasher) {
    return XXH3_64bits_digest(&hasher->run);
}

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}
