// Reading back what a sweep wrote, as CSV or JSON Lines, a row at a time.
//
// A row starts with `run`, its number from 1, and the keys that varied, up to `status`. It ends
// with `runs`, the size of the whole sweep, `sweep`, a hash of its definition, and `format`.
#pragma once

#include "tool/support/csv.h"
#include "tool/support/table.h"

enum {
    SWEEP_FORMAT = 1,
};

typedef struct SweepFile {
    const char *name; // for messages
    FILE *stream;
    Csv csv; // its lines serve JSON Lines too
    TableFormat format;
    IndexArray places; // in CSV, the field that each column is in
    uint32_t width;    // and the header's number of fields
    Table table;       // the columns, once they are known, and the latest row
    Table written;     // the columns that a sweep writes from `status` on; any others are a user's
    size_t leading;    // columns, before `status`
    uint64_t run, runs, sweep; // of the latest row; `run` is 0 before the first and at the end
    bool torn; // the last line has no line end; unless its row is whole, it is passed over
} SweepFile;

// Opens it and reads the first row. "-" is standard input. Close it whether or not this succeeds.
bool sweep_file_open(SweepFile *file, const char *path, Error *error);
// The same, as if it ended after `length` bytes, unless that is 0.
bool sweep_file_open_part(SweepFile *file, const char *path, uint64_t length, Error *error);
// Whether rows written as a sweep writes them can be added to it.
bool sweep_file_is_as_written(const SweepFile *file);
// The end is no failure.
bool sweep_file_next(SweepFile *file, Error *error);
void sweep_file_close(SweepFile *file);
