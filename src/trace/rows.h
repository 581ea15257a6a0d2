// The rows of a trace, as programs and spreadsheets write them: with commas, semicolons or tabs,
// decimal points or commas, quotes, columns in any order, and lines that are not rows.
#pragma once

#include "base/memory.h"
#include "physim/body.h"
#include "trace/lines.h"

typedef enum Column {
    COLUMN_STEP,
    COLUMN_BODY,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_ANGLE,
    COLUMN_VX,
    COLUMN_VY,
    COLUMN_OMEGA,
    COLUMN_COUNT,
} Column;

typedef struct Row {
    double step;
    const char *body; // as written; NULL after the last row
    double index;     // what `body` reads as, if it is a whole number; otherwise −1
    PhysimBodyState state;
} Row;

// Zero all but the `stream` and `name` of `lines`.
typedef struct Rows {
    Lines lines;
    char separator;
    bool has_mark[2];  // a point, and a comma, in any number so far
    char doubtful[48]; // the first number whose mark might group thousands, and its line
    uint32_t places[COLUMN_COUNT]; // of each column among a row's fields
    uint32_t width;                // the header's number of fields
    ARRAY(char *) fields;
} Rows;

bool rows_read_header(Rows *rows, Error *error);
// The row's text lasts until the next call.
bool rows_next(Rows *rows, Row *row, Error *error);
void rows_free(Rows *rows);

// Cuts a line into `fields`, in place, leaving out empty ones at its end. False for want of memory.
bool rows_split(Rows *rows, char *line);

// Reports a mistake in the last line that was read, and returns false.
__attribute__((format(printf, 3, 4))) bool rows_fail(const Rows *rows, Error *error,
                                                     const char *format, ...);
