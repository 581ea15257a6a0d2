// Opening whatever a command was given as a scenario: physim's own format, a R.U.B.E. export or a
// Tiled map, told apart by content, or a mesh file, told by its name. The path "-" is standard
// input.
#pragma once

#include "tool/import/options.h"
#include "tool/scenario/source.h"

bool scenario_source_open(const char *path, ScenarioSource **source, Error *error);

// The same with choices for a map or a mesh. `options` may be NULL.
bool scenario_source_import(const char *path, const ImportOptions *options, ScenarioSource **source,
                            Error *error);
// The same for text that has been through input_decode(), which it frees.
bool scenario_source_parse(const char *path, Text *text, const ImportOptions *options,
                           ScenarioSource **source, Error *error);

// Opens a source, makes one scenario and frees the source. `overrides` may be NULL.
bool scenario_open(const char *path, const ScenarioOverrides *overrides, Scenario **scenario,
                   Error *error);

// The same for text in memory. `path` stands in messages, and gives the default name.
bool scenario_from_text(const char *path, const char *text, const ScenarioOverrides *overrides,
                        Scenario **scenario, Error *error);
