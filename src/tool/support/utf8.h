// UTF-8, which all text is held in.
#pragma once

#include "tool/support/text.h"

#include <stdint.h>

enum {
    UTF8_REPLACEMENT = 0xfffd,
};

// Reads the character at *cursor, in a string that ends with a zero byte, and moves past it. A byte
// that starts no valid character reads as UTF8_REPLACEMENT.
uint32_t utf8_next(const char **cursor);
// How many of the first `length` bytes are valid. A zero byte must follow them.
size_t utf8_valid_length(const char *text, size_t length);
// Ends a string that was cut at some byte before the character that this split, if any.
void utf8_mend_cut(char *text);
void utf8_add(Text *text, uint32_t character);
// The columns that it takes on a terminal: two for East Asian characters, none for accents.
size_t utf8_width(const char *text);
