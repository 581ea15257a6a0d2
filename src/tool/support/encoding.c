#include "tool/support/encoding.h"

#include "tool/support/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static const char *const iconv_names[] = {[ENCODING_UTF8] = "WINDOWS-1252",
                                          [ENCODING_UTF16LE] = "UTF-16LE",
                                          [ENCODING_UTF16BE] = "UTF-16BE"};

// Without a mark, UTF-16 shows by the zero byte in its first character, which is ASCII.
Encoding encoding_of(const char *bytes, size_t count, size_t *mark) {
    const bool little = count >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0;
    const bool big = count >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0;
    *mark = little || big ? 2 : count >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (little || (count >= 2 && bytes[0] && !bytes[1])) {
        return ENCODING_UTF16LE;
    }
    return big || (count >= 2 && !bytes[0] && bytes[1]) ? ENCODING_UTF16BE : ENCODING_UTF8;
}

// Returns how many bytes it took, which is at least 1. A byte that Windows-1252 leaves out stands
// for the character of its number, as it does to Windows.
static size_t convert(iconv_t converter, bool wide, const char *bytes, size_t count, Text *text) {
    char converted[4096];
    char *from = (char *)bytes, *to = converted;
    size_t left = wide ? count : 1, room = sizeof converted;
    iconv(converter, &from, &left, &to, &room);
    if (from == bytes) {
        utf8_add(text, wide ? UTF8_REPLACEMENT : (uint8_t)*bytes);
        return wide && count > 1 ? 2 : 1;
    }
    text_add_bytes(text, converted, sizeof converted - room);
    return (size_t)(from - bytes);
}

bool encoding_decode(Encoding encoding, const char *bytes, size_t count, const char *name,
                     Text *text, Error *error) {
    const bool wide = encoding != ENCODING_UTF8;
    const size_t start = text->length;
    size_t done = wide ? 0 : utf8_valid_length(bytes, count);
    text_add_bytes(text, bytes, done);
    if (done < count) {
        iconv_t converter = iconv_open("UTF-8", iconv_names[encoding]);
        if ((intptr_t)converter == -1) {
            return error_set(error, ERROR_RUN, "%s: cannot convert it from %s: %s", name,
                             iconv_names[encoding], strerror(errno));
        }
        while (done < count) {
            done += convert(converter, wide, bytes + done, count - done, text);
            const size_t valid = wide ? 0 : utf8_valid_length(bytes + done, count - done);
            text_add_bytes(text, bytes + done, valid);
            done += valid;
        }
        iconv_close(converter);
    }
    text_reserve(text, 0);
    if (!text_check(text, error)) {
        return false;
    }
    const size_t length = strlen(text->at + start);
    return start + length == text->length ||
           error_set(error, ERROR_INPUT, "%s: not a text file: it has a zero byte at offset %zu",
                     name, length);
}
