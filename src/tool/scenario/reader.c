#include "tool/scenario/reader.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_MISTAKES = 1000,
    MOST_WARNINGS = 50,
};

// The value of a --set is no part of the document, and is numbered from -1 down.
static const char *place_of(const Reader *reader, const cJSON *node, char place[PLACE_SIZE]) {
    if (node->valueint >= 0) {
        return document_place(reader->document, node, place);
    }
    snprintf(place, PLACE_SIZE, "%.200s: %.200s", reader->document->path,
             reader->changes.at[-1 - node->valueint].text);
    return place;
}

__attribute__((format(printf, 4, 0))) static void
note(Reader *reader, TextList *list, const cJSON *node, const char *format, va_list arguments) {
    char place[PLACE_SIZE];
    char cause[PLACE_SIZE];
    char text[2 * PLACE_SIZE + 2];
    vsnprintf(cause, sizeof cause, format, arguments);
    snprintf(text, sizeof text, "%s: %s", place_of(reader, node, place), cause);
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->at[i], text) == 0) {
            return;
        }
    }
    const char *kept = arena_text(&reader->scenario->storage->arena, text);
    allocated(reader, kept && ARRAY_PUSH(&default_allocator, *list, kept));
}

bool mistake(Reader *reader, const cJSON *node, const char *format, ...) {
    if (reader->stopped) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    note(reader, &reader->mistakes, node, format, arguments);
    va_end(arguments);
    reader->stopped |= ++reader->mistake_count == MOST_MISTAKES;
    return false;
}

void caution(Reader *reader, const cJSON *node, const char *format, ...) {
    if (reader->warning_count < MOST_WARNINGS) {
        reader->warning_count++;
        va_list arguments;
        va_start(arguments, format);
        note(reader, &reader->scenario->warnings, node, format, arguments);
        va_end(arguments);
    }
}

bool unexpected(Reader *reader, const cJSON *node, const char *expected) {
    if (cJSON_IsString(node)) {
        return mistake(reader, node, "expected %s, found \"%.60s\"", expected, node->valuestring);
    }
    if (cJSON_IsNumber(node)) {
        return mistake(reader, node, "expected %s, found %.15g", expected, node->valuedouble);
    }
    if (cJSON_IsArray(node)) {
        return mistake(reader, node, "expected %s, found a list of %d", expected,
                       cJSON_GetArraySize(node));
    }
    return mistake(reader, node, "expected %s, found %s", expected,
                   cJSON_IsObject(node) ? "an object"
                   : cJSON_IsNull(node) ? "null"
                   : cJSON_IsTrue(node) ? "true"
                                        : "false");
}

bool wrong_dimension(Reader *reader, const cJSON *node, const char *what, const char *expected) {
    char found[PLACE_SIZE];
    if (expected) {
        snprintf(found, sizeof found, "expected %s, found %s, which", expected, what);
    }
    return mistake(reader, node, "%s is for \"dimensions\": %u, and this scenario has %u",
                   expected ? found : what, other_dimensions(reader), reader_dimensions(reader));
}

bool allocated(Reader *reader, bool succeeded) {
    if (!succeeded) {
        reader->stopped = reader->out_of_memory = true;
    }
    return succeeded;
}

bool within_limit(Reader *reader, const cJSON *node, double count, double limit, const char *what) {
    if (count > limit) {
        mistake(reader, node, "this makes %.0f %s, past the limit of %.0f", count, what, limit);
        reader->stopped = true;
    }
    return !reader->stopped;
}

bool spend(Reader *reader, const cJSON *node, uint64_t work) {
    reader->work += work;
    if (reader->work > SCENARIO_MAX_WORK) {
        mistake(reader, node, "past the limit on the work of expanding and checking one file");
        reader->stopped = true;
    }
    return !reader->stopped;
}

const cJSON *node_of(const cJSON *object, const char *key) {
    const cJSON *member = json_member(object, key);
    return member ? member : object;
}

bool check_magnitudes(Reader *reader, const cJSON *node, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(numbers[i]) <= SCENARIO_MAX_MAGNITUDE)) {
            return mistake(reader, node, "a value comes to %g, past the limit of %g", numbers[i],
                           SCENARIO_MAX_MAGNITUDE);
        }
    }
    return true;
}
