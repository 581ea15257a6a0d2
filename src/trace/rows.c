#include "trace/rows.h"

#include "support/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_TITLE_LINES = 200,
};

static const char *const column_names[COLUMN_COUNT] = {"step",  "body", "x",  "y",
                                                       "angle", "vx",   "vy", "omega"};
static const char full_header[] = "step,body,x,y,angle,vx,vy,omega";
static const double largest_value = 1e100; // products of two stay finite

bool rows_fail(const Rows *rows, Error *error, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_INPUT, "%s:%" PRIu64 ": %s", rows->lines.name, rows->lines.number,
                     cause);
}

// The length of the space, tab or no-break space at `at`.
static size_t blank_at(const char *at, char separator) {
    if (*at == ' ' || (*at == '\t' && separator != '\t')) {
        return 1;
    }
    return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

// Unquotes and trims a field in place. Returns the start of the next, or NULL.
static char *cut_field(char *at, char separator, char **field) {
    while (blank_at(at, separator)) {
        at += blank_at(at, separator);
    }
    char *to = *field = at;
    if (*at == '"') {
        for (at++; *at && (*at != '"' || *++at == '"'); at++) {
            *to++ = *at;
        }
    }
    char *kept = to;
    while (*at && *at != separator) {
        const size_t blank = blank_at(at, separator);
        *to++ = *at++;
        if (blank == 2) {
            *to++ = *at++;
        }
        kept = blank ? kept : to;
    }
    char *next = *at ? at + 1 : NULL;
    *kept = '\0';
    return next;
}

bool rows_split(Rows *rows, char *line) {
    rows->fields.count = 0;
    while (line) {
        char *field = NULL;
        line = cut_field(line, rows->separator, &field);
        if (!ARRAY_PUSH(&default_allocator, rows->fields, field)) {
            return false;
        }
    }
    while (rows->fields.count > 0 && !*rows->fields.at[rows->fields.count - 1]) {
        rows->fields.count--;
    }
    return true;
}

typedef struct HeaderMatch {
    int found;
    const char *missing, *doubled;
} HeaderMatch;

static HeaderMatch match_header(Rows *rows) {
    HeaderMatch match = {0};
    rows->width = rows->fields.count;
    for (int column = COLUMN_COUNT - 1; column >= 0; column--) {
        int seen = 0;
        for (uint32_t i = 0; i < rows->fields.count; i++) {
            if (strcasecmp(rows->fields.at[i], column_names[column]) == 0) {
                rows->places[column] = i;
                seen++;
            }
        }
        match.found += seen > 0;
        match.missing = seen == 0 ? column_names[column] : match.missing;
        match.doubled = seen > 1 ? column_names[column] : match.doubled;
    }
    return match;
}

// Tries each separator on a line, and stops at the one that makes it mostly a header.
static bool try_header(Rows *rows, const char *line, HeaderMatch *match, Error *error) {
    Text copy = {0};
    bool ok = true;
    for (const char *next = ",;\t|"; ok && *next && 2 * match->found <= COLUMN_COUNT; next++) {
        rows->separator = *next;
        text_cut(&copy, 0);
        text_add(&copy, line);
        ok = !copy.failed && rows_split(rows, copy.at);
        *match = ok ? match_header(rows) : *match;
    }
    text_free(&copy);
    return ok || error_no_memory(error);
}

bool rows_read_header(Rows *rows, Error *error) {
    while (rows->lines.number < MOST_TITLE_LINES) {
        char *line = NULL;
        HeaderMatch match = {0};
        if (!lines_next(&rows->lines, false, &line, error) ||
            (line && !try_header(rows, line, &match, error))) {
            return false;
        }
        if (!line) {
            break;
        }
        if (2 * match.found <= COLUMN_COUNT || (match.missing && line[0] == '#')) {
            continue;
        }
        if (match.missing) {
            return rows_fail(rows, error, "the header has no column \"%s\"; a trace needs %s",
                             match.missing, full_header);
        }
        return !match.doubled ||
               rows_fail(rows, error, "the header has two columns named \"%s\"", match.doubled);
    }
    return error_set(error, ERROR_INPUT, "%s: not a trace: it has no header %s", rows->lines.name,
                     full_header);
}

static bool could_group_thousands(const char *text, const char *mark) {
    text += *text == '-' || *text == '+';
    return *text != '0' && mark > text && mark - text <= 3 && strlen(mark + 1) == 3 &&
           strspn(mark + 1, "0123456789") == 3;
}

static bool read_number(Rows *rows, Column column, double *value, Error *error) {
    char *text = rows->fields.at[rows->places[column]];
    if (strncmp(text, "\xe2\x88\x92", 3) == 0) { // a typeset minus sign
        text += 2;
        *text = '-';
    }
    char *mark = text + strcspn(text, ".,");
    const char written = *mark;
    *mark = written ? '.' : '\0';
    const bool ok = number_parse(text, value) && fabs(*value) <= largest_value;
    *mark = written;
    if (!ok) {
        return rows_fail(rows, error, "%s: expected a finite number, not \"%.60s\"",
                         column_names[column], text);
    }
    if (written) {
        rows->has_mark[written == ','] = true;
        if (!*rows->doubtful && could_group_thousands(text, mark)) {
            snprintf(rows->doubtful, sizeof rows->doubtful, "\"%.8s\" on line %" PRIu64, text,
                     rows->lines.number);
        }
    }
    return !(rows->has_mark[0] && rows->has_mark[1] && *rows->doubtful) ||
           rows_fail(rows, error,
                     "numbers have both points and commas, so %s is ambiguous; use one decimal "
                     "mark, and no grouping of thousands",
                     rows->doubtful);
}

static double index_in(char *text) {
    char *comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    uint64_t index = 0;
    const bool whole = number_parse_count(text, UINT32_MAX, &index);
    if (comma) {
        *comma = ',';
    }
    return whole ? (double)index : -1;
}

// A blank line, a comment, the header again, or the end of a Markdown block or a DOS file.
static bool is_filler(const Rows *rows) {
    char *const *fields = rows->fields.at;
    const uint32_t step = rows->places[COLUMN_STEP];
    return rows->fields.count == 0 ||
           (fields[0][0] == '#' && (rows->places[COLUMN_BODY] != 0 || rows->fields.count == 1)) ||
           (step < rows->fields.count && strcasecmp(fields[step], "step") == 0) ||
           (rows->fields.count == 1 && strchr("`\x1a", fields[0][0]));
}

bool rows_next(Rows *rows, Row *row, Error *error) {
    *row = (Row){0};
    do {
        char *line = NULL;
        if (!lines_next(&rows->lines, true, &line, error)) {
            return false;
        }
        if (!line) {
            return true;
        }
        if (!rows_split(rows, line)) {
            return error_no_memory(error);
        }
    } while (is_filler(rows));
    if (rows->fields.count > rows->width) {
        return rows_fail(rows, error, "the row has %u fields, and the header only %u",
                         rows->fields.count, rows->width);
    }
    PhysimBodyState *state = &row->state;
    double *const values[COLUMN_COUNT] = {&row->step,         NULL,
                                          &state->position.x, &state->position.y,
                                          &state->angle,      &state->velocity.x,
                                          &state->velocity.y, &state->angular_velocity};
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (rows->places[column] >= rows->fields.count || !*rows->fields.at[rows->places[column]]) {
            return rows_fail(rows, error, "the row has no %s", column_names[column]);
        }
        if (values[column] && !read_number(rows, column, values[column], error)) {
            return false;
        }
    }
    row->index = index_in(rows->fields.at[rows->places[COLUMN_BODY]]);
    row->body = rows->fields.at[rows->places[COLUMN_BODY]];
    return true;
}

void rows_free(Rows *rows) {
    lines_free(&rows->lines);
    ARRAY_FREE(&default_allocator, rows->fields);
}
