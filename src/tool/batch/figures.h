// A trial's figures as the columns of a table, and the cut of such a table that people see.
#pragma once

#include "tool/batch/trial.h"
#include "tool/support/table.h"

// One function can both name a table's columns and fill in its rows, so the two cannot disagree:
// while `naming`, each put_ adds a column, and otherwise a cell.
typedef struct TableRow {
    Table *table;
    bool naming;
} TableRow;

void put_text(TableRow row, const char *name, const char *text);
void put_number(TableRow row, const char *name, double value);
// To four digits, which is more than a clock can tell.
void put_time(TableRow row, const char *name, double value);
void put_status(TableRow row, TrialStatus status);
// From the metrics to the hash.
void put_figures(TableRow row, const TrialResult *result);
// These go at the end of a row, so that the columns of stored tables keep their places.
void put_verdict(TableRow row, const TrialResult *result);
void put_later_figures(TableRow row, const TrialResult *result);

// As table_print(), but text and Markdown leave out the columns of detail and the minor figures
// that are zero throughout. The first `leading` columns always stay.
bool figures_print(const Table *table, size_t leading, TableFormat format, FILE *stream,
                   Error *error);
