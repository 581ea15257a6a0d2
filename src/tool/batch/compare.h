// Methods side by side, over one scenario or many.
#pragma once

#include "tool/batch/trial.h"
#include "tool/support/path.h"
#include "tool/support/table.h"

// One method's results over all the scenarios.
typedef struct MethodTotal {
    TrialResult sum; // of the runs that finished; `hash` covers all their hashes
    uint32_t statuses[TRIAL_STATUS_COUNT];
    uint32_t faulty; // of those that passed
} MethodTotal;

// The caller sets the first four.
typedef struct Comparison {
    const Trial *trials;
    size_t trial_count;
    uint32_t jobs;
    bool name_scenarios; // a row starts with its scenario, and not only its method

    Table rows;
    MethodTotal *totals; // one for each trial
    Text failures;       // a line for each run whose expectations failed, safe for a terminal
    uint32_t unreadable; // scenarios
} Comparison;

// It prints a note for each scenario that cannot be read and each run that cannot finish, and goes
// on. Free the comparison whether or not this succeeds.
bool comparison_run(Comparison *comparison, const FoundFiles *files, Error *error);
// The rows, the totals or both. CSV and JSON Lines hold one table: the rows, if they are wanted.
bool comparison_print(const Comparison *comparison, bool rows, bool totals, TableFormat format,
                      FILE *stream, Error *error);
void comparison_free(Comparison *comparison);
