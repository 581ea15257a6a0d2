// How the tool's layers report failure: a function returns false and fills in an Error.
#pragma once

#include <stdbool.h>

// The values are the program's exit statuses.
typedef enum ErrorKind {
    ERROR_NONE = 0,
    ERROR_INPUT = 2, // bad usage or input
    ERROR_RUN = 3,   // a non-finite state, no memory, a failed write
} ErrorKind;

typedef struct Error {
    ErrorKind kind;
    char message[1024]; // names the place and the cause; may hold users' text unescaped
} Error;

// Both return false, for `return error_set(...)`.
__attribute__((format(printf, 3, 4))) bool error_set(Error *error, ErrorKind kind,
                                                     const char *format, ...);
bool error_no_memory(Error *error);
