// What `run` and `judge` share: one run, with its log, trace, snapshot and summary.
#pragma once

#include "tool/cli/options.h"

extern const Option option_log, option_trace, option_save, option_save_at, option_resume;

// The scenario is the first operand. `trace` is the one to judge, or NULL to step it.
bool cli_single_run(const Arguments *arguments, const char *trace, bool *passed, Error *error);
