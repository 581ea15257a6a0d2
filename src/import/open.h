// Opening whatever a command was given as a scenario: physim's own format, a R.U.B.E. export or a
// Tiled map, told apart by content. The path "-" is standard input.
#pragma once

#include "scenario/source.h"

bool scenario_source_open(const char *path, ScenarioSource **source, Error *error);

// Opens a source, makes one scenario and frees the source. `overrides` may be NULL.
bool scenario_open(const char *path, const ScenarioOverrides *overrides, Scenario **scenario,
                   Error *error);

// The same for text in memory. `path` stands in messages, and gives the default name.
bool scenario_from_text(const char *path, const char *text, const ScenarioOverrides *overrides,
                        Scenario **scenario, Error *error);
