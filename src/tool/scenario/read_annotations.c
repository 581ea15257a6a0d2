// `user` and `color`, which are kept as text.
#include "tool/scenario/field.h"
#include "tool/support/escape.h"

#include <string.h>
#include <strings.h>

// cJSON's own printing would round numbers.
static void add_json(Text *text, const cJSON *node) {
    if (cJSON_IsString(node)) {
        escape_add(text, ESCAPE_JSON, node->valuestring);
    } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
        text_add_number(text, node->valuedouble);
    } else if (cJSON_IsArray(node) || cJSON_IsObject(node)) {
        const bool keyed = cJSON_IsObject(node);
        text_add(text, keyed ? "{" : "[");
        JSON_EACH(item, node) {
            if (keyed) {
                escape_add(text, ESCAPE_JSON, item->string);
                text_add(text, ": ");
            }
            add_json(text, item);
            text_add(text, item->next ? ", " : "");
        }
        text_add(text, keyed ? "}" : "]");
    } else {
        text_add(text, cJSON_IsTrue(node) ? "true" : cJSON_IsFalse(node) ? "false" : "null");
    }
}

bool read_json(Reader *reader, const cJSON *node, const char **text) {
    Text json = {0};
    add_json(&json, node);
    bool ok = allocated(reader, !json.failed) && spend(reader, node, 4 * json.length);
    if (ok) {
        *text = arena_text(&reader->scenario->storage->arena, json.at);
        ok = allocated(reader, *text);
    }
    text_free(&json);
    return ok;
}

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static bool is_color(const char *text) {
    if (*text == '#') {
        const size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
        return text[1 + digits] == '\0' &&
               (digits == 3 || digits == 4 || digits == 6 || digits == 8);
    }
    const size_t letters = strspn(text, LETTERS);
    if (text[letters] != '(') {
        return letters > 0 && text[letters] == '\0';
    }
    const char *numbers = text + letters + 1;
    const bool known = (strncasecmp(text, "rgb", 3) == 0 || strncasecmp(text, "hsl", 3) == 0) &&
                       (letters == 3 || strncasecmp(text + 3, "a(", 2) == 0);
    return known && strcmp(numbers + strspn(numbers, "0123456789.,%/ +-e"), ")") == 0;
}

bool check_color(Reader *reader, const cJSON *node, const char *text) {
    return is_color(text) ||
           mistake(reader, node,
                   "expected a colour such as \"teal\", \"#e07a1f\" or \"rgb(224, 122, 31)\", "
                   "found \"%.60s\"",
                   text);
}
