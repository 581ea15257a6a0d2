// Reading back what a sweep wrote, as CSV or JSON Lines, a row at a time.
//
// A row starts with `run`, its number from 1, and the keys that varied, up to `status`. It ends
// with `runs`, the size of the whole sweep, `sweep`, a hash of its definition, and `format`.
#pragma once

#include "support/table.h"

#include <sys/types.h>

enum {
    SWEEP_FORMAT = 1,
};

typedef struct SweepFile {
    const char *name; // for messages
    FILE *stream;
    TableFormat format;
    char separator;
    Table table;               // the columns, once they are known, and the latest row
    size_t leading;            // columns, before `status`
    uint64_t run, runs, sweep; // of the latest row; `run` is 0 before the first and at the end
    uint64_t line;
    off_t length; // of the lines so far
    bool torn;    // the last line has no line end; unless its row is whole, it is passed over
    char *text;
    size_t capacity;
} SweepFile;

// Opens it and reads the first row. "-" is standard input. Close it whether or not this succeeds.
bool sweep_file_open(SweepFile *file, const char *path, Error *error);
// The end is no failure.
bool sweep_file_next(SweepFile *file, Error *error);
void sweep_file_close(SweepFile *file);
