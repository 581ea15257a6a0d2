#include "tool/batch/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// base^share, for a share from 0 to 1, by square roots alone: pow() differs between machines.
static double fractional_power(double base, double share) {
    double power = 1;
    while (share > 0) {
        base = sqrt(base);
        share *= 2;
        if (share >= 1) {
            power *= base;
            share -= 1;
        }
    }
    return power;
}

// Rounding takes off the error of the arithmetic, so that 0.3 and 100 come out as such.
static double range_value(const Span *span, uint64_t place) {
    const double last = (double)(span->count - 1), done = (double)place;
    double value = place == 0 ? span->from : span->to;
    if (place > 0 && done < last && span->logarithmic) {
        value = number_round(span->from * fractional_power(span->to / span->from, done / last), 12);
    } else if (place > 0 && done < last) {
        const double exact = span->from + done * ((span->to - span->from) / last);
        const double scale = fabs(span->from) + fabs(done * ((span->to - span->from) / last));
        int digits = 15; // of the terms, some of which cancel near zero
        double size = fabs(exact);
        for (; digits > 0 && 2 * size < scale; digits--) {
            size *= 10;
        }
        value = exact == floor(exact) ? exact : digits > 0 ? number_round(exact, digits) : 0;
    }
    return (span->whole ? round(value) : value) + 0.0;
}

const char *axis_value(const Axis *axis, uint64_t place, char number[NUMBER_SIZE]) {
    const Span *span = axis->spans.at;
    for (; place >= span->count; span++) {
        place -= span->count;
    }
    return span->literal ? span->literal : number_format(range_value(span, place), number);
}

static bool is_word(const char *start, const char *end, const char *word) {
    return (size_t)(end - start) == strlen(word) && strncasecmp(start, word, strlen(word)) == 0;
}

// These return what is wrong, or NULL. `at` is the end of the range's second number.
static const char *read_spacing(const char *at, Span *span, double *count, double *step) {
    while (*at == ':') {
        const char *start = at + 1;
        at = start + strcspn(start, ":");
        if (is_word(start, at, "log")) {
            span->logarithmic = true;
        } else if (is_word(start, at, "whole")) {
            span->whole = true;
        } else if (strncasecmp(start, "step=", 5) == 0) {
            if (number_scan(start + 5, at, step) != at || *step == 0) {
                return "the step must be a number other than 0";
            }
        } else if (number_scan(start, at, count) != at || *count < 2 || *count != floor(*count)) {
            return "after a colon comes a count of 2 or more, step=SIZE, log or whole";
        }
    }
    return NULL;
}

static const char *read_range(const char *text, const char *dots, Span *span) {
    const char *end = dots + strcspn(dots, ":");
    if (number_scan(text, dots, &span->from) != dots ||
        number_scan(dots + 2, end, &span->to) != end || !isfinite(span->to - span->from)) {
        return "a range is two numbers, as in 10..100:4";
    }
    double count = 0, step = 0;
    const char *fault = read_spacing(end, span, &count, &step);
    if (fault || (count > 0 && step != 0)) {
        return fault ? fault : "a range has a count or a step, not both";
    }
    if (span->logarithmic &&
        (count == 0 || !isnormal(span->to / span->from) || span->to / span->from < 0)) {
        return "a logarithmic range has a count and stays on one side of 0, as in 1..1000:4:log";
    }
    if (count == 0 && step == 0 &&
        (span->from != floor(span->from) || span->to != floor(span->to))) {
        return "a range of fractions needs a count or a step, as in 0..0.5:6 or 0..0.5:step=0.1";
    }
    if (count == 0) {
        step = copysign(step != 0 ? step : 1, span->to - span->from);
        count = floor((span->to - span->from) / step + 1e-6) + 1;
        span->to = number_round(span->from + (count - 1) * step, 15);
        span->to = fabs(span->to) < 1e-6 * fabs(step) ? 0 : span->to;
    }
    span->count = count > GRID_MOST_POINTS ? GRID_MOST_POINTS + 1 : (uint64_t)count;
    return NULL;
}

static const char *read_span(const char *text, Span *span) {
    *span = (Span){.count = 1};
    const bool numeric = *text && strchr("0123456789+-.", *text);
    const char *dots = strstr(text, "..");
    if (numeric && dots) {
        return read_range(text, dots, span);
    }
    span->literal = text;
    if (numeric && strchr(text, ':')) {
        return "a range is written FROM..TO:COUNT or FROM..TO:step=SIZE";
    }
    return *text ? NULL : "a value is missing";
}

// Ends the item that starts at *cursor, and moves to the next, or to NULL after the last.
static const char *take_item(char **cursor) {
    char *start = *cursor + strspn(*cursor, " "), *end = start;
    for (int depth = 0; *end && (*end != ',' || depth > 0); end++) {
        depth += (*end == '[' || *end == '{') - (*end == ']' || *end == '}');
    }
    *cursor = *end ? end + 1 : NULL;
    while (end > start && end[-1] == ' ') {
        end--;
    }
    *end = '\0';
    return start;
}

static bool read_axis(Grid *grid, Axis *axis, const char *definition, Error *error) {
    char *cursor = strchr(axis->key, '=');
    if (!cursor || cursor == axis->key) {
        return error_set(error, ERROR_INPUT, "%s: expected KEY=VALUES, as in hz=30,60,120",
                         definition);
    }
    *cursor++ = '\0';
    if (grid_find(grid, axis->key) != axis) {
        return error_set(error, ERROR_INPUT, "%s: that key is varied twice", definition);
    }
    while (cursor) {
        Span span;
        const char *fault = read_span(take_item(&cursor), &span);
        if (fault) {
            return error_set(error, ERROR_INPUT, "%s: %s", definition, fault);
        }
        if (!ARRAY_PUSH(&default_allocator, axis->spans, span)) {
            return error_no_memory(error);
        }
        axis->count += span.count;
        if (grid_size(grid) > GRID_MOST_POINTS) {
            return error_set(error, ERROR_INPUT, "%s: that makes more than %d combinations",
                             definition, GRID_MOST_POINTS);
        }
    }
    return true;
}

bool grid_add(Grid *grid, const char *definition, Error *error) {
    if (grid->axes.count == GRID_MOST_AXES) {
        return error_set(error, ERROR_INPUT, "%s: at most %d keys can vary", definition,
                         GRID_MOST_AXES);
    }
    char *key = strdup(definition);
    if (!key || !ARRAY_PUSH(&default_allocator, grid->axes, (Axis){.key = key})) {
        free(key);
        return error_no_memory(error);
    }
    return read_axis(grid, &grid->axes.at[grid->axes.count - 1], definition, error);
}

bool grid_add_first(Grid *grid, const char *definition, Error *error) {
    if (!grid_add(grid, definition, error)) {
        return false;
    }
    const Axis added = grid->axes.at[grid->axes.count - 1];
    memmove(grid->axes.at + 1, grid->axes.at, (grid->axes.count - 1) * sizeof added);
    grid->axes.at[0] = added;
    return true;
}

void grid_free(Grid *grid) {
    for (uint32_t i = 0; i < grid->axes.count; i++) {
        free(grid->axes.at[i].key);
        ARRAY_FREE(&default_allocator, grid->axes.at[i].spans);
    }
    ARRAY_FREE(&default_allocator, grid->axes);
}

// The number of combinations of the axes from `first` on.
static uint64_t size_from(const Grid *grid, size_t first) {
    uint64_t size = 1;
    for (size_t i = first; i < grid->axes.count; i++) {
        size *= grid->axes.at[i].count;
    }
    return size;
}

uint64_t grid_size(const Grid *grid) {
    return size_from(grid, 0);
}

const Axis *grid_find(const Grid *grid, const char *key) {
    for (uint32_t i = 0; i < grid->axes.count; i++) {
        if (strcasecmp(grid->axes.at[i].key, key) == 0) {
            return &grid->axes.at[i];
        }
    }
    return NULL;
}

static uint64_t stride_of(const Grid *grid, const Axis *axis) {
    return size_from(grid, (size_t)(axis - grid->axes.at) + 1);
}

uint64_t grid_place(const Grid *grid, const Axis *axis, uint64_t point) {
    return point / stride_of(grid, axis) % axis->count;
}

uint64_t grid_move(const Grid *grid, const Axis *axis, uint64_t point, uint64_t place) {
    const uint64_t stride = stride_of(grid, axis);
    return point - grid_place(grid, axis, point) * stride + place * stride;
}

void grid_add_settings(const Grid *grid, uint64_t point, const Axis *omitted, Text *settings) {
    for (uint32_t i = 0; i < grid->axes.count; i++) {
        const Axis *axis = &grid->axes.at[i];
        if (axis != omitted) {
            char number[NUMBER_SIZE];
            text_add(settings, axis->key);
            text_add_char(settings, '=');
            text_add(settings, axis_value(axis, grid_place(grid, axis, point), number));
            text_add_char(settings, '\0');
        }
    }
}
