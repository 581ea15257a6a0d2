#include "tool/scenario/document.h"

#include "tool/scenario/json_tree.h"
#include "tool/scenario/tidy.h"
#include "tool/scenario/words.h"
#include "tool/support/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int number_values(cJSON *node, int next) {
    for (; node; node = node->next) {
        node->valueint = next;
        next = number_values(node->child, next + 1);
    }
    return next;
}

static bool parse_tidy(Document *document, const char *text, size_t size, Error *error) {
    const char *end = text;
    bool ran_out = false;
    document->root = json_tree_parse(&document->arena, text, size, &end, &ran_out);
    if (document->root) {
        number_values(document->root, 0);
        return true;
    }
    if (ran_out) {
        return error_no_memory(error);
    }
    uint32_t line = 1;
    for (const char *at = text; at < end; at++) {
        line += *at == '\n';
    }
    const size_t length = strcspn(end, "\n");
    return error_set(error, ERROR_INPUT, "%s:%u: not valid JSON, near: %.*s", document->path, line,
                     length < 30 ? (int)length : 30, end);
}

bool document_parse_text(const char *path, Text *text, Document *document, Error *error) {
    *document = (Document){0};
    document->path = arena_text(&document->arena, path);
    const bool parsed = (document->path || error_no_memory(error)) &&
                        tidy_syntax(path, text->at, text->length, &document->lines, error) &&
                        parse_tidy(document, text->at, text->length, error);
    text_free(text);
    if (!parsed) {
        document_free(document);
    }
    return parsed;
}

bool document_read(const char *path, Document *document, Error *error) {
    Text text = {0};
    return input_read_text(path, DOCUMENT_MAX_BYTES, &text, error) &&
           document_parse_text(input_name(path), &text, document, error);
}

bool document_parse(const char *path, const char *bytes, size_t size, Document *document,
                    Error *error) {
    Text text = {0};
    text_add_bytes(&text, bytes, size);
    if (!text_check(&text, error) || !input_decode(path, &text, error)) {
        text_free(&text);
        return false;
    }
    return document_parse_text(path, &text, document, error);
}

void document_free(Document *document) {
    ARRAY_FREE(&default_allocator, document->lines);
    arena_free(&document->arena);
    *document = (Document){0};
}

uint32_t document_line(const Document *document, const cJSON *node) {
    const uint32_t number = (uint32_t)node->valueint;
    return number < document->lines.count ? document->lines.at[number] : 0;
}

const char *document_place(const Document *document, const cJSON *node, char place[PLACE_SIZE]) {
    const uint32_t line = document_line(document, node);
    snprintf(place, PLACE_SIZE, line > 0 ? "%.300s:%u" : "%.300s", document->path, line);
    // The node lies within the last child that starts no later than it does.
    for (const cJSON *at = document->root; at != node && at->child;) {
        const char *separator = at == document->root ? ": " : at->child->string ? "." : "";
        uint32_t index = 0;
        for (at = at->child; at->next && at->next->valueint <= node->valueint; at = at->next) {
            index++;
        }
        const size_t used = strlen(place);
        if (at->string) {
            snprintf(place + used, PLACE_SIZE - used, "%s%.60s", separator, at->string);
        } else {
            snprintf(place + used, PLACE_SIZE - used, "%s[%u]", separator, index);
        }
    }
    return place;
}

const cJSON *json_member(const cJSON *object, const char *key) {
    JSON_EACH(member, object) {
        if (member->string && words_match(member->string, key)) {
            return cJSON_IsNull(member) ? NULL : member;
        }
    }
    return NULL;
}
