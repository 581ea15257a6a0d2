#include "tool/support/json.h"

#include "tool/support/escape.h"
#include "tool/support/number.h"

#include <inttypes.h>
#include <math.h>

Json json_start(FILE *stream, uint32_t open_depth) {
    return (Json){.stream = stream, .open_depth = open_depth, .empty = true};
}

static void new_line(const Json *json) {
    fprintf(json->stream, "\n%*s", 2 * (int)json->depth, "");
}

static void begin_value(Json *json, const char *key) {
    const bool spaced = json->open_depth > 0;
    if (json->depth > 0 && json->depth <= json->open_depth) {
        fputs(json->empty ? "" : ",", json->stream);
        new_line(json);
    } else if (json->depth > 0 && !json->empty) {
        fputs(spaced ? ", " : ",", json->stream);
    }
    if (key) {
        escape_print(json->stream, ESCAPE_JSON, key);
        fputs(spaced ? ": " : ":", json->stream);
    }
}

static void end_value(Json *json) {
    json->empty = false;
    if (json->depth == 0) {
        fputc('\n', json->stream);
    }
}

static void begin_level(Json *json, const char *key, bool array) {
    begin_value(json, key);
    fputc(array ? '[' : '{', json->stream);
    json->arrays = json->arrays << 1 | array;
    json->depth++;
    json->empty = true;
}

void json_object(Json *json, const char *key) {
    begin_level(json, key, false);
}

void json_array(Json *json, const char *key) {
    begin_level(json, key, true);
}

void json_end(Json *json) {
    json->depth--;
    if (json->depth < json->open_depth && !json->empty) {
        new_line(json);
    }
    fputc(json->arrays & 1 ? ']' : '}', json->stream);
    json->arrays >>= 1;
    end_value(json);
}

void json_raw(Json *json, const char *key, const char *value) {
    begin_value(json, key);
    fputs(value, json->stream);
    end_value(json);
}

void json_null(Json *json, const char *key) {
    json_raw(json, key, "null");
}

void json_string(Json *json, const char *key, const char *value) {
    if (!value) {
        json_null(json, key);
        return;
    }
    begin_value(json, key);
    escape_print(json->stream, ESCAPE_JSON, value);
    end_value(json);
}

void json_number(Json *json, const char *key, double value) {
    json_raw(json, key, isfinite(value) ? NUMBER(value) : "null");
}

void json_integer(Json *json, const char *key, int64_t value) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRId64, value);
    json_raw(json, key, text);
}

void json_bool(Json *json, const char *key, bool value) {
    json_raw(json, key, value ? "true" : "false");
}

void json_hash(Json *json, const char *key, uint64_t hash) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "\"%016" PRIx64 "\"", hash);
    json_raw(json, key, text);
}
