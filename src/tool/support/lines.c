#include "tool/support/lines.h"

#include "tool/support/input.h"
#include "tool/support/output.h"

#include <inttypes.h>
#include <string.h>

enum {
    CHUNK = 1 << 16,
    LONGEST_LINE = 1 << 20,
};

static void drop_front(Text *text, size_t count) {
    if (count > 0) {
        memmove(text->at, text->at + count, text->length - count);
        text_cut(text, text->length - count);
    }
}

// How much of what was read ends with an ASCII character, and so splits none.
static size_t whole_characters(const Lines *lines) {
    const uint8_t *bytes = (const uint8_t *)lines->raw.at;
    const size_t unit = lines->encoding == ENCODING_UTF8 ? 1 : 2;
    const size_t low = lines->encoding == ENCODING_UTF16BE;
    size_t end = lines->raw.length / unit * unit;
    while (end > 0 && (bytes[end - unit + low] >= 0x80 || (unit == 2 && bytes[end - 1 - low]))) {
        end -= unit;
    }
    return end;
}

static bool read_more(Lines *lines, Error *error) {
    Text *raw = &lines->raw;
    if (raw->length + lines->text.length - lines->next > LONGEST_LINE) {
        return error_set(error, ERROR_INPUT,
                         "%s:%" PRIu64
                         ": the line is longer than %d bytes, or a quote is not closed",
                         lines->name, lines->number + 1, LONGEST_LINE);
    }
    if (!text_reserve(raw, CHUNK)) {
        return error_no_memory(error);
    }
    const uint64_t left = lines->limit > 0 ? lines->limit - lines->taken : CHUNK;
    const size_t count =
        fread(raw->at + raw->length, 1, left < CHUNK ? left : CHUNK, lines->stream);
    lines->taken += count;
    raw->length += count;
    raw->at[raw->length] = '\0';
    if (ferror(lines->stream)) {
        return input_failed(lines->name, error);
    }
    lines->ended = count < CHUNK;
    if (lines->encoding == ENCODING_UNKNOWN) {
        size_t mark = 0;
        lines->encoding = encoding_of(raw->at, raw->length, &mark);
        drop_front(raw, mark);
    }
    const size_t whole = lines->ended ? raw->length : whole_characters(lines);
    drop_front(&lines->text, lines->next);
    lines->next = 0;
    const bool ok = encoding_decode(lines->encoding, raw->at, whole, input_name(lines->name),
                                    &lines->text, error);
    drop_front(raw, whole);
    return ok;
}

// At the line's end, or at the zero byte after the text.
static char *find_end(char *at, bool quoting) {
    for (;;) {
        at += strcspn(at, quoting ? "\r\n\"" : "\r\n");
        if (*at != '"') {
            return at;
        }
        at += 1 + strcspn(at + 1, "\"");
        at += *at == '"';
    }
}

bool lines_next(Lines *lines, bool quoting, char **line, Error *error) {
    *line = NULL;
    for (;;) {
        if (lines->next < lines->text.length) {
            lines->next += lines->after_return && lines->text.at[lines->next] == '\n';
            lines->after_return = false;
            char *start = lines->text.at + lines->next;
            char *end = find_end(start, quoting);
            if (*end || (lines->ended && end > start)) {
                lines->next += (size_t)(end - start) + (*end != '\0');
                lines->after_return = *end == '\r';
                lines->unfinished = *end == '\0';
                lines->number++;
                *end = '\0';
                *line = start;
                return true;
            }
        }
        if (lines->ended) {
            return true;
        }
        if (!read_more(lines, error)) {
            return false;
        }
    }
}

bool lines_next_filled(Lines *lines, char **line, Error *error) {
    bool ok = true;
    do {
        ok = lines_next(lines, false, line, error);
    } while (ok && *line && !(*line)[strspn(*line, " \t,;")]);
    return ok;
}

bool lines_are_utf8(const Lines *lines) {
    return lines->encoding == ENCODING_UTF8;
}

static bool spool(Lines *lines, Error *error) {
    char bytes[BUFSIZ];
    FILE *file = lines->spool = tmpfile();
    for (size_t count = sizeof bytes; file && !ferror(file) && count == sizeof bytes;) {
        count = fread(bytes, 1, sizeof bytes, lines->stream);
        fwrite(bytes, 1, count, file);
    }
    if (ferror(lines->stream)) {
        return input_failed(lines->name, error);
    }
    if (!file || ferror(file) || fseeko(file, 0, SEEK_SET) != 0) {
        return output_failed("a temporary file", error);
    }
    lines->stream = file;
    return true;
}

bool lines_fork(Lines *lines, Lines *fork, off_t *place, Error *error) {
    const bool ok = ftello(lines->stream) >= 0 || spool(lines, error);
    *place = ftello(lines->stream);
    *fork = *lines;
    fork->spool = NULL;
    fork->raw = fork->text = (Text){0};
    text_add_bytes(&fork->raw, text_string(&lines->raw), lines->raw.length);
    text_add_bytes(&fork->text, text_string(&lines->text), lines->text.length);
    return ok && text_check(&fork->raw, error) && text_check(&fork->text, error);
}

bool lines_return(Lines *lines, off_t place, Error *error) {
    return fseeko(lines->stream, place, SEEK_SET) == 0 || input_failed(lines->name, error);
}

void lines_free(Lines *lines) {
    if (lines->spool) {
        fclose(lines->spool);
    }
    text_free(&lines->raw);
    text_free(&lines->text);
}
