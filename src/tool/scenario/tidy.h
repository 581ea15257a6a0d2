// Turns the text of a JSON file, as people save it, into the plain JSON that cJSON reads.
#pragma once

#include "engine/common/memory.h"
#include "tool/support/error.h"

// Blanks out comments and trailing commas, so that offsets hold, and lists each value's line.
// Explains the common slips, for which cJSON would give no more than an offset.
bool tidy_syntax(const char *path, char *text, size_t size, IndexArray *lines, Error *error);
