// Any of the loader's allocations may fail. It says so, and the game can go on.
#include "physim/loader.h"
#include "support/stage.h"

static uint32_t requests;
static uint32_t refused; // the request that fails, counted from 1; or 0

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names.
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return ++requests == refused ? NULL : __real_##name arguments;                             \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

#define RETRY(call) assert_ok((call) == PHYSIM_NO_MEMORY ? (call) : PHYSIM_OK)

static PhysimStatus step_some(PhysimScenario *yard) {
    PhysimStatus status = PHYSIM_OK;
    for (int step = 0; step < 25 && status == PHYSIM_OK; step++) {
        status = physim_scenario_step(yard);
    }
    return status;
}

static uint64_t play(void) {
    static uint8_t bytes[1 << 14];
    const PhysimScenarioDef def = physim_scenario_def("tests/loader/yard.json");
    PhysimScenario *yard = NULL;
    PhysimScenarioCheckpoint *checkpoint = NULL;
    size_t size = 0;
    uint64_t hash = 0;
    requests = 0;
    RETRY(physim_scenario_create(&def, &yard, NULL, 0));
    for (int round = 0; round < 3; round++) {
        RETRY(physim_scenario_checkpoint(yard, &checkpoint));
        if (step_some(yard) != PHYSIM_OK ||
            physim_scenario_save(yard, bytes, sizeof bytes, &size) != PHYSIM_OK) {
            assert_ok(physim_scenario_rewind(yard, checkpoint));
            assert_ok(step_some(yard));
            assert_ok(physim_scenario_save(yard, bytes, sizeof bytes, &size));
        }
        RETRY(physim_scenario_rewind(yard, checkpoint));
        RETRY(physim_scenario_load(yard, bytes, size));
    }
    RETRY(physim_scenario_hash(yard, &hash));
    assert_int_equal(physim_scenario_steps_taken(yard), 75);
    physim_scenario_checkpoint_destroy(checkpoint);
    physim_scenario_destroy(yard);
    return hash;
}

TEST(every_allocation_can_fail_and_the_run_be_taken_up_again) {
    const uint64_t expected = play();
    const uint32_t needed = requests;
    assert_true(needed > 100);
    for (refused = 1; refused <= needed; refused++) {
        if (play() != expected) {
            fail_msg("the run differs after request %u fails", refused);
        }
    }
    refused = 0;
}

TEST(every_allocation_for_a_soft_body_can_fail) {
    const PhysimScenarioDef def = physim_scenario_def("tests/fuzz/inputs/scenario/soft.json");
    PhysimScenario *scene = NULL;
    PhysimStatus status;
    refused = 0;
    do {
        refused++;
        requests = 0;
        status = physim_scenario_create(&def, &scene, NULL, 0);
        assert_int_equal(status, requests >= refused ? PHYSIM_NO_MEMORY : PHYSIM_OK);
    } while (status != PHYSIM_OK);
    assert_true(refused > 100);
    refused = 0;
    physim_scenario_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_can_fail_and_the_run_be_taken_up_again),
        cmocka_unit_test(every_allocation_for_a_soft_body_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
