#include "tool/support/utf8.h"

#include "engine/common/memory.h"

#include <string.h>

uint32_t utf8_next(const char **cursor) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*cursor)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return UTF8_REPLACEMENT;
    }
    const int following = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x3fU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return UTF8_REPLACEMENT;
        }
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    const bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < least[following] || character > 0x10ffff || surrogate) {
        return UTF8_REPLACEMENT;
    }
    *cursor += following;
    return character;
}

size_t utf8_valid_length(const char *text, size_t length) {
    for (const char *at = text; at < text + length;) {
        const char *start = at;
        if (utf8_next(&at) == UTF8_REPLACEMENT && at == start + 1) {
            return (size_t)(start - text);
        }
    }
    return length;
}

void utf8_mend_cut(char *text) {
    const size_t length = strlen(text);
    size_t start = length;
    while (start > 0 && length - start < 3 && (text[start - 1] & 0xc0) == 0x80) {
        start--;
    }
    if (start > 0 && (text[start - 1] & 0xc0) == 0xc0) {
        text[start - 1 + utf8_valid_length(text + start - 1, length - start + 1)] = '\0';
    }
}

void utf8_add(Text *text, uint32_t character) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    uint8_t bytes[4];
    for (int i = following; i > 0; i--, character >>= 6) {
        bytes[i] = (uint8_t)(0x80 | (character & 0x3f));
    }
    bytes[0] = (uint8_t)(leads[following] | character);
    text_add_bytes(text, bytes, (size_t)following + 1);
}

// The main blocks only. wcwidth() knows more, but needs a UTF-8 locale to be installed and set.
static size_t character_width(uint32_t character) {
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {
        {0x0300, 0x036f, 0},   {0x1100, 0x115f, 2},   {0x1ab0, 0x1aff, 0}, {0x1dc0, 0x1dff, 0},
        {0x200b, 0x200f, 0},   {0x20d0, 0x20ff, 0},   {0x2e80, 0x3098, 2}, {0x3099, 0x309a, 0},
        {0x309b, 0xa4cf, 2},   {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2}, {0xfe00, 0xfe0f, 0},
        {0xfe30, 0xfe6f, 2},   {0xff00, 0xff60, 2},   {0xffe0, 0xffe6, 2}, {0x1f300, 0x1f6ff, 2},
        {0x1f900, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i].first; i++) {
        if (character <= ranges[i].last) {
            return ranges[i].width;
        }
    }
    return 1;
}

size_t utf8_width(const char *text) {
    size_t width = 0;
    while (*text) {
        width += character_width(utf8_next(&text));
    }
    return width;
}
