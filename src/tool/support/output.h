// Where a command writes its product. A file appears whole or not at all: it is written under
// another name beside its place, which is removed on failure or on a fatal signal.
#pragma once

#include "tool/support/error.h"

#include <stdio.h>

// A zeroed output is closed.
typedef struct Output {
    FILE *stream;
    const char *path; // as given, and not copied
    char *target;     // the file that `draft` will replace
    char *draft;      // NULL for standard output, a pipe or a device, which are written in place
} Output;

// Call once, first: makes a closed pipe or a full quota a failed write instead of a signal, and
// has SIGINT, SIGTERM and SIGHUP remove drafts.
void output_handle_signals(void);

// "-" is standard output. A symbolic link is followed, and a replaced file keeps its permissions.
bool output_open(Output *output, const char *path, Error *error);
// False once a write has failed. It is cheap, so a long run can stop early.
bool output_check(const Output *output, Error *error);
// Puts the file in place, or on failure leaves what was there. Either way the output is closed.
// This and output_discard() accept a closed output.
bool output_commit(Output *output, Error *error);
void output_discard(Output *output);

// Flushes any stream and reports a failed write, now or earlier. `path` stands in the message.
bool output_flush(FILE *stream, const char *path, Error *error);
// Reports the failed write that errno describes, and returns false.
bool output_failed(const char *path, Error *error);
// Creates the folders that lead to the file `path`.
bool output_make_folders(const char *path, Error *error);
