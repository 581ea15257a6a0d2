// What a run found.
#pragma once

#include "physim/results.h"
#include "physim/world.h"
#include "tool/referee/referee.h"
#include "tool/run/simulation.h"

enum {
    FIRST_WORK_COUNTER = PHYSIM_COUNT_SOLVES,
    PHASE_COUNT = PHYSIM_PHASE_COMMIT + 1,
    KEPT_INCIDENTS = 1000, // of each kind; observers see them all
    HASH_TEXT_SIZE = 17,
};

// The names in JSON and on the command line.
extern const char *const counter_names[COUNTER_COUNT];
extern const char *const phase_names[PHASE_COUNT];
extern const char *const simd_names[]; // by PhysimSimd; ends with NULL

// Sixteen hexadecimal digits. Returns `text`.
const char *hash_text(uint64_t hash, char text[HASH_TEXT_SIZE]);
bool hash_parse(const char *text, uint64_t *hash);

// All NaN.
Metrics metrics_unknown(void);

typedef enum Grade {
    GRADE_PASSED,
    GRADE_FAILED,
    GRADE_SKIPPED,
    GRADE_COUNT,
} Grade;

extern const char *const grade_names[GRADE_COUNT];

// How an expectation fared. After a failure the rest is the first value that was out of range,
// or for "any" step the one that came nearest.
typedef struct Outcome {
    Grade grade;
    uint32_t bound; // among the expectation's
    uint32_t step;
    uint32_t body; // or SCENARIO_NONE
    double value;
} Outcome;

// Wall time. `step_ms` is the time inside the engine's steps and nothing else: NaN for a trace,
// and an outside engine's own word.
typedef struct RunTiming {
    double load_ms; // making the world and the referee
    double step_ms, hash_ms, referee_ms;
    double phase_ms[PHASE_COUNT]; // parts of `step_ms`
} RunTiming;

typedef struct RunResult {
    uint32_t steps; // the last step that was reached
    bool diverged;  // the run failed because a state was not finite
    bool refused;   // it failed because an outside engine cannot express the scenario
    uint64_t hash;
    KeyArray hashes; // of each step from 0, if the options asked for them
    Metrics metrics;
    bool approximate; // a trace without waypoints was refereed

    bool built_in; // physim's engine took the steps, so `threads`, `simd` and `counts` hold
    uint32_t threads;
    PhysimSimd simd;
    uint64_t counts[COUNTER_COUNT]; // summed over the steps
    char engine[128];               // what an outside engine calls itself, or empty
    uint32_t resumed_physics;       // the revision that saved the snapshot it went on from, or 0

    double reference_rms, reference_max; // m, over moving bodies and steps; NaN without one
    RunTiming timing;

    uint32_t grades[GRADE_COUNT]; // how many expectations got each
    ARRAY(Outcome) outcomes;      // one for each of the scenario's expectations
    ARRAY(Incident) incidents;    // the first, in order of step
    uint64_t incident_count;      // of all
    ARRAY(JointBreak) breaks;     // all of them, in order of step, if `built_in`
} RunResult;

// Whether any count of faults is above 0, the engine's own three included.
bool metrics_show_fault(const Metrics *metrics);
// What a person reads first of a run that finished: "failed" if an expectation did, or else
// "faulty" if there is a fault, or else "passed".
const char *verdict_name(bool failed, const Metrics *metrics);

void run_result_free(RunResult *result);
