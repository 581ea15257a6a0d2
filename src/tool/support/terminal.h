// What appears only on a terminal: colour and progress.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum Colour {
    COLOUR_NONE, // also ends a colour
    COLOUR_RED,
    COLOUR_GREEN,
    COLOUR_YELLOW,
    COLOUR_BOLD,
    COLOUR_DIM,
} Colour;

// False too for a dumb one.
bool terminal_is(FILE *stream);

// The code that starts a colour, or "" unless the stream is a terminal and NO_COLOR is unset.
const char *terminal_colour(FILE *stream, Colour colour);

// Prints "physim: LABEL: MESSAGE" and a line end to standard error, with the message escaped.
__attribute__((format(printf, 3, 4))) void terminal_note(Colour colour, const char *label,
                                                         const char *format, ...);

// A bar with the time left, on standard error. It appears only once the work has taken a moment.
typedef struct Progress {
    const char *unit;      // a plural, as in "runs"
    uint64_t first, total; // `first` were done before it started
    double started, next_draw;
    bool enabled, drawn;
} Progress;

Progress progress_start(const char *unit, uint64_t done, uint64_t total);
// Cheap enough to call at every step. Not for two threads at once.
void progress_update(Progress *progress, uint64_t done);
// For work whose length is not known: fills `share` of the bar, and puts `words` after it.
void progress_show(Progress *progress, double share, const char *words);
// Erases the bar: call it before printing anything, and at the end. An update brings it back.
void progress_clear(Progress *progress);
