// The rows of a trace, among lines that are not rows.
#pragma once

#include "tool/scenario/body_state.h"
#include "tool/support/csv.h"

typedef enum Column {
    COLUMN_STEP,
    COLUMN_BODY,
    COLUMN_STATE, // the first of its fields
    MOST_COLUMNS = COLUMN_STATE + STATE_MOST_NUMBERS,
} Column;

const char *trace_header(uint32_t dimensions);

typedef struct TraceRow {
    double step;
    const char *body; // as written; NULL after the last row
    double index;     // what `body` reads as, if it is a whole number; otherwise −1
    BodyState state;
} TraceRow;

// Set up, and free, `csv`; set `dimensions` if they are known, and zero the rest.
typedef struct TraceRows {
    Csv csv;
    uint32_t dimensions;           // if 0, the header tells
    uint32_t places[MOST_COLUMNS]; // of each column among a row's fields
    uint32_t width;                // the header's number of fields
} TraceRows;

bool rows_read_header(TraceRows *rows, Error *error);
// The row's text lasts until the next call.
bool rows_next(TraceRows *rows, TraceRow *row, Error *error);
