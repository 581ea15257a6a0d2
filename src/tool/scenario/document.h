// A JSON file as people save it: in any Unicode encoding, with comments and trailing commas.
// Every value remembers its line, so that a message can name the place.
#pragma once

#include "engine/common/memory.h"
#include "tool/scenario/arena.h"
#include "tool/support/text.h"

#include <cjson/cJSON.h>

enum {
    DOCUMENT_MAX_BYTES = 1 << 30,
    DOCUMENT_MAX_VALUES = 1 << 25,
    DOCUMENT_MAX_DEPTH = 100,
    PLACE_SIZE = 512,
};

// The values are numbered in the order of the text, and a node's `valueint` holds its number.
typedef struct Document {
    const char *path;
    cJSON *root;
    IndexArray lines; // of each value; empty if the text is not one that the user can look at
    Arena arena;
    bool self_contained; // it may not name other files
} Document;

// After a failure there is nothing to free. The first takes text that has been through
// input_decode(), and frees it.
bool document_parse_text(const char *path, Text *text, Document *document, Error *error);
bool document_read(const char *path, Document *document, Error *error);
bool document_parse(const char *path, const char *bytes, size_t size, Document *document,
                    Error *error);
void document_free(Document *document);

// 0 if it is not known.
uint32_t document_line(const Document *document, const cJSON *node);

// As in "stack.json:12: bodies[3].shapes[0].radius".
const char *document_place(const Document *document, const cJSON *node, char place[PLACE_SIZE]);

// The first member with that key in any letter case. NULL if there is none or it is null, or if
// `object` is NULL or no object.
const cJSON *json_member(const cJSON *object, const char *key);

// Appends the value as JSON, on one line.
void json_add_text(Text *text, const cJSON *node);

static inline const cJSON *json_first(const cJSON *node) {
    return node ? node->child : NULL;
}

// `node` may be NULL.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is being declared.
#define JSON_EACH(item, node) for (const cJSON *item = json_first(node); item; item = item->next)
