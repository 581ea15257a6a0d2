// One run of a scenario: step, hash, referee and check expectations. The motion comes from
// physim's engine, from a trace or from an outside engine. Runs share nothing, so any number may
// go on at once, and a scenario, which they only read, may serve several.
#pragma once

#include "tool/run/engine.h"
#include "tool/run/result.h"

#include <stdio.h>

// A step that has been taken and judged. All that it points to lasts until the next.
typedef struct RunStep {
    const Scenario *scenario;
    Frame frame;
    Verdict verdict; // with the engine's own figures and incidents; all NaN without the referee
    uint64_t hash;
    double step_seconds;          // NaN unless physim's engine took the step
    const Simulation *simulation; // NULL unless it did
    uint64_t counts[COUNTER_COUNT];
} RunStep;

// For SCENARIO_NONE, that of the fixed world.
static inline BodyState step_state(const RunStep *step, uint32_t body) {
    return body == SCENARIO_NONE ? scenario_first_state(step->scenario, body)
                                 : frame_state(&step->frame, body);
}

// Sees every step in order, on the run's own thread. Returning false ends the run with its error.
typedef struct RunObserver {
    bool (*observe)(void *context, const RunStep *step, Error *error);
    void *context;
} RunObserver;

// Zeroed, it is a refereed run of physim's engine on one thread.
typedef struct RunOptions {
    uint32_t threads;
    PhysimSimd simd;
    bool no_referee;
    bool profile;              // fill in RunTiming.phase_ms
    bool keep_hashes;          // fill in RunResult.hashes
    const char *resume;        // the path of a snapshot file to go on from
    const char *trace;         // the path of a trace to judge, in place of stepping
    const char *engine;        // the command of an outside engine, in place of physim's
    const char *reference;     // the path of a trace to measure the error against, or "auto"
    PhysimAllocator allocator; // for the world
    EngineLimits engine_limits;
    const RunObserver *observers;
    size_t observer_count;
} RunOptions;

// Runs it to its end. Free the result whether or not this succeeds: after a failure it tells of
// the steps that were taken. An engine that cannot express the scenario gives ERROR_INPUT.
bool run_scenario(const Scenario *scenario, const RunOptions *options, RunResult *result,
                  Error *error);

// The same, a step at a time. The scenario and the observers must outlast the run.
typedef struct Run Run;

// The run stands at its first step, which the observers have seen. Finish it whether or not this
// succeeds.
bool run_create(const Scenario *scenario, const RunOptions *options, Run **created, Error *error);
// Takes steps until it stands at `step`, or at the scenario's last.
bool run_to(Run *run, uint32_t step, Error *error);
const RunStep *run_latest(const Run *run);
// Writes a snapshot file of the step at which it stands. The run must keep hashes, on physim's
// engine. The caller checks the stream for errors.
bool run_save(const Run *run, FILE *stream, Error *error);
// Frees the run, which may be NULL, and fills in `result` unless that is NULL.
void run_finish(Run *run, RunResult *result);
