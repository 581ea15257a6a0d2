// Running a scenario on an outside engine, by the protocol of docs/engines.md.
#pragma once

#include "tool/run/result.h"

#include <stdio.h>

// For one run. Zero stands for the default.
typedef struct EngineLimits {
    double seconds;
    double megabytes; // of its trace, its output and whatever else it puts beside them
} EngineLimits;

// Waits for the command, and opens the trace that it wrote, which the caller closes. Sets the
// result's `engine` and `timing.step_ms`. A refusal of the scenario is ERROR_INPUT.
bool engine_run(const char *command, EngineLimits limits, const Scenario *scenario, FILE **trace,
                RunResult *result, Error *error);
