#include "tool/trace/rows.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define AS_COLUMN(id, name, ...) "," name
const char trace_header[] = "step,body" STATE_FIELDS(AS_COLUMN);

static const char *const column_names[COLUMN_COUNT] = {"step", "body",
                                                       STATE_FIELDS(STATE_FIELD_NAME)};
static const double largest_value = 1e100; // products of two stay finite

// Gives the first column that the header lacks, or NULL.
static const char *place_columns(TraceRows *rows) {
    rows->width = rows->csv.fields.count;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        rows->places[column] = csv_find_field(&rows->csv, column_names[column]);
        if (rows->places[column] == CSV_NO_COLUMN) {
            return column_names[column];
        }
    }
    return NULL;
}

static bool check_not_doubled(const TraceRows *rows, Error *error) {
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        for (uint32_t i = 0; i < rows->width; i++) {
            if (i != rows->places[column] &&
                strcasecmp(rows->csv.fields.at[i], column_names[column]) == 0) {
                return csv_fail(&rows->csv, error, "the header has two columns named \"%s\"",
                                column_names[column]);
            }
        }
    }
    return true;
}

bool rows_read_header(TraceRows *rows, Error *error) {
    Csv *csv = &rows->csv;
    while (csv->lines.number < CSV_MOST_TITLE_LINES) {
        char *line = NULL;
        bool found = false;
        if (!lines_next(&csv->lines, false, &line, error) ||
            (line && !csv_try_header(csv, line, column_names, COLUMN_COUNT, &found, error))) {
            return false;
        }
        if (!line) {
            break;
        }
        if (!found) {
            continue;
        }
        const char *missing = place_columns(rows);
        if (!missing) {
            return check_not_doubled(rows, error);
        }
        if (line[0] != '#') {
            return csv_fail(csv, error, "the header has no column \"%s\"; a trace needs %s",
                            missing, trace_header);
        }
    }
    return error_set(error, ERROR_INPUT, "%s: not a trace: it has no header %s", csv->lines.name,
                     trace_header);
}

static bool read_number(TraceRows *rows, Column column, double *value, Error *error) {
    char *text = rows->csv.fields.at[rows->places[column]];
    return csv_number(&rows->csv, text, value, error) &&
           (fabs(*value) <= largest_value ||
            csv_fail(&rows->csv, error, "%s: expected a finite number, not \"%.60s\"",
                     column_names[column], text));
}

static double index_in(char *text) {
    const double index = csv_value(text);
    return index >= 0 && index <= UINT32_MAX && index == floor(index) ? index + 0.0 : -1;
}

// A comment, the header again, or the end of a Markdown block or a DOS file.
static bool is_filler(const TraceRows *rows) {
    char *const *fields = rows->csv.fields.at;
    const uint32_t step = rows->places[COLUMN_STEP];
    return (fields[0][0] == '#' &&
            (rows->places[COLUMN_BODY] != 0 || rows->csv.fields.count == 1)) ||
           (step < rows->csv.fields.count && strcasecmp(fields[step], "step") == 0) ||
           (rows->csv.fields.count == 1 && strchr("`\x1a", fields[0][0]));
}

bool rows_next(TraceRows *rows, TraceRow *row, Error *error) {
    *row = (TraceRow){0};
    do {
        if (!csv_next(&rows->csv, error)) {
            return false;
        }
        if (rows->csv.fields.count == 0) {
            return true;
        }
    } while (is_filler(rows));
    if (rows->csv.fields.count > rows->width) {
        return csv_fail(&rows->csv, error, "the row has %u fields, and the header only %u",
                        rows->csv.fields.count, rows->width);
    }
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (rows->places[column] >= rows->csv.fields.count ||
            !*rows->csv.fields.at[rows->places[column]]) {
            return csv_fail(&rows->csv, error, "the row has no %s", column_names[column]);
        }
        double *value = column >= COLUMN_STATE
                            ? field_place(&row->state, (StateField)(column - COLUMN_STATE))
                            : &row->step;
        if (column != COLUMN_BODY && !read_number(rows, column, value, error)) {
            return false;
        }
    }
    row->index = index_in(rows->csv.fields.at[rows->places[COLUMN_BODY]]);
    row->body = rows->csv.fields.at[rows->places[COLUMN_BODY]];
    return true;
}
