// `user` and `color`, which are kept as text.
#include "tool/scenario/field.h"

#include <string.h>
#include <strings.h>

bool read_json(Reader *reader, const cJSON *node, const char **text) {
    Text json = {0};
    json_add_text(&json, node);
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
