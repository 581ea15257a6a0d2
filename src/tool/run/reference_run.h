// The reference motion that a run's error is measured against, played beside the run.
#pragma once

#include "tool/referee/reference.h"
#include "tool/run/simulation.h"
#include "tool/trace/reader.h"

// Once made it must not move, for it points into itself.
typedef struct ReferenceRun {
    const Scenario *scenario;
    TraceReader *trace; // or NULL, and then the rest is in use
    Scenario fine;      // the scenario at a finer step; it owns only its events
    uint32_t factor;    // fine steps in each of the run's
    Simulation simulation;
    ReferenceDistance distance;
} ReferenceRun;

// `reference` is the path of a trace, or "auto". Free it whether or not this succeeds.
bool reference_run_create(const char *reference, const Scenario *scenario, Machine machine,
                          ReferenceRun *reference_run, Error *error);
// Accepts one that is zeroed.
void reference_run_free(ReferenceRun *reference_run);

// Takes the run's frames in order, from any step.
bool reference_run_measure(ReferenceRun *reference_run, const Frame *frame, Error *error);
