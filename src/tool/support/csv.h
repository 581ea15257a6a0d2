// Tables as programs and spreadsheets save them: with commas, semicolons, tabs or bars, decimal
// points or commas, quotes, a title above the header, and names in any letter case and order.
#pragma once

#include "engine/common/memory.h"
#include "tool/support/lines.h"

enum {
    CSV_MOST_TITLE_LINES = 200,
};

#define CSV_NO_COLUMN UINT32_MAX

// Zero all but the `stream` and `name` of `lines`.
typedef struct Csv {
    Lines lines;
    char separator;
    bool has_mark[2];     // a point, and a comma, in any number so far
    char doubtful[48];    // the first number whose mark might group thousands, and its line
    ARRAY(char *) fields; // of the latest line, less the empty ones at its end
} Csv;

// Sets `*found` if, under some separator, the line has more than half of the `count` names. The
// fields are then the header's.
bool csv_try_header(Csv *csv, char *line, const char *const *names, size_t count, bool *found,
                    Error *error);
// The field that is this lower-case name: exactly, or else with capitals or with spaces for its
// underscores.
uint32_t csv_find_field(const Csv *csv, const char *name);

// Reads on to the next line that has any fields. There are none after the last.
bool csv_next(Csv *csv, Error *error);

// A finite number with a decimal point or comma, or else NaN. The field is left as it was.
double csv_value(char *field);
// The same for a field that is meant as a number. Fails once the file has used both decimal marks,
// if either may have been grouping thousands.
bool csv_number(Csv *csv, char *field, double *value, Error *error);

// Reports a mistake in the last line that was read, and returns false.
__attribute__((format(printf, 3, 4))) bool csv_fail(const Csv *csv, Error *error,
                                                    const char *format, ...);

// Like lines_fork().
bool csv_fork(Csv *csv, Csv *fork, off_t *place, Error *error);
void csv_free(Csv *csv);
