// Joining the shards of a sweep into the rows that one process would have written.
#pragma once

#include "tool/support/table.h"

// The shards may come in any order and either format. It fails unless they are of one sweep and
// hold each of its runs exactly once, and may by then have written some rows.
bool merge_shards(const char *const *paths, size_t count, TableFormat format, FILE *stream,
                  Error *error);
