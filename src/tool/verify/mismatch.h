// Comparing a run with its golden file, and saying what to do about a difference.
#pragma once

#include "tool/run/golden.h"
#include "tool/verify/verify.h"

typedef struct GoldenComparison {
    const VerifyOptions *verify;
    const Scenario *scenario;
    const RunOptions *options; // that it ran with
    const char *key;           // the scenario's, among the golden files
    const Golden *then, *now;
} GoldenComparison;

// Sets the finding's status, step and words.
void mismatch_classify(const GoldenComparison *comparison, Finding *finding);

// For a finding with a step: keeps the artifacts, if they were asked for, and adds the commands
// that lead to the body and field.
bool mismatch_investigate(const GoldenComparison *comparison, Finding *finding, Error *error);
