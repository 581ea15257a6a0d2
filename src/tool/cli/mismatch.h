// Comparing a run with its golden file, for `verify`, and saying what to do about a difference.
#pragma once

#include "tool/cli/common.h"
#include "tool/cli/findings.h"
#include "tool/run/golden.h"

extern const Option option_artifacts, option_metric_tolerance;

typedef struct Comparison {
    const Arguments *arguments;
    const Scenario *scenario;
    const RunOptions *options; // that it ran with
    const char *key;           // the scenario's, among the golden files
    const Golden *then, *now;
} Comparison;

// Sets the finding's status, step and words.
void mismatch_classify(const Comparison *comparison, Finding *finding);

// For a finding with a step: keeps the artifacts, if they were asked for, and adds the commands
// that lead to the body and field.
bool mismatch_investigate(const Comparison *comparison, Finding *finding, Error *error);
