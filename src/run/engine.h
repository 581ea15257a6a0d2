// Running a scenario on an outside engine, by the protocol of docs/engines.md.
#pragma once

#include "run/result.h"

#include <stdio.h>

// Waits for the command, and opens the trace that it wrote, which the caller closes. Sets the
// result's `engine` and `timing.step_ms`. A refusal of the scenario is ERROR_INPUT.
bool engine_run(const char *command, const Scenario *scenario, FILE **trace, RunResult *result,
                Error *error);
