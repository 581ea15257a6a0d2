// Writing a trace: CSV with a row for each body that changed, in numbers that read back exactly.
#pragma once

#include "tool/support/error.h"
#include "tool/trace/frame.h"

#include <stdio.h>

// Writes the header with step 0. Waypoints come first, as given, then bodies in ascending order.
// It fails only for want of memory: the caller checks the stream for errors.
bool trace_write(FILE *stream, const Frame *frame, Error *error);
