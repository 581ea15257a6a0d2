// The table of commands. Each is defined in a file of its own, named after it.
#pragma once

#include "tool/cli/options.h"

#define ANY_NUMBER SIZE_MAX

typedef struct Command {
    const char *name;
    const char *operands;         // as in help: "SCENARIO", "PATH..."
    size_t fewest, most;          // operands
    const char *summary;          // a phrase, with no capital and no full stop
    const char *about;            // sentences, which help wraps; "\n" starts a paragraph
    const char *examples;         // whole command lines, with "\n" between them
    const Option *const *options; // ends with NULL

    // Clears `*passed` when a check fails, for exit status 1. On false the caller prints the
    // error, unless its message is empty, and exits with its kind. The caller also flushes
    // standard output and reports a failure to write it.
    bool (*run)(const Arguments *arguments, bool *passed, Error *error);
} Command;

// In the order of help. X(name) stands for `const Command command_name`.
// clang-format off
#define COMMANDS(X) \
    X(run) \
    X(verify) \
    X(determinism) \
    X(diff) \
    X(judge) \
    X(shrink) \
    X(compare) \
    X(sweep) \
    X(merge) \
    X(tune) \
    X(bench) \
    X(report) \
    X(validate) \
    X(expand) \
    X(import) \
    X(help) \
    /* the end */
// clang-format on

#define DECLARE_COMMAND(name) extern const Command command_##name;
COMMANDS(DECLARE_COMMAND)

extern const Command *const commands[]; // ends with NULL

// Fails, suggesting the nearest, if there is none of that name.
bool command_find(const char *name, const Command **command, Error *error);
