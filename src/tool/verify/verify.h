// Comparing runs with their golden files, or writing those. docs/determinism.md has the rules.
#pragma once

#include "tool/run/contender.h"
#include "tool/run/run.h"
#include "tool/scenario/source.h"
#include "tool/verify/findings.h"

// For the commands that a mismatch suggests. Each word is quoted for a shell, and follows a space.
typedef struct CommandWords {
    Text program;
    Text scenario, engine, machine; // the options that change it, define engines and pick threads
} CommandWords;

typedef struct VerifyOptions {
    const char *const *paths; // of scenarios, and of folders of them
    size_t path_count;
    const char *golden; // the folder
    // If the first has no name, each method that has a golden file is checked too.
    const Contender *contenders;
    size_t contender_count;
    EngineList engines;
    ScenarioOverrides overrides;
    RunOptions run;
    bool update, prune;
    bool expect;           // a failed expectation fails the check
    bool loose;            // compare the metrics and not the hashes
    double tolerance;      // the share by which each may then change
    const char *artifacts; // the folder in which to keep those of a mismatch, or NULL
    CommandWords words;
    CheckOptions checks;
} VerifyOptions;

// Ends as checks_run() does.
bool verify_goldens(const VerifyOptions *options, bool *passed, Error *error);
