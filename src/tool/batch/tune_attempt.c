#include "tool/batch/tune_attempt.h"

#include "engine/2d/math/dvec.h"

#include <string.h>

Trial tuned_trial(const Tuning *tuning, const Tuned *tuned, char name[METHOD_TEXT_SIZE]) {
    Trial trial = *tuned->trial;
    trial.overrides.method = method_name(&tuned->method, name);
    trial.overrides.hz = tuned->hz;
    const double steps = round(trial.overrides.steps * tuned->hz / tuning->own_hz);
    trial.overrides.steps = (uint32_t)dmin(steps, UINT32_MAX);
    return trial;
}

bool tuned_scenario(const Tuning *tuning, const Tuned *tuned, uint64_t point, Scenario **scenario,
                    Error *error) {
    char name[METHOD_TEXT_SIZE];
    const Trial trial = tuned_trial(tuning, tuned, name);
    Text settings = {.failed = tuned->flags.failed};
    grid_add_settings(tuning->cases, point, NULL, &settings);
    text_add_bytes(&settings, tuned->flags.at, tuned->flags.length);
    const bool ok = trial_scenario(&trial, tuning->source, &settings, scenario, error);
    text_free(&settings);
    return ok;
}

// Ends a run whose work is over the budget, or with a metric that is over its bound: neither falls.
typedef struct Watch {
    Tuned *candidate;
    Attempt *attempt;
    Metrics totals, bounds;
} Watch;

static Metrics bounds_of(const Scenario *scenario) {
    Metrics bounds = metrics_unknown();
    for (Metric i = 0; i < METRIC_COUNT && scenario->expectations.count == 0; i++) {
        bounds.values[i] = metric_is_fault(i) ? 0 : NAN;
    }
    for (uint32_t i = 0; i < scenario->expectations.count; i++) {
        const Expectation *expectation = &scenario->expectations.at[i];
        // A later event may make the energy gain null, and its expectation skipped.
        if (expectation->kind == EXPECT_METRIC && expectation->metric != METRIC_ENERGY_GAIN) {
            double *bound = &bounds.values[expectation->metric];
            *bound = fmin(*bound, expectation->bounds[0].high);
        }
    }
    return bounds;
}

static bool watch_step(void *context, const RunStep *step, Error *error) {
    Watch *watch = context;
    watch->candidate->work += step->frame.step > 0 ? trial_work(step->counts) : 0;
    if (watch->candidate->work > watch->attempt->budget) {
        watch->attempt->end = ATTEMPT_TOO_DEAR;
        return error_set(error, ERROR_INPUT, "it costs too much");
    }
    metrics_accumulate(&watch->totals, &step->verdict.metrics);
    for (int i = 0; i < METRIC_COUNT; i++) {
        if (watch->totals.values[i] > watch->bounds.values[i]) {
            return error_set(error, ERROR_INPUT, "%s is %s by step %u, and may be at most %s",
                             metric_names[i], BRIEF(watch->totals.values[i], 4), step->frame.step,
                             NUMBER(watch->bounds.values[i]));
        }
    }
    return true;
}

static bool note_suspects(const RunResult *run, IndexArray *suspects) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < run->incidents.count; i++) {
        const Incident *incident = &run->incidents.at[i];
        ok = incident->kind == INCIDENT_LIMIT_VIOLATION || incident->kind >= INCIDENT_LOST_TIME ||
             (ARRAY_PUSH(&default_allocator, *suspects, incident->body_a) &&
              ARRAY_PUSH(&default_allocator, *suspects, incident->body_b));
    }
    return ok;
}

// Says which case it was, before the cause.
static void name_case(const Grid *cases, uint64_t point, Error *failure) {
    Text settings = {0};
    grid_add_settings(cases, point, NULL, &settings);
    for (size_t i = 0; i + 1 < settings.length; i++) {
        if (settings.at[i] == '\0') {
            settings.at[i] = ' ';
        }
    }
    if (settings.length > 0) {
        const Error cause = *failure;
        error_set(failure, cause.kind, "with %s, %s", settings.at, cause.message);
    }
    text_free(&settings);
}

static bool try_case(const Tuning *tuning, Tuned *candidate, uint64_t point, Attempt *attempt,
                     Error *error) {
    Error *failure = &candidate->failure;
    Scenario *scenario;
    RunResult run = {0};
    attempt->end = ATTEMPT_FAILS;
    if (tuned_scenario(tuning, candidate, point, &scenario, failure)) {
        Watch watch = {candidate, attempt, metrics_unknown(), bounds_of(scenario)};
        RunOptions options = candidate->trial->options;
        options.observers = &(RunObserver){watch_step, &watch};
        options.observer_count = 1;
        candidate->runs++;
        if (run_scenario(scenario, &options, &run, failure) &&
            !trial_first_failure(scenario, &run, failure->message, sizeof failure->message)) {
            attempt->end = ATTEMPT_HOLDS;
            *failure = (Error){0};
        }
    }
    // A run that blows up has failed, but one that had no memory proves nothing.
    const bool ok = !strstr(failure->message, "out of memory") &&
                    (attempt->end != ATTEMPT_FAILS || note_suspects(&run, &attempt->suspects));
    run_result_free(&run);
    scenario_destroy(scenario);
    return ok || error_no_memory(error);
}

bool tune_attempt(const Tuning *tuning, Tuned *candidate, Attempt *attempt, Error *error) {
    const uint64_t count = grid_size(tuning->cases), first = attempt->first_case;
    candidate->work = 0;
    attempt->suspects.count = 0;
    attempt->end = ATTEMPT_HOLDS;
    for (uint64_t i = 0; i < count && attempt->end == ATTEMPT_HOLDS; i++) {
        const uint64_t point = (first + i) % count;
        if (!try_case(tuning, candidate, point, attempt, error)) {
            return false;
        }
        if (attempt->end == ATTEMPT_FAILS) {
            attempt->first_case = point;
            name_case(tuning->cases, point, &candidate->failure);
        }
    }
    return true;
}
