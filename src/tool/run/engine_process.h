// An outside engine's process, and the private folder that it works in. Neither outlives physim,
// however that ends.
#pragma once

#include "tool/support/error.h"

#include <limits.h>
#include <sys/types.h>

typedef enum ExchangeFile {
    EXCHANGE_SCENARIO,
    EXCHANGE_TRACE,
    EXCHANGE_OUTPUT,
    EXCHANGE_ERRORS,
    EXCHANGE_COUNT,
} ExchangeFile;

// The folder, and the files that pass through it.
typedef struct Exchange {
    char folder[PATH_MAX];
    char paths[EXCHANGE_COUNT][PATH_MAX + 16];
    pid_t janitor; // a process that clears up once `lifeline` closes
    int lifeline;
    pid_t running; // the engine, until it has ended by itself; otherwise 0
} Exchange;

typedef enum Ending {
    ENDING_OWN,
    ENDING_TOO_LONG,
    ENDING_TOO_LARGE,
} Ending;

typedef struct EngineExit {
    Ending ending;
    int status; // as a shell gives it, after ENDING_OWN
} EngineExit;

bool exchange_create(Exchange *exchange, Error *error);

// Runs the command on the folder's files, and waits until it ends or passes a limit.
bool exchange_call(Exchange *exchange, const char *command, double most_seconds, double most_bytes,
                   EngineExit *exit, Error *error);

// Stops an engine that is still running, with all that it started, and removes the folder.
void exchange_remove(Exchange *exchange);
