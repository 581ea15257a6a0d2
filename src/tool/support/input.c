#include "tool/support/input.h"

#include "tool/support/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    CHUNK = 1 << 16,
};

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool input_failed(const char *path, Error *error) {
    return error_set(error, errno == ENOMEM ? ERROR_RUN : ERROR_INPUT, "cannot read %s: %s",
                     input_name(path), strerror(errno));
}

static bool too_large(const char *path, size_t limit, Error *error) {
    return error_set(error, ERROR_INPUT, "%s: larger than the limit of %zu bytes", input_name(path),
                     limit);
}

static bool read_stream(FILE *stream, const char *path, size_t limit, InputTest *likely, Text *text,
                        Error *error) {
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size - ftello(stream) > (off_t)limit) {
        return too_large(path, limit, error);
    }
    for (size_t count = CHUNK; count == CHUNK;) {
        if (!text_reserve(text, CHUNK)) {
            return error_no_memory(error);
        }
        count = fread(text->at + text->length, 1, CHUNK, stream);
        text->length += count;
        text->at[text->length] = '\0';
        if (text->length > limit) {
            return too_large(path, limit, error);
        }
        if (likely && text->length == CHUNK && !likely(text->at, text->length)) {
            break;
        }
    }
    return !ferror(stream) || input_failed(path, error);
}

bool input_read_bytes(const char *path, size_t limit, Text *text, Error *error) {
    return input_read_likely(path, limit, NULL, text, error);
}

bool input_read_likely(const char *path, size_t limit, InputTest *likely, Text *text,
                       Error *error) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream) {
        return input_failed(path, error);
    }
    const bool ok = read_stream(stream, path, limit, likely, text, error);
    if (stream != stdin) {
        fclose(stream);
    }
    if (!ok) {
        text_free(text);
    }
    return ok;
}

// Two zero bytes at an even offset are a zero character in every encoding, which decoding refuses.
static bool could_be_text(const char *bytes, size_t size) {
    for (size_t i = 0; i + 1 < size; i += 2) {
        if (!bytes[i] && !bytes[i + 1]) {
            return false;
        }
    }
    return true;
}

bool input_read_text(const char *path, size_t limit, Text *text, Error *error) {
    if (input_read_likely(path, limit, could_be_text, text, error) &&
        input_decode(path, text, error)) {
        return true;
    }
    text_free(text);
    return false;
}

// `high` is which byte of each pair is the more significant.
static void add_utf16(Text *decoded, const uint8_t *bytes, size_t count, size_t high) {
    for (size_t i = 0; i + 1 < count; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        const uint32_t next =
            i + 3 < count ? (uint32_t)bytes[i + 2 + high] << 8 | bytes[i + 3 - high] : 0;
        if ((unit & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
            i += 2;
        } else if ((unit & 0xf800) == 0xd800) {
            unit = UTF8_REPLACEMENT;
        }
        utf8_add(decoded, unit);
    }
    if (count % 2 != 0) {
        utf8_add(decoded, UTF8_REPLACEMENT);
    }
}

// Keeps whatever is valid UTF-8, since a file may have been edited in both encodings.
static void add_windows_1252(Text *decoded, const char *at, const char *end) {
    static const uint16_t from_0x80[32] = {
        0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};
    while (at < end) {
        const size_t valid = utf8_valid_length(at, (size_t)(end - at));
        text_add_bytes(decoded, at, valid);
        at += valid;
        if (at < end) {
            const uint8_t byte = (uint8_t)*at++;
            utf8_add(decoded, byte < 0xa0 ? from_0x80[byte % 32] : byte);
        }
    }
}

bool input_decode(const char *path, Text *text, Error *error) {
    const char *start = text_string(text);
    const uint8_t *bytes = (const uint8_t *)start;
    const size_t count = text->length;
    Text decoded = {0};
    if (strncmp(start, "\xff\xfe", 2) == 0 || strncmp(start, "\xfe\xff", 2) == 0) {
        add_utf16(&decoded, bytes + 2, count - 2, bytes[0] == 0xff);
    } else if (count >= 2 && count % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0)) {
        add_utf16(&decoded, bytes, count, bytes[1] == 0); // every format starts with ASCII
    } else {
        const size_t mark = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        add_windows_1252(&decoded, start + mark, start + count);
    }
    text_reserve(&decoded, 0);
    text_free(text);
    *text = decoded;
    if (!text_check(text, error)) {
        return false;
    }
    if (strlen(text->at) < text->length) {
        return error_set(error, ERROR_INPUT,
                         "%s: not a text file: it has a zero byte at offset %zu", input_name(path),
                         strlen(text->at));
    }
    return true;
}
