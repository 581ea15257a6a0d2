#include "support/check.h"
#include "support/scenarios.h"
#include "tool/run/simulation.h"

#include <string.h>

TEST(a_record_that_does_not_fit_the_scenario_is_refused) {
    enum {
        STEP = 40
    };
    Scenario *scenario;
    Simulation simulation;
    Error error;
    assert_true(scenario_open("tests/scenario/mechanics.json", NULL, &scenario, &error));
    assert_true(simulation_create(scenario, (Machine){0}, &simulation, &error));
    while (simulation.frame.step < STEP) {
        assert_true(simulation_step(&simulation, &error));
    }
    Playback *playback = &simulation.playback;
    assert_true(playback->history.firings.count == 1 && playback->history.breaks.count == 1 &&
                playback->touches.now.count > 0);
    Bytes saved = {0};
    assert_true(playback_save(playback, &saved));

    for (size_t size = 0; size < saved.count; size++) {
        assert_int_equal(playback_load(playback, STEP, saved.at, size), PHYSIM_BAD_SNAPSHOT);
    }
    assert_int_equal(playback_load(playback, 1, saved.at, saved.count), PHYSIM_BAD_SNAPSHOT);
    // Only the first word, which is a switch, and the break's four measurements can be anything.
    size_t accepted = 0;
    for (size_t at = 0; at < saved.count; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, saved.at + at, sizeof word);
        memset(saved.at + at, 0x7f, sizeof word);
        accepted += playback_load(playback, STEP, saved.at, saved.count) == PHYSIM_OK;
        memcpy(saved.at + at, &word, sizeof word);
    }
    assert_int_equal(accepted, 5);
    assert_int_equal(playback_load(playback, STEP, saved.at, saved.count), PHYSIM_OK);
    ARRAY_FREE(&default_allocator, saved);
    simulation_free(&simulation);
    scenario_destroy(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_that_does_not_fit_the_scenario_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
