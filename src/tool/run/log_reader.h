// Reading a step log, or the steps of a golden file, a row at a time.
#pragma once

#include "tool/run/difference.h"
#include "tool/support/csv.h"

enum {
    MOST_FIGURES = 128,
    FIGURE_NAME_SIZE = 64,
};

typedef struct LogFigure {
    char name[FIGURE_NAME_SIZE];
    double value; // NaN for a null, or for what is not a number
} LogFigure;

typedef struct LogReader {
    const Record *record;
    Csv csv;        // of a log
    Golden golden;  // of a golden file
    uint64_t count; // of the rows read
    bool ended;
    // The latest row. The figures are all of its columns, by their names in lower case.
    uint32_t step;
    uint64_t hash;
    LogFigure figures[MOST_FIGURES];
    uint32_t figure_count;
} LogReader;

// Reads as far as the first row. Free it whether or not this succeeds.
bool log_reader_open(const Record *record, LogReader *reader, Error *error);
// The end is no failure: it sets `ended`.
bool log_reader_next(LogReader *reader, Error *error);
void log_reader_free(LogReader *reader);

// NaN if the row has none of that name.
double log_figure(const LogReader *reader, const char *name);
