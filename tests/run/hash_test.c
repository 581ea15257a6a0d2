#include "support/check.h"
#include "tool/run/hash.h"

#include "engine/common/random.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    BODIES = 600,
};

static void put_little_endian(uint8_t *bytes, uint64_t word) {
    for (int i = 0; i < 8; i++) {
        bytes[i] = (uint8_t)(word >> 8 * i);
    }
}

// The definition, byte by byte and with nothing kept between steps.
static uint64_t plain_step_hash(const PhysimBodyState *states, uint32_t count) {
    static uint8_t block[256 * 48];
    static uint8_t digests[8 * BODIES];
    size_t digests_size = 0;
    for (uint32_t first = 0; first < count; first += 256, digests_size += 8) {
        size_t size = 0;
        for (uint32_t body = first; body < count && body < first + 256; body++) {
            const PhysimBodyState *s = &states[body];
            const double numbers[] = {s->position.x, s->position.y, s->angle,
                                      s->velocity.x, s->velocity.y, s->angular_velocity};
            for (int i = 0; i < 6; i++, size += 8) {
                uint64_t bits = 0;
                memcpy(&bits, &numbers[i], sizeof bits);
                put_little_endian(block + size, numbers[i] == 0 ? 0 : bits);
            }
        }
        put_little_endian(digests + digests_size, XXH3_64bits(block, size));
    }
    return XXH3_64bits(digests, digests_size);
}

static void check_against_definition(uint32_t count) {
    static PhysimBodyState states[BODIES];
    static uint32_t changed[BODIES];
    static uint8_t step_hashes[8 * 50];
    Random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        states[i] = (PhysimBodyState){{random_between(&random, -9, 9), -0.0}, i, {-0.0, 1}, -0.0};
        changed[i] = i;
    }
    Frame frame = {
        .body_count = count, .states = states, .changed = changed, .changed_count = count};
    Hasher *hasher = hasher_create(count);
    assert_non_null(hasher);
    for (size_t step = 0; step < 50; step++) {
        const uint64_t hash = hasher_step(hasher, &frame);
        assert_int_equal(hash, plain_step_hash(states, count));
        hasher_extend(hasher, hash);
        put_little_endian(step_hashes + 8 * step, hash);
        assert_int_equal(hasher_total(hasher), XXH3_64bits(step_hashes, 8 * (step + 1)));

        frame.changed_count = count > 0 ? random_below(&random, 3) : 0;
        for (uint32_t i = 0; i < frame.changed_count; i++) {
            changed[i] = random_below(&random, count);
            states[changed[i]].angular_velocity = random_between(&random, -1, 1);
        }
    }
    hasher_destroy(hasher);
}

TEST(hashes_follow_their_definition_whatever_is_kept_between_steps) {
    const uint32_t counts[] = {0, 1, 255, 256, 257, BODIES};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        check_against_definition(counts[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashes_follow_their_definition_whatever_is_kept_between_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
