// The insides of a run, for run.c and for snapshot files.
#pragma once

#include "tool/run/expect.h"
#include "tool/run/hash.h"
#include "tool/run/reference_run.h"
#include "tool/run/simulation.h"

struct Run {
    const Scenario *scenario;
    RunOptions options;
    RunStep latest;
    RunResult result; // its metrics hold only the engine's own until the run finishes

    // The motion: one of the two.
    Simulation simulation;
    TraceReader *trace;
    FILE *engine_trace; // under the reader, when an outside engine wrote it

    Hasher *hasher;
    Pool *pool;
    Referee *referee;
    Checker checker;
    ReferenceRun reference_run;
    ARRAY(Incident) incidents; // of the latest step, when the engine added to the referee's
    uint32_t kept[INCIDENT_KIND_COUNT];
};

// Puts a new run where its options' snapshot file stood: the world, the hashes, the referee and
// the expectations. Sets the latest step's frame and hash.
bool run_restore(Run *run, Error *error);
