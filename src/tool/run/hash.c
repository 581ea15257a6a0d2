#include "tool/run/hash.h"

#include "engine/common/memory.h"
#include "tool/scenario/body_state.h"

#include <assert.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    BLOCK_BODIES = 256,
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes are of little-endian numbers");

struct Hasher {
    XXH3_state_t run;
    uint64_t latest;
    uint32_t block_count;
    bool *stale; // for each block; it follows the digests
    uint64_t digests[];
};

Hasher *hasher_create(uint32_t body_count) {
    const uint32_t blocks = (body_count + BLOCK_BODIES - 1) / BLOCK_BODIES;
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

static uint64_t block_digest(const PhysimBodyState *states, uint32_t count) {
    PhysimBodyState block[BLOCK_BODIES];
    for (uint32_t i = 0; i < count; i++) {
        block[i] = state_canonical(states[i]);
    }
    return XXH3_64bits(block, count * sizeof *block);
}

uint64_t hasher_step(Hasher *hasher, const Frame *frame) {
    for (uint32_t i = 0; i < frame->changed_count; i++) {
        hasher->stale[frame->changed[i] / BLOCK_BODIES] = true;
    }
    for (uint32_t block = 0; block < hasher->block_count; block++) {
        if (hasher->stale[block]) {
            const uint32_t first = block * BLOCK_BODIES;
            const uint32_t left = frame->body_count - first;
            hasher->digests[block] =
                block_digest(frame->states + first, left < BLOCK_BODIES ? left : BLOCK_BODIES);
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
