#include "tool/trace/rows.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const double largest_value = 1e100; // products of two stay finite

const char *trace_header(uint32_t dimensions) {
    return dimensions == 3 ? "step,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz"
                           : "step,body,x,y,angle,vx,vy,omega";
}

static uint32_t column_count(uint32_t dimensions) {
    return COLUMN_STATE + state_length(dimensions);
}

static const char *column_name(uint32_t dimensions, uint32_t column) {
    return column == COLUMN_STEP   ? "step"
           : column == COLUMN_BODY ? "body"
                                   : state_names(dimensions)[column - COLUMN_STATE];
}

// Gives the first column that the header lacks, or NULL.
static const char *place_columns(TraceRows *rows, uint32_t dimensions) {
    rows->width = rows->csv.fields.count;
    for (uint32_t column = 0; column < column_count(dimensions); column++) {
        rows->places[column] = csv_find_field(&rows->csv, column_name(dimensions, column));
        if (rows->places[column] == CSV_NO_COLUMN) {
            return column_name(dimensions, column);
        }
    }
    return NULL;
}

static bool check_not_doubled(const TraceRows *rows, Error *error) {
    for (uint32_t column = 0; column < column_count(rows->dimensions); column++) {
        const char *name = column_name(rows->dimensions, column);
        for (uint32_t i = 0; i < rows->width; i++) {
            if (i != rows->places[column] && strcasecmp(rows->csv.fields.at[i], name) == 0) {
                return csv_fail(&rows->csv, error, "the header has two columns named \"%s\"", name);
            }
        }
    }
    return true;
}

// Whether the line has most of the columns of either dimension.
static bool try_header(Csv *csv, char *line, bool *found, Error *error) {
    bool ok = true;
    *found = false;
    for (uint32_t dimensions = 2; ok && !*found && dimensions <= 3; dimensions++) {
        const char *names[MOST_COLUMNS];
        for (uint32_t column = 0; column < column_count(dimensions); column++) {
            names[column] = column_name(dimensions, column);
        }
        ok = csv_try_header(csv, line, names, column_count(dimensions), found, error);
    }
    return ok;
}

static uint32_t header_dimensions(TraceRows *rows) {
    const bool has_quaternion = csv_find_field(&rows->csv, "qx") != CSV_NO_COLUMN ||
                                csv_find_field(&rows->csv, "qw") != CSV_NO_COLUMN;
    return has_quaternion && place_columns(rows, 2) ? 3 : 2;
}

static bool refuse_header(TraceRows *rows, uint32_t dimensions, const char *missing, Error *error) {
    const uint32_t other = dimensions == 2 ? 3 : 2;
    return place_columns(rows, other)
               ? csv_fail(&rows->csv, error, "the header has no column \"%s\"; a trace needs %s",
                          missing, trace_header(dimensions))
               : csv_fail(&rows->csv, error,
                          "this trace is for \"dimensions\": %u, and the scenario has %u; its "
                          "trace needs %s",
                          other, dimensions, trace_header(dimensions));
}

bool rows_read_header(TraceRows *rows, Error *error) {
    Csv *csv = &rows->csv;
    while (csv->lines.number < CSV_MOST_TITLE_LINES) {
        char *line = NULL;
        bool found = false;
        if (!lines_next(&csv->lines, false, &line, error) ||
            (line && !try_header(csv, line, &found, error))) {
            return false;
        }
        if (!line) {
            break;
        }
        if (!found) {
            continue;
        }
        const uint32_t dimensions =
            rows->dimensions != 0 ? rows->dimensions : header_dimensions(rows);
        const char *missing = place_columns(rows, dimensions);
        if (!missing) {
            rows->dimensions = dimensions;
            return check_not_doubled(rows, error);
        }
        if (line[0] != '#') {
            return refuse_header(rows, dimensions, missing, error);
        }
    }
    return error_set(error, ERROR_INPUT, "%s: not a trace: it has no header %s", csv->lines.name,
                     trace_header(rows->dimensions));
}

static bool read_number(TraceRows *rows, uint32_t column, double *value, Error *error) {
    char *text = rows->csv.fields.at[rows->places[column]];
    return csv_number(&rows->csv, text, value, error) &&
           (fabs(*value) <= largest_value ||
            csv_fail(&rows->csv, error, "%s: expected a finite number, not \"%.60s\"",
                     column_name(rows->dimensions, column), text));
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
    for (uint32_t column = 0; column < column_count(rows->dimensions); column++) {
        if (rows->places[column] >= rows->csv.fields.count ||
            !*rows->csv.fields.at[rows->places[column]]) {
            return csv_fail(&rows->csv, error, "the row has no %s",
                            column_name(rows->dimensions, column));
        }
        double *value =
            column >= COLUMN_STATE ? &row->state.numbers[column - COLUMN_STATE] : &row->step;
        if (column != COLUMN_BODY && !read_number(rows, column, value, error)) {
            return false;
        }
    }
    row->index = index_in(rows->csv.fields.at[rows->places[COLUMN_BODY]]);
    row->body = rows->csv.fields.at[rows->places[COLUMN_BODY]];
    return true;
}
