// The search for the cheapest settings under which a scenario holds. It counts work and never
// time, so its answer is the same on every machine.
#pragma once

#include "tool/batch/grid.h"
#include "tool/batch/trial.h"
#include "tool/support/table.h"

typedef struct Tuning {
    const char *path; // of the scenario, for the command to paste
    const ScenarioSource *source;
    const Trial *trials; // the methods to try, none of them an outside engine
    size_t trial_count;
    const Grid *cases;   // all must hold
    const double *rates; // ascending
    size_t rate_count;
    double own_hz; // the rate that the trials' `steps`, if any, count in
    uint32_t jobs;
} Tuning;

// The cheapest that was found for one method or, if none holds, the last that was tried.
typedef struct Tuned {
    const Trial *trial;
    bool holds;
    Method method;
    double hz;
    Text flags;  // as settings for trial_scenario(), such as ball.bullet=true
    double work; // summed over the cases, as is `step_ms`
    double step_ms;
    uint64_t runs; // that the search took
    Error failure; // why it does not hold
} Tuned;

// Fills in one result for each trial, the cheapest first. The caller frees each one's flags.
bool tune_search(const Tuning *tuning, Tuned *results, Error *error);
bool tune_print(const Tuning *tuning, const Tuned *results, TableFormat format, FILE *stream,
                Error *error);
