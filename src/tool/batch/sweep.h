// Running a scenario at every point of a grid, and writing a row for each in the grid's order.
#pragma once

#include "tool/batch/grid.h"
#include "tool/batch/sweep_writer.h"
#include "tool/batch/trial.h"

typedef struct Sweep {
    const ScenarioSource *source;
    const Grid *grid;       // it has the axis "method"
    const Trial *trials;    // one for each value of that axis
    uint32_t shard, shards; // it takes runs shard, shard + shards and so on, counting from 1
    uint32_t jobs;
    uint64_t identity; // a hash of all that decides the rows, whatever the shard or the machine
} Sweep;

// How this process's runs went.
typedef struct SweepTally {
    uint64_t statuses[TRIAL_STATUS_COUNT];
    uint64_t faulty; // of those that passed
    double step_ms, referee_ms;
    Error first_error; // of the first run that did not finish, with its number
} SweepTally;

// Tries each listed value and the ends of each range, so that a mistake shows before any run, and
// sets the identity. `warnings` gets each distinct one, ended by a zero byte.
bool sweep_check(Sweep *sweep, Text *warnings, Error *error);

// The number of rows in its shard, and the run that one of them holds.
uint64_t sweep_rows(const Sweep *sweep);
uint64_t sweep_run_of(const Sweep *sweep, uint64_t row);
// The trial at a point of the grid, whose other settings it adds to `settings`.
const Trial *sweep_trial(const Sweep *sweep, uint64_t point, Text *settings);

// Adds the columns from `status` on, as they are when neither `hz` nor `steps` varies.
void sweep_result_columns(Table *table);
// A writer with the sweep's columns and no stream. The caller frees its table.
SweepWriter sweep_writer(const Sweep *sweep, TableFormat format);
// Writes the rows from `first_row` on, and flushes each. `path` stands in messages.
bool sweep_write(const Sweep *sweep, uint64_t first_row, SweepWriter *writer, const char *path,
                 SweepTally *tally, Error *error);

// The same in a CSV or JSON Lines file, going on from the rows that it already holds. A file that
// holds anything else is refused and left alone, unless `restart` is set.
bool sweep_continue(const Sweep *sweep, SweepWriter *writer, const char *path, bool restart,
                    SweepTally *tally, Error *error);
