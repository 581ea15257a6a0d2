// Writes JSON to a stream as it goes. The caller checks the stream for errors.
//
//     Json json = json_start(stdout, 1);
//     json_object(&json, NULL);
//     json_number(&json, "hz", 60);
//     json_end(&json);
//
// `key` is NULL at the top and inside an array. A line end follows each complete document.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Json {
    FILE *stream;
    uint32_t open_depth; // the members of this many outer levels each have a line of their own
    uint32_t depth;      // at most 64
    uint64_t arrays;     // a bit for each level that is an array, the innermost lowest
    bool empty;          // the innermost level has no member yet
} Json;

// An `open_depth` of 0 gives one line, as for JSON Lines.
Json json_start(FILE *stream, uint32_t open_depth);

void json_object(Json *json, const char *key);
void json_array(Json *json, const char *key);
// Ends the innermost object or array.
void json_end(Json *json);

void json_string(Json *json, const char *key, const char *value); // NULL is null
void json_number(Json *json, const char *key, double value);      // null unless finite
void json_integer(Json *json, const char *key, int64_t value);
void json_bool(Json *json, const char *key, bool value);
void json_null(Json *json, const char *key);
void json_hash(Json *json, const char *key, uint64_t hash); // a string of 16 hexadecimal digits
// `value` is JSON already.
void json_raw(Json *json, const char *key, const char *value);
