// What is allowed in a scenario, but is probably not what its author meant.
#pragma once

#include "tool/scenario/scenario.h"

// Adds to the scenario's warnings. `path` stands in them. Fails only when memory runs out.
bool lint_scenario(Scenario *scenario, const char *path, Error *error);
