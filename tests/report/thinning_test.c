// What a report does with more than fits, tried with small budgets.
#include "support/check.h"
#include "tool/import/open.h"
#include "tool/report/moments.h"
#include "tool/report/packing.h"

static Error error;

static Scenario *crowd(void) {
    Scenario *scenario;
    assert_true(scenario_from_text(
        "crowd",
        "{\"steps\": 100, \"bodies\": [{\"repeat\": {\"count\": 2000, \"spacing\": [3, 0]},"
        " \"angular_velocity\": 1, \"shapes\": [{\"type\": \"box\", \"size\": [1, 2]}]}]}",
        NULL, &scenario, &error));
    return scenario;
}

TEST(bodies_share_looks_and_are_thinned_to_the_budget) {
    Scenario *scenario = crowd();
    Artwork artwork;
    assert_true(artwork_create(scenario, (ArtworkBudget){1000000, 100, 0}, &artwork, &error));
    assert_int_equal(artwork.moving, 2000);
    assert_int_equal(artwork.looks.count, 2); // the box, and the empty world
    assert_string_equal(artwork.paths.at, "M-0.5 -1L0.5 -1L0.5 1L-0.5 1Z");
    artwork_free(&artwork);

    assert_true(artwork_create(scenario, (ArtworkBudget){100000, 100, 0}, &artwork, &error));
    assert_in_range(artwork.moving, 500, 1000);
    artwork_free(&artwork);
    scenario_destroy(scenario);
}

TEST(frames_are_thinned_to_the_budget) {
    Scenario *scenario = crowd();
    Artwork artwork;
    assert_true(artwork_create(scenario, (ArtworkBudget){1000000, 100, 0}, &artwork, &error));
    Recording recording;
    recording_start(&recording, &artwork, scenario->steps, 120000);
    const RunOptions options = {.no_referee = true,
                                .observers = &(RunObserver){recording_observe, &recording},
                                .observer_count = 1};
    RunResult result;
    assert_true(run_scenario(scenario, &options, &result, &error));
    assert_in_range(recording.numbers.count / pose_length(2), 60000, 120000);

    Packed packed;
    assert_true(packed_create(&recording, 200000, &packed, &error));
    assert_in_range(packed.text.length, 100000, 200000);
    assert_true(packed.stride > recording.stride);
    assert_int_equal(packed.steps.at[packed.steps.count - 1], 100);

    packed_free(&packed);
    run_result_free(&result);
    recording_free(&recording);
    artwork_free(&artwork);
    scenario_destroy(scenario);
}

TEST(moments_take_each_kind_first_and_are_then_spread) {
    Recording runs[2] = {0};
    for (uint32_t step = 10; step < 74; step++) {
        const Incident incident = {.step = step, .kind = INCIDENT_LIMIT_VIOLATION};
        assert_true(ARRAY_PUSH(&default_allocator, runs[0].incidents, incident));
    }
    const Incident rare = {.step = 99, .kind = INCIDENT_TUNNELING};
    assert_true(ARRAY_PUSH(&default_allocator, runs[1].incidents, rare));
    KeyArray steps = {0};
    assert_true(moments_choose(&(Replay){.runs = runs, .run_count = 2}, 5, &steps));
    static const uint64_t expected[] = {10, 26, 42, 58, 99};
    assert_int_equal(steps.count, COUNT_OF(expected));
    assert_memory_equal(steps.at, expected, sizeof expected);
    ARRAY_FREE(&default_allocator, steps);
    recording_free(&runs[0]);
    recording_free(&runs[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_share_looks_and_are_thinned_to_the_budget),
        cmocka_unit_test(frames_are_thinned_to_the_budget),
        cmocka_unit_test(moments_take_each_kind_first_and_are_then_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
