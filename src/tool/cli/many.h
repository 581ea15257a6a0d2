// What the commands that make many runs share.
#pragma once

#include "tool/batch/grid.h"
#include "tool/batch/trial.h"
#include "tool/cli/common.h"
#include "tool/support/output.h"
#include "tool/support/table.h"

extern const Option option_format, option_repeat;

#define METHODS_OPTIONS &option_methods, &option_method, &option_set, &option_steps, &option_hz
#define TABLE_OPTIONS &option_output, &option_format, &option_json

// The names of all presets, with commas.
#define ALL_PRESETS "lite,discrete,predictive,speculative,toi,clamp,guarded"

typedef struct Trials {
    ARRAY(Trial) list;
    Contenders contenders;
} Trials;

// One for each of cli_contenders(). Free them whether or not this succeeds.
bool cli_trials(const Arguments *arguments, const char *otherwise, Trials *trials, Error *error);
// Adds one for a method or an engine. The name must outlive it.
bool cli_add_trial(const Arguments *arguments, const char *name, Trials *trials, Error *error);
void cli_trials_free(Trials *trials);

// As cli_jobs(), but one at a time when --repeat asks for careful timing.
uint32_t cli_timed_jobs(const Arguments *arguments);

// Adds an axis for each value of the option, and refuses a key that another option fixes.
bool cli_grid(const Arguments *arguments, const Option *option, Grid *grid, Error *error);

// That of --format, --json or the extension of -o.
bool cli_table_format(const Arguments *arguments, TableFormat otherwise, TableFormat *format,
                      Error *error);
// -o, or "-". It refuses a file that is also an operand.
bool cli_output_path(const Arguments *arguments, const char **path, Error *error);
// Both of those, and opens it.
bool cli_open_table(const Arguments *arguments, TableFormat otherwise, TableFormat *format,
                    Output *output, Error *error);
// Commits the output if `ok`, and otherwise discards it.
bool cli_close_output(Output *output, bool ok, Error *error);
