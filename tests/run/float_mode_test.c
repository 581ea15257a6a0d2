#include "support/check.h"
#include "tool/import/open.h"
#include "tool/run/hash.h"
#include "tool/run/simulation.h"

#include <fenv.h>
#include <float.h>

static void flush_to_zero(void) {
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(mode | 1U << 24));
#endif
}

static bool flushes(void) {
    volatile float least = FLT_MIN;
    volatile float half = least / 2;
    return half == 0;
}

// Makes and steps a world with the caller in that mode, and returns the hash of its last state.
static uint64_t hash_under(const Scenario *scenario, int rounding, bool flush) {
    fenv_t standard;
    fegetenv(&standard);
    fesetround(rounding);
    if (flush) {
        flush_to_zero();
    }
    Simulation simulation;
    Error error;
    bool ok = simulation_create(scenario, (Machine){.threads = 2}, &simulation, &error);
    while (ok && simulation.frame.step < scenario->steps) {
        ok = simulation_step(&simulation, &error);
    }
    // After a rewind the frame names every body, as a new hasher needs.
    ok = ok && simulation_mark(&simulation, &error) && simulation_rewind(&simulation, &error);
    const bool kept = fegetround() == rounding && flushes() == flush;
    fesetenv(&standard);
    assert_true(ok);
    assert_true(kept);

    Hasher *hasher = hasher_create(scenario->bodies.count);
    const uint64_t hash = hasher_step(hasher, &simulation.frame);
    hasher_destroy(hasher);
    simulation_free(&simulation);
    return hash;
}

// At 64 Hz the step's length is exact, so this test's own division does not depend on the mode.
TEST(a_callers_float_mode_changes_no_result_and_is_kept) {
    const char *const paths[] = {"tests/run/mixed.json", "tests/run/crowd.json"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Scenario *scenario = NULL;
        Error error;
        assert_true(scenario_open(paths[i], &(ScenarioOverrides){.hz = 64}, &scenario, &error));
        const uint64_t expected = hash_under(scenario, FE_TONEAREST, false);
        assert_int_equal(hash_under(scenario, FE_UPWARD, false), expected);
        assert_int_equal(hash_under(scenario, FE_TOWARDZERO, true), expected);
        scenario_destroy(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callers_float_mode_changes_no_result_and_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
