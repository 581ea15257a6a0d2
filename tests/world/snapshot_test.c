// Snapshots that are cut short, damaged or foreign. churn_test.c restores sound ones.
#include "support/churn.h"
#include "support/forms.h"
#include "support/mutate.h"
#include "support/stage.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROOM = 1 << 18,
    FORMAT_AT = 8,
};

typedef struct Saved {
    PhysimWorld *world;
    Churn churn;
    size_t size;
    uint8_t bytes[ROOM];
} Saved;

static Saved *save_busy_world(uint32_t index) {
    const PhysimMethod method = churn_method(index);
    Saved *saved = calloc(1, sizeof *saved);
    saved->world = stage_world_with(&method, 10);
    saved->churn.random.state = index;
    for (int step = 0; step < 60; step++) {
        assert_ok(churn_step(&saved->churn, saved->world));
    }
    assert_ok(physim_world_save(saved->world, saved->bytes, ROOM, &saved->size));
    return saved;
}

static void discard(Saved *saved) {
    physim_world_destroy(saved->world);
    free(saved);
}

static void assert_refused(Saved *saved, size_t size, const char *words) {
    assert_int_equal(physim_world_load(saved->world, saved->bytes, size), PHYSIM_BAD_SNAPSHOT);
    assert_non_null(strstr(physim_world_error(saved->world), words));
}

TEST(a_bad_snapshot_is_refused_in_words_and_changes_nothing) {
    Saved *saved = save_busy_world(29);
    const uint64_t before = churn_digest(&saved->churn, saved->world);
    for (size_t size = 0; size < saved->size; size++) {
        assert_refused(saved, size, size < FORMAT_AT ? "not a physim snapshot" : "cut short");
    }
    assert_refused(saved, saved->size + 1, "after its end");
    for (size_t at = HEADER_SIZE; at < saved->size; at += 97) {
        saved->bytes[at] ^= 4;
        assert_refused(saved, saved->size, "damaged");
        saved->bytes[at] ^= 4;
    }
    saved->bytes[FORMAT_AT] = 4;
    assert_refused(saved, saved->size, "later release");
    saved->bytes[0] = '{';
    assert_refused(saved, saved->size, "not a physim snapshot");
    assert_int_equal(physim_world_load(saved->world, NULL, 100), PHYSIM_BAD_SNAPSHOT);
    assert_int_equal(churn_digest(&saved->churn, saved->world), before);
    discard(saved);
}

TEST(a_loaded_world_saves_the_same_bytes) {
    static uint8_t again[ROOM];
    Saved *saved = save_busy_world(28);
    size_t size = 0;
    assert_int_equal(physim_world_save(saved->world, again, saved->size - 1, &size),
                     PHYSIM_TOO_LARGE);
    assert_int_equal(size, saved->size);
    assert_ok(physim_world_load(saved->world, saved->bytes, saved->size));
    assert_ok(physim_world_save(saved->world, again, ROOM, &size));
    assert_int_equal(size, saved->size);
    assert_memory_equal(again, saved->bytes, size);
    discard(saved);
}

// With its checksum made good, a snapshot may be nonsense. It must still do no harm.
TEST(a_mutated_snapshot_is_refused_or_can_be_used) {
    static uint8_t bytes[ROOM];
    Random random = {1};
    int refused = 0;
    int stepped = 0;
    for (uint32_t index = 28; index < CHURN_METHODS; index++) {
        Saved *saved = save_busy_world(index);
        const int mutants =
            churn_method(index).ccd == PHYSIM_CCD_GUARDED ? 20 : 200; // it is slower
        for (int i = 0; i < mutants; i++) {
            memcpy(bytes, saved->bytes, saved->size);
            mutate_snapshot(bytes, saved->size, &random);
            PhysimStatus status = physim_world_load(saved->world, bytes, saved->size);
            refused += status == PHYSIM_BAD_SNAPSHOT;
            Churn churn = saved->churn;
            churn.random.state = random_next(&random);
            for (int step = 0; step < 3 && status == PHYSIM_OK; step++) {
                status = churn_step(&churn, saved->world);
            }
            stepped += status == PHYSIM_OK;
            assert_true(status == PHYSIM_OK || status == PHYSIM_BAD_SNAPSHOT ||
                        status == PHYSIM_NOT_FINITE);
        }
        discard(saved);
    }
    assert_true(refused > 50 && stepped > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_snapshot_is_refused_in_words_and_changes_nothing),
        cmocka_unit_test(a_loaded_world_saves_the_same_bytes),
        cmocka_unit_test(a_mutated_snapshot_is_refused_or_can_be_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
