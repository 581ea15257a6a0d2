#include "tool/support/input.h"

#include "tool/support/encoding.h"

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

bool input_decode(const char *path, Text *text, Error *error) {
    Text bytes = *text;
    size_t mark = 0;
    const Encoding encoding = encoding_of(text_string(&bytes), bytes.length, &mark);
    *text = (Text){0};
    const bool ok = encoding_decode(encoding, text_string(&bytes) + mark, bytes.length - mark,
                                    input_name(path), text, error);
    text_free(&bytes);
    return ok;
}
