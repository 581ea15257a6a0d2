// What the options that commands share mean.
#pragma once

#include "tool/cli/options.h"
#include "tool/run/contender.h"
#include "tool/run/run.h"
#include "tool/scenario/source.h"
#include "tool/verify/findings.h"

typedef struct Contenders {
    Contender *at;
    size_t count;
    char *text; // holds the names
} Contenders;

EngineList cli_engines(const Arguments *arguments);
// As contender_find(), among those.
bool cli_contender(const Arguments *arguments, const char *name, Contender *contender,
                   Error *error);

// Those of --methods and --method. With neither, those of `otherwise`, a list with commas, and
// then every engine; if `otherwise` is NULL, the scenario's own method stands in its place.
// Free them whether or not this succeeds.
bool cli_contenders(const Arguments *arguments, const char *otherwise, Contenders *contenders,
                    Error *error);
void cli_contenders_free(Contenders *contenders);

// --set, --steps, --hz, and --method unless it names an engine.
ScenarioOverrides cli_overrides(const Arguments *arguments);

// --threads, --simd, --no-referee, --reference, an engine's limits, and --method if it names an
// engine.
bool cli_run_options(const Arguments *arguments, RunOptions *options, Error *error);

bool cli_check_simd(PhysimSimd simd, Error *error);

// --jobs, or as many runs as the processors can take with --threads each.
uint32_t cli_jobs(const Arguments *arguments);

// --jobs, --json and --junit.
CheckOptions cli_check_options(const Arguments *arguments);

// Opens a scenario with cli_overrides(), and prints its warnings.
bool cli_open_scenario(const Arguments *arguments, const char *path, Scenario **scenario,
                       Error *error);

// These print to standard error, with users' text made safe for a terminal.
void cli_print_warnings(const Scenario *scenario);
__attribute__((format(printf, 1, 2))) void cli_warn(const char *format, ...);
void cli_print_error(const Error *error);
