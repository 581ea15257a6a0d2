#include "tool/support/terminal.h"

#include "engine/common/clock.h"
#include "tool/support/escape.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
};

static const double first_draw_delay = 0.3, draw_interval = 0.1; // seconds

bool terminal_is(FILE *stream) {
    const int earlier = errno; // it may hold the cause of a failed write
    const char *kind = getenv("TERM");
    const bool terminal = isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
    errno = earlier;
    return terminal;
}

const char *terminal_colour(FILE *stream, Colour colour) {
    static const char *const codes[] = {
        [COLOUR_NONE] = "\033[0m",    [COLOUR_RED] = "\033[31m", [COLOUR_GREEN] = "\033[32m",
        [COLOUR_YELLOW] = "\033[33m", [COLOUR_BOLD] = "\033[1m", [COLOUR_DIM] = "\033[2m"};
    const char *refused = getenv("NO_COLOR");
    return (refused && *refused) || !terminal_is(stream) ? "" : codes[colour];
}

void terminal_note(Colour colour, const char *label, const char *format, ...) {
    char message[4096]; // not allocated, because it may have to say that memory ran out
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    fprintf(stderr, "physim: %s%s:%s ", terminal_colour(stderr, colour), label,
            terminal_colour(stderr, COLOUR_NONE));
    escape_print(stderr, ESCAPE_TERMINAL, message);
    fputc('\n', stderr);
    funlockfile(stderr);
}

Progress progress_start(const char *unit, uint64_t done, uint64_t total) {
    const double now = clock_seconds();
    return (Progress){.unit = unit,
                      .first = done,
                      .total = total,
                      .started = now,
                      .next_draw = now + first_draw_delay,
                      .enabled = total > 0 && terminal_is(stderr)};
}

static bool is_due(const Progress *progress) {
    return progress->enabled && clock_seconds() >= progress->next_draw;
}

void progress_show(Progress *progress, double share, const char *words) {
    if (!is_due(progress)) {
        return;
    }
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)(BAR_WIDTH * (share < 1 ? share : 1)));
    fprintf(stderr, "\r[%-*s] %s\033[K", BAR_WIDTH, bar, words);
    progress->drawn = true;
    progress->next_draw = clock_seconds() + draw_interval;
}

void progress_update(Progress *progress, uint64_t done) {
    if (!is_due(progress)) {
        return;
    }
    done = done < progress->total ? done : progress->total;
    char left[48] = "";
    if (done > progress->first) {
        const double pace =
            (clock_seconds() - progress->started) / (double)(done - progress->first);
        const uint64_t seconds = (uint64_t)(pace * (double)(progress->total - done) + 0.5);
        snprintf(left, sizeof left, ", %" PRIu64 ":%02u:%02u left", seconds / 3600,
                 (unsigned)(seconds / 60 % 60), (unsigned)(seconds % 60));
    }
    char words[160];
    snprintf(words, sizeof words, "%" PRIu64 " of %" PRIu64 " %s%s", done, progress->total,
             progress->unit, left);
    progress_show(progress, (double)done / (double)progress->total, words);
}

void progress_clear(Progress *progress) {
    if (progress->drawn) {
        fputs("\r\033[K", stderr);
        progress->drawn = false;
    }
}
