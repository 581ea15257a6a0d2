#include "tool/support/csv.h"

#include "tool/support/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

bool csv_fail(const Csv *csv, Error *error, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_INPUT, "%s:%" PRIu64 ": %s", csv->lines.name, csv->lines.number,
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

static bool split(Csv *csv, char *line) {
    csv->fields.count = 0;
    while (line) {
        char *field = NULL;
        line = cut_field(line, csv->separator, &field);
        if (!ARRAY_PUSH(&default_allocator, csv->fields, field)) {
            return false;
        }
    }
    while (csv->fields.count > 0 && !*csv->fields.at[csv->fields.count - 1]) {
        csv->fields.count--;
    }
    return true;
}

static bool same_words(const char *field, const char *name) {
    for (; *field && (*field == ' ' ? '_' : tolower((unsigned char)*field)) == *name; field++) {
        name++;
    }
    return !*field && !*name;
}

uint32_t csv_find_field(const Csv *csv, const char *name) {
    uint32_t found = CSV_NO_COLUMN;
    for (uint32_t i = 0; i < csv->fields.count; i++) {
        if (strcmp(csv->fields.at[i], name) == 0) {
            return i;
        }
        found = found == CSV_NO_COLUMN && same_words(csv->fields.at[i], name) ? i : found;
    }
    return found;
}

bool csv_try_header(Csv *csv, char *line, const char *const *names, size_t count, bool *found,
                    Error *error) {
    Text copy = {0};
    bool ok = true;
    *found = false;
    for (const char *next = ",;\t|"; ok && *next && !*found; next++) {
        csv->separator = *next;
        text_cut(&copy, 0);
        text_add(&copy, line);
        ok = !copy.failed && split(csv, copy.at);
        size_t present = 0;
        for (size_t i = 0; ok && i < count; i++) {
            present += csv_find_field(csv, names[i]) != CSV_NO_COLUMN;
        }
        *found = 2 * present > count;
    }
    text_free(&copy);
    csv->fields.count = 0;
    return (ok && (!*found || split(csv, line))) || error_no_memory(error);
}

bool csv_next(Csv *csv, Error *error) {
    csv->fields.count = 0;
    while (csv->fields.count == 0) {
        char *line = NULL;
        if (!lines_next(&csv->lines, true, &line, error)) {
            return false;
        }
        if (!line) {
            break;
        }
        if (!split(csv, line)) {
            return error_no_memory(error);
        }
    }
    return true;
}

static bool could_group_thousands(const char *text, const char *mark) {
    text += *text == '-' || *text == '+';
    return *text != '0' && mark > text && mark - text <= 3 && strlen(mark + 1) == 3 &&
           strspn(mark + 1, "0123456789") == 3;
}

static const char typeset_minus[] = "\xe2\x88\x92";

static char *after_minus(char *field) {
    const size_t length = sizeof typeset_minus - 1;
    return field + (strncmp(field, typeset_minus, length) == 0 ? length : 0);
}

double csv_value(char *field) {
    char *text = after_minus(field);
    char *mark = text + strcspn(text, ".,");
    const char written = *mark;
    double value = 0;
    *mark = written ? '.' : '\0';
    const bool ok = number_parse(text, &value) && !(text > field && strchr("+-", *text));
    *mark = written;
    return !ok ? NAN : text > field ? -value : value;
}

bool csv_number(Csv *csv, char *field, double *value, Error *error) {
    const char *text = after_minus(field);
    const char *mark = text + strcspn(text, ".,");
    *value = csv_value(field);
    if (!isnan(*value) && *mark) {
        csv->has_mark[*mark == ','] = true;
        if (!*csv->doubtful && could_group_thousands(text, mark)) {
            snprintf(csv->doubtful, sizeof csv->doubtful, "\"%.8s\" on line %" PRIu64, text,
                     csv->lines.number);
        }
    }
    return !(csv->has_mark[0] && csv->has_mark[1] && *csv->doubtful) ||
           csv_fail(csv, error,
                    "numbers have both points and commas, so %s is ambiguous; use one decimal "
                    "mark, and no grouping of thousands",
                    csv->doubtful);
}

bool csv_fork(Csv *csv, Csv *fork, off_t *place, Error *error) {
    *fork = *csv;
    fork->fields.raw = (RawArray){0};
    return lines_fork(&csv->lines, &fork->lines, place, error);
}

void csv_free(Csv *csv) {
    lines_free(&csv->lines);
    ARRAY_FREE(&default_allocator, csv->fields);
}
