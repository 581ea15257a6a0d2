// Parsing strict JSON into an arena. The loader library has a version of its own.
#pragma once

#include "tool/scenario/arena.h"

#include <cjson/cJSON.h>
#include <stdbool.h>

// For text with a zero byte after it. On failure it is NULL: either memory ran out, or `*end` is
// where the mistake was found.
cJSON *json_tree_parse(Arena *arena, const char *text, size_t size, const char **end,
                       bool *ran_out);
