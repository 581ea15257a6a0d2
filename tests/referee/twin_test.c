// The 2D gauntlet, under methods that fail it in many ways, gets the same verdicts in 3D.
#include "engine/common/vec3.h"
#include "support/check.h"
#include "support/twin.h"
#include "tool/import/open.h"
#include "tool/run/run.h"

#include <glob.h>

typedef struct Shadow {
    Twin twin;
    Referee *referee;
} Shadow;

static bool judge_twin(void *context, const RunStep *step, Error *error) {
    Shadow *shadow = context;
    Verdict verdict;
    return referee_step(shadow->referee, twin_frame(&shadow->twin, &step->frame), &verdict, error);
}

// Adds 1 to `seen` for each kind of fault that the run has.
static void compare(const Scenario *scenario, const char *method, PhysimQuat tilt, Metrics *seen) {
    Shadow shadow = {0};
    if (twin_create(scenario, tilt, &shadow.twin)) {
        RunResult result = {0};
        Error error = {0};
        const RunOptions options = {.observers = &(RunObserver){judge_twin, &shadow},
                                    .observer_count = 1};
        assert_true(referee_create(&shadow.twin.scenario, NULL, &shadow.referee, &error));
        assert_true(run_scenario(scenario, &options, &result, &error));
        const Metrics found = referee_totals(shadow.referee);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            const double flat = result.metrics.values[metric], own = found.values[metric];
            if (!isnan(own) && fabs(own - flat) > 1e-6 * (1 + flat)) {
                fail_msg("%s under %s: %s is %g in 2D, and %g in 3D", scenario->name, method,
                         metric_names[metric], flat, own);
            }
            seen->values[metric] += own > 0;
        }
        run_result_free(&result);
    }
    referee_destroy(shadow.referee);
    twin_destroy(&shadow.twin);
}

TEST(a_scene_in_a_plane_gets_the_figures_of_its_twin) {
    static const char *const methods[] = {"discrete", "speculative", "clamp", "guarded"};
    glob_t files;
    Metrics seen = {0};
    assert_int_equal(glob("scenarios/gauntlet/*.json", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc * COUNT_OF(methods); i++) {
        const char *method = methods[i % COUNT_OF(methods)];

        Scenario *scenario = NULL;
        Error error = {0};
        assert_true(scenario_open(files.gl_pathv[i / COUNT_OF(methods)],
                                  &(ScenarioOverrides){.method = method}, &scenario, &error));
        compare(scenario, method, QUAT_IDENTITY, &seen);
        compare(scenario, method, (PhysimQuat){0.2, -0.4, 0.4, 0.8}, &seen);
        scenario_destroy(scenario);
    }
    globfree(&files);
    static const Metric common[] = {METRIC_TUNNELING,    METRIC_GHOSTS,     METRIC_LIMIT_VIOLATIONS,
                                    METRIC_ENERGY_LEAKS, METRIC_JOINT_GAPS, METRIC_DEEP_OVERLAPS,
                                    METRIC_JUMPS};
    for (size_t i = 0; i < COUNT_OF(common); i++) {
        assert_true(seen.values[common[i]] > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_in_a_plane_gets_the_figures_of_its_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
