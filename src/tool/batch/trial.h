// One run among many, summed up in a plain value. Whatever goes wrong with it is a result too.
#pragma once

#include "tool/batch/spread.h"
#include "tool/run/describe.h"
#include "tool/run/run.h"
#include "tool/scenario/source.h"
#include "tool/support/text.h"

typedef struct Trial {
    const char *name; // of its method or engine, as the user wrote it; NULL for the scenario's own
    ScenarioOverrides overrides;
    RunOptions options;
    uint32_t repeat; // further runs that only time it
    // If it is not NULL, this is shown the whole result of a run that finished.
    bool (*review)(void *reviewer, const Scenario *scenario, const RunResult *run, Error *error);
    void *reviewer;
} Trial;

typedef enum TrialStatus {
    TRIAL_PASSED, // it ran to its end, and no expectation failed
    TRIAL_FAILED,
    TRIAL_REFUSED, // the scenario cannot be made so, or the engine cannot express it
    TRIAL_ERROR,   // the run could not finish
    TRIAL_STATUS_COUNT,
} TrialStatus;

extern const char *const trial_status_names[TRIAL_STATUS_COUNT];

// A figure that is not known is NaN, as all are unless the run finished.
typedef struct TrialResult {
    TrialStatus status;
    char scenario[256];
    char method[METHOD_TEXT_SIZE];
    char message[2 * DESCRIPTION_SIZE]; // the error, or the first expectation that failed
    double hz, steps;
    double failures; // expectations
    Metrics metrics;
    double work, counts[COUNTER_COUNT];
    double reference_rms, reference_max;
    double step_ms, step_ms_spread, referee_ms;
    uint64_t hash;
} TrialResult;

// `settings`, which may be NULL, holds further KEY=VALUE, each ended by a zero byte. On failure the
// scenario is NULL.
bool trial_scenario(const Trial *trial, const ScenarioSource *source, const Text *settings,
                    Scenario **scenario, Error *error);
void trial_run(const Trial *trial, const ScenarioSource *source, const Text *settings,
               TrialResult *result);

// The result of a trial that got nowhere.
void trial_give_up(const Trial *trial, const Error *error, TrialResult *result);
bool trial_finished(const TrialResult *result);
// It passed, but the referee or the engine counted a fault.
bool trial_is_faulty(const TrialResult *result);

// The engine's counters as one cost that does not depend on the machine.
double trial_work(const uint64_t counts[COUNTER_COUNT]);

// Says which expectation failed first, and how. False if none did.
bool trial_first_failure(const Scenario *scenario, const RunResult *run, char *message,
                         size_t size);

// Runs it `repeat` times, at least once, without the referee.
bool trial_time(const Scenario *scenario, const RunOptions *options, uint32_t repeat,
                Spread *step_ms, Error *error);
