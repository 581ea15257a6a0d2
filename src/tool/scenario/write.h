// Writing a scenario in the flat form.
#pragma once

#include "tool/scenario/scenario.h"
#include "tool/support/text.h"

#include <stdio.h>

typedef void ScenarioWriter(const Scenario *scenario, FILE *stream);

// What is written reads back to the same fingerprint. The caller checks the stream for errors.
void scenario_write(const Scenario *scenario, FILE *stream);
// For other engines, which cannot tell where physim puts a soft body's particles.
void scenario_write_with_lattices(const Scenario *scenario, FILE *stream);
// The first into an empty text, which the caller frees whether or not this succeeds.
bool scenario_write_text(const Scenario *scenario, Text *text, Error *error);

// Refuses to write over the file that a scenario comes from, whose shorthand or other contents
// would be lost.
bool scenario_may_save(const char *source_path, const char *path, Error *error);
// Writes to a file, which appears whole or not at all, or to standard output for "-".
bool scenario_save(const Scenario *scenario, ScenarioWriter *write, const char *path, Error *error);
