// What is allowed in a scenario, but is probably not what its author meant.
#pragma once

#include "tool/scenario/scenario.h"

// Adds to the scenario's warnings. `path` stands in them. Fails only when memory runs out.
bool lint_scenario(Scenario *scenario, const char *path, Error *error);

// Adds, as key_of() their indices, the pairs of bodies that start strained: overlapped, or with the
// joint between them apart or outside its limits.
bool lint_strained_pairs(const Scenario *scenario, KeyArray *pairs, Error *error);
