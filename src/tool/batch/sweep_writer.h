// Writing a sweep's rows as they come. Only the formats for people wait for the last row.
#pragma once

#include "tool/support/table.h"

typedef struct SweepWriter {
    Table table;    // the caller adds the columns, and then the cells of each row
    size_t leading; // columns, before `status`
    TableFormat format;
    FILE *stream;
    Json json;
} SweepWriter;

// Not for a file that already has rows.
void sweep_writer_begin(SweepWriter *writer);
// After each row's cells. The caller checks the stream for errors.
bool sweep_writer_row(SweepWriter *writer, Error *error);
bool sweep_writer_end(SweepWriter *writer, Error *error);
