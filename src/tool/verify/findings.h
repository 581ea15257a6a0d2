// The results of `verify` and `determinism`, as text, JSON and JUnit XML.
#pragma once

#include "engine/common/memory.h"
#include "tool/run/result.h"
#include "tool/support/terminal.h"
#include "tool/support/text.h"

typedef enum Status {
    STATUS_OK,
    STATUS_WRITTEN,
    STATUS_REMOVED,
    STATUS_SKIPPED,
    STATUS_MISSING, // this one and the rest are failures
    STATUS_ORPHANED,
    STATUS_UNMET,     // an expectation failed, and was asked to count
    STATUS_UNCHECKED, // what was asked for was skipped every time
    STATUS_SCENARIO_CHANGED,
    STATUS_METHOD_CHANGED,
    STATUS_PHYSICS_CHANGED,
    STATUS_METRICS_CHANGED,
    STATUS_FAULT, // the same inputs gave another result
    STATUS_ERROR,
    STATUS_COUNT,
} Status;

// What came of one scenario under one method.
typedef struct Finding {
    const char *path; // of the scenario, or of an orphaned golden file
    Text method;
    Text golden; // its path, if there is one
    Status status;
    ErrorKind error; // for STATUS_ERROR
    Text message;    // one line
    Text details;    // lines, each with its end; users' text in them is escaped already
    uint32_t step;   // the first that differs, or NO_STEP
    bool ran;        // so the next two hold
    uint64_t hash;
    uint32_t expectations[GRADE_COUNT];
    bool refused; // it was skipped because its engine cannot express the scenario
    double seconds;
} Finding;

typedef ARRAY(Finding) Findings;

// Appends one that is ok so far. NULL for want of memory.
Finding *findings_add(Findings *findings, const char *path);
void finding_set_error(Finding *finding, const Error *error);

// A command's checks, as one piece of work for each scenario.
typedef struct Checks {
    const char *name; // the command's
    size_t count;
    // Called on several threads at once. False means no memory.
    bool (*check)(const void *context, size_t index, Findings *findings);
    const void *context;
    // May be NULL. Adds to `more` what shows only once all `count` pieces are done.
    bool (*conclude)(const void *context, const Findings *pieces, Findings *more);
    bool counts_expectations;
} Checks;

typedef struct CheckOptions {
    uint32_t jobs;
    bool json;         // in place of text
    const char *junit; // the path of a file to write too, or NULL
    void (*print_warnings)(const Scenario *scenario);
} CheckOptions;

// Prints the findings as they come. Errors among them are printed too, and leave one with no
// message.
bool checks_run(const Checks *checks, const CheckOptions *options, bool *passed, Error *error);
