#include "tool/support/lines.h"

#include "tool/support/input.h"
#include "tool/support/output.h"

#include <inttypes.h>
#include <string.h>

enum {
    CHUNK = 1 << 16,
    LONGEST_LINE = 1 << 20,
};

static const char utf8_mark[] = "\xef\xbb\xbf";
static const char little_mark[] = "\xff\xfe";
static const char big_mark[] = "\xfe\xff";

static void drop_front(Text *text, size_t count) {
    if (count > 0) {
        memmove(text->at, text->at + count, text->length - count);
        text_cut(text, text->length - count);
    }
}

// Without a mark, UTF-16 shows by the zero byte in its first, ASCII, character.
static void find_encoding(Lines *lines) {
    const char *const marks[] = {utf8_mark, little_mark, big_mark};
    const char *start = lines->raw.at;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (strncmp(start, marks[i], strlen(marks[i])) == 0) {
            lines->mark = marks[i];
            drop_front(&lines->raw, strlen(marks[i]));
            return;
        }
    }
    const bool wide = lines->raw.length >= 2 && !start[0] != !start[1];
    lines->mark = !wide ? utf8_mark : start[0] ? little_mark : big_mark;
}

// How much of what was read ends with an ASCII character, and so splits none.
static size_t whole_characters(const Lines *lines) {
    const uint8_t *bytes = (const uint8_t *)lines->raw.at;
    const size_t unit = lines->mark == utf8_mark ? 1 : 2;
    const size_t low = lines->mark == big_mark;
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
    if (!lines->mark) {
        find_encoding(lines);
    }
    const size_t whole = lines->ended ? raw->length : whole_characters(lines);
    Text part = {0};
    text_add(&part, lines->mark);
    text_add_bytes(&part, raw->at, whole);
    drop_front(raw, whole);
    drop_front(&lines->text, lines->next);
    lines->next = 0;
    const bool ok = text_check(&part, error) && input_decode(lines->name, &part, error);
    text_add_bytes(&lines->text, text_string(&part), part.length);
    text_free(&part);
    return ok && text_check(&lines->text, error);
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
    return lines->mark == utf8_mark;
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
