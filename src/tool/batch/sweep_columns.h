// Putting the columns of a sweep's CSV back as they were written, after a spreadsheet has moved
// them, changed their letter case or added an index.
#pragma once

#include "tool/support/csv.h"
#include "tool/support/table.h"

// The fields of `csv` are the header, with `run` and `status`. Adds the columns to `table`, and the
// field that each is in to `places`.
bool sweep_columns_restore(Csv *csv, Table *table, IndexArray *places, Error *error);
