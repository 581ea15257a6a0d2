// The hash of a world's states.
#include "engine/common/float_mode.h"
#include "engine/common/state_hash.h"
#include "world/world.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void end_block(XXH3_state_t *block, XXH3_state_t *digests) {
    const uint64_t digest = XXH3_64bits_digest(block);
    XXH3_64bits_update(digests, &digest, sizeof digest);
    XXH3_64bits_reset(block);
}

uint64_t physim_world_hash(const PhysimWorld *world) {
    STANDARD_FLOAT_MODE;
    XXH3_state_t block;
    XXH3_state_t digests;
    XXH3_64bits_reset(&block);
    XXH3_64bits_reset(&digests);
    uint32_t count = 0;
    for (uint32_t body = GROUND + 1; body < world->scene.bodies.count; body++) {
        union {
            PhysimBodyState state;
            double numbers[sizeof(PhysimBodyState) / sizeof(double)];
        } own;
        if (physim_body_state(world, body_id(&world->scene, body), &own.state) == PHYSIM_OK) {
            make_canonical(own.numbers, COUNT_OF(own.numbers), DIMENSIONS);
            XXH3_64bits_update(&block, &own, sizeof own);
            if (++count % HASH_BLOCK_BODIES == 0) {
                end_block(&block, &digests);
            }
        }
    }
    if (count % HASH_BLOCK_BODIES != 0) {
        end_block(&block, &digests);
    }
    return XXH3_64bits_digest(&digests);
}
