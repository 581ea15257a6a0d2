// Running scenarios again on other threads and instruction sets and across snapshots, none of which
// may change a bit.
#pragma once

#include "tool/run/contender.h"
#include "tool/run/simulation.h"
#include "tool/scenario/source.h"
#include "tool/verify/findings.h"

typedef struct DeterminismOptions {
    const char *const *paths; // of scenarios, and of folders of them
    size_t path_count;
    const Contender *contenders;
    size_t contender_count;
    ScenarioOverrides overrides;
    const Machine *machines;
    uint32_t machine_count;
    uint32_t restores; // in each run that restores
    uint32_t seed;     // chooses their steps
    CheckOptions checks;
} DeterminismOptions;

// Ends as checks_run() does.
bool verify_determinism(const DeterminismOptions *options, bool *passed, Error *error);
