// The lines of a text stream of any length, in whatever encoding and with whatever line ends.
#pragma once

#include "tool/support/encoding.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

// Zero all but `stream`, `name` and perhaps `limit`.
typedef struct Lines {
    FILE *stream;
    const char *name; // for messages
    uint64_t limit;   // if not 0, the stream counts as ending after so many bytes
    uint64_t taken;   // bytes so far
    uint64_t number;  // of the last line given, from 1
    Encoding encoding;
    Text raw, text; // read but not decoded, and decoded
    size_t next;    // in `text`
    FILE *spool;    // a file that stands in for the stream, or NULL
    bool after_return, ended;
    bool unfinished; // the last line given had no line end
} Lines;

// Gives the next line without its end, or NULL after the last. The caller may change it, and it
// lasts until the next call. A line end inside double quotes stays in the line if `quoting`.
bool lines_next(Lines *lines, bool quoting, char **line, Error *error);
// The same without quoting, passing over blank lines.
bool lines_next_filled(Lines *lines, char **line, Error *error);
// Once a line has been read: false for UTF-16.
bool lines_are_utf8(const Lines *lines);
void lines_free(Lines *lines);

// Makes `fork` a copy that reads on from here; free it whether or not this succeeds. Afterwards
// lines_return() puts the stream back at `place`. What remains of a pipe goes to a temporary file.
bool lines_fork(Lines *lines, Lines *fork, off_t *place, Error *error);
bool lines_return(Lines *lines, off_t place, Error *error);
