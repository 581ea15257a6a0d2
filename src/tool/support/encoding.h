// Bytes as editors save them, to UTF-8. All text that is read comes through here.
#pragma once

#include "tool/support/text.h"

typedef enum Encoding {
    ENCODING_UNKNOWN,
    ENCODING_UTF8, // with Windows-1252 wherever it is not valid: a file may have been edited in
                   // both
    ENCODING_UTF16LE,
    ENCODING_UTF16BE,
} Encoding;

// From the start of a file. Sets `*mark` to the length of its byte-order mark.
Encoding encoding_of(const char *bytes, size_t count, size_t *mark);

// Adds them to `text`, as valid UTF-8. Line ends stay. A zero character is an error, in which
// `name` stands. A zero byte must come somewhere after the bytes.
bool encoding_decode(Encoding encoding, const char *bytes, size_t count, const char *name,
                     Text *text, Error *error);
