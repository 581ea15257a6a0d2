#include "tool/batch/trial.h"

#include "tool/support/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const trial_status_names[TRIAL_STATUS_COUNT] = {"passed", "failed", "refused", "error"};

double trial_work(const uint64_t counts[COUNTER_COUNT]) {
    // Roughly what each costs beside one pass over one constraint.
    static const uint64_t weights[COUNTER_COUNT] = {[PHYSIM_COUNT_AWAKE] = 16,
                                                    [PHYSIM_COUNT_SOLVES] = 1,
                                                    [PHYSIM_COUNT_MANIFOLDS] = 32,
                                                    [PHYSIM_COUNT_CASTS] = 64,
                                                    [PHYSIM_COUNT_SUBSTEPS] = 16};
    uint64_t work = 0;
    for (int i = 0; i < COUNTER_COUNT; i++) {
        work += weights[i] * counts[i];
    }
    return (double)work;
}

bool trial_scenario(const Trial *trial, const ScenarioSource *source, const Text *settings,
                    Scenario **scenario, Error *error) {
    *scenario = NULL;
    ARRAY(const char *) sets = {0};
    bool ok = !settings || !settings->failed;
    for (size_t i = 0; ok && i < trial->overrides.set_count; i++) {
        ok = ARRAY_PUSH(&default_allocator, sets, trial->overrides.sets[i]);
    }
    for (size_t i = 0; ok && settings && i < settings->length; i += strlen(settings->at + i) + 1) {
        ok = ARRAY_PUSH(&default_allocator, sets, settings->at + i);
    }
    ScenarioOverrides overrides = trial->overrides;
    overrides.sets = sets.at;
    overrides.set_count = sets.count;
    ok = ok ? scenario_create(source, &overrides, scenario, error) : error_no_memory(error);
    ARRAY_FREE(&default_allocator, sets);
    return ok;
}

static void copy_text(char *to, size_t size, const char *from) {
    const size_t length = strnlen(from, size - 1);
    memcpy(to, from, length);
    to[length] = '\0';
    utf8_mend_cut(to);
}

bool trial_first_failure(const Scenario *scenario, const RunResult *run, char *message,
                         size_t size) {
    for (uint32_t i = 0; i < run->outcomes.count; i++) {
        if (run->outcomes.at[i].grade == GRADE_FAILED) {
            char words[FAILURE_SIZE];
            copy_text(message, size, describe_failure(scenario, run, i, words));
            return true;
        }
    }
    return false;
}

bool trial_time(const Scenario *scenario, const RunOptions *options, uint32_t repeat,
                Spread *step_ms, Error *error) {
    const RunOptions bare = {.threads = options->threads,
                             .simd = options->simd,
                             .engine = options->engine,
                             .engine_limits = options->engine_limits,
                             .no_referee = true};
    double *samples = calloc(repeat, sizeof *samples);
    if (!samples) {
        return error_no_memory(error);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < repeat; i++) {
        RunResult run;
        ok = run_scenario(scenario, &bare, &run, error);
        samples[i] = run.timing.step_ms;
        run_result_free(&run);
    }
    *step_ms = spread_of(samples, repeat);
    free(samples);
    return ok;
}

void trial_give_up(const Trial *trial, const Error *error, TrialResult *result) {
    result->status = error->kind == ERROR_INPUT ? TRIAL_REFUSED : TRIAL_ERROR;
    result->scenario[0] = '\0';
    copy_text(result->method, sizeof result->method, trial->name ? trial->name : "");
    copy_text(result->message, sizeof result->message, error->message);
    result->metrics = metrics_unknown();
    for (int i = 0; i < COUNTER_COUNT; i++) {
        result->counts[i] = NAN;
    }
    result->hz = result->steps = result->failures = result->work = NAN;
    result->reference_rms = result->reference_max = NAN;
    result->step_ms = result->step_ms_spread = result->referee_ms = NAN;
    result->hash = 0;
}

bool trial_finished(const TrialResult *result) {
    return result->status == TRIAL_PASSED || result->status == TRIAL_FAILED;
}

bool trial_is_faulty(const TrialResult *result) {
    return result->status == TRIAL_PASSED && metrics_show_fault(&result->metrics);
}

static void sum_up(const Scenario *scenario, const RunResult *run, TrialResult *result) {
    result->message[0] = '\0';
    const bool failed = trial_first_failure(scenario, run, result->message, sizeof result->message);
    result->status = failed ? TRIAL_FAILED : TRIAL_PASSED;
    result->failures = run->grades[GRADE_FAILED];
    result->metrics = run->metrics;
    for (int i = 0; i < COUNTER_COUNT; i++) {
        result->counts[i] = run->built_in ? (double)run->counts[i] : NAN;
    }
    result->work = run->built_in ? trial_work(run->counts) : NAN;
    result->reference_rms = run->reference_rms;
    result->reference_max = run->reference_max;
    result->referee_ms = run->timing.referee_ms;
    result->hash = run->hash;
}

static bool measure(const Trial *trial, const Scenario *scenario, TrialResult *result,
                    Error *error) {
    RunResult run;
    bool ok = run_scenario(scenario, &trial->options, &run, error);
    Spread step_ms = {.median = run.timing.step_ms, .deviation = NAN};
    ok = ok && (trial->repeat == 0 ||
                trial_time(scenario, &trial->options, trial->repeat, &step_ms, error));
    ok = ok && (!trial->review || trial->review(trial->reviewer, scenario, &run, error));
    if (ok) {
        sum_up(scenario, &run, result);
        result->step_ms = step_ms.median;
        result->step_ms_spread = step_ms.deviation;
    }
    run_result_free(&run);
    return ok;
}

void trial_run(const Trial *trial, const ScenarioSource *source, const Text *settings,
               TrialResult *result) {
    Scenario *scenario;
    Error error;
    trial_scenario(trial, source, settings, &scenario, &error);
    if (!scenario || !measure(trial, scenario, result, &error)) {
        trial_give_up(trial, &error, result);
    }
    if (scenario) {
        char own[METHOD_TEXT_SIZE];
        copy_text(result->scenario, sizeof result->scenario, scenario->name);
        copy_text(result->method, sizeof result->method,
                  trial->name ? trial->name : method_name(&scenario->method, own));
        result->hz = scenario->hz;
        result->steps = scenario->steps;
    }
    scenario_destroy(scenario);
}
