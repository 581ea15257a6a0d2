// The report as one HTML file: the files of page/, with the data that they draw as JSON.
#pragma once

#include "tool/report/replay.h"
#include "tool/support/json.h"

// Either the replay or the path of a sweep's table may be NULL. The caller checks the stream for
// errors.
bool page_write(const Replay *replay, const char *table, FILE *stream, Error *error);

// Its two parts. Each budget is in bytes, for the poses and for the rows.
bool page_write_replay(const Replay *replay, size_t budget, Json *json, Error *error);
// It warns if the table is not of the `scenario` with that name, unless that is NULL.
bool page_write_sweep(const char *table, const char *scenario, size_t budget, Json *json,
                      Error *error);

// From page/, by cmake/page.cmake. The script is all of its .js files, and the library is three.js.
extern const unsigned char page_html[], page_style[], page_script[], page_library[];
