#include "tool/scenario/tidy.h"

#include "tool/scenario/document.h"

#include <string.h>
#include <strings.h>

typedef struct Scanner {
    const char *path;
    char *at;
    uint32_t line;
    char *last_comma; // if nothing but space has followed it
    bool after_value, had_key;
    uint32_t depth;
    struct {
        char bracket;
        uint32_t line;
    } open[DOCUMENT_MAX_DEPTH];
    IndexArray *lines;
    Error *error;
} Scanner;

#define REFUSE(scanner, format, ...)                                                               \
    error_set((scanner)->error, ERROR_INPUT, "%s:%u: " format, (scanner)->path, (scanner)->line,   \
              __VA_ARGS__)

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// A lone carriage return becomes a line feed, so that lines can be counted later too.
static void blank(Scanner *s, size_t count) {
    for (; count > 0; count--, s->at++) {
        const bool ends_line = s->at[0] == '\n' || (s->at[0] == '\r' && s->at[1] != '\n');
        s->line += ends_line;
        *s->at = ends_line ? '\n' : ' ';
    }
}

static bool skip_comment(Scanner *s) {
    if (s->at[1] == '/') {
        blank(s, strcspn(s->at, "\r\n"));
        return true;
    }
    if (s->at[1] != '*') {
        return REFUSE(s, "%s", "unexpected /; arithmetic goes in quotes, as in \"1/3\"");
    }
    const char *end = strstr(s->at + 2, "*/");
    if (!end) {
        return REFUSE(s, "%s", "this comment is never closed");
    }
    blank(s, (size_t)(end + 2 - s->at));
    return true;
}

static bool begin_value(Scanner *s) {
    if (s->after_value) {
        return REFUSE(s, "%s",
                      s->depth == 0 ? "there is more text after the end of the document"
                      : s->open[s->depth - 1].bracket == '{' && !s->had_key
                          ? "expected a colon after the key"
                          : "expected a comma before this");
    }
    if (s->lines->count >= DOCUMENT_MAX_VALUES) {
        return REFUSE(s, "past the limit of %d values in a file", DOCUMENT_MAX_VALUES);
    }
    s->after_value = true;
    s->last_comma = NULL;
    return ARRAY_PUSH(&default_allocator, *s->lines, s->line) || error_no_memory(s->error);
}

static bool scan_string(Scanner *s) {
    for (s->at++; *s->at != '"'; s->at++) {
        if (*s->at == '\0' || *s->at == '\n' || *s->at == '\r') {
            return REFUSE(s, "%s", "a string is not closed before the end of the line");
        }
        if (*s->at != '\\') {
            continue;
        }
        s->at++;
        if (starts_with(s->at, "u0000")) {
            return REFUSE(s, "%s", "a string may not hold \\u0000");
        }
        if (*s->at == '\0' || !strchr("\"\\/bfnrtu", *s->at) ||
            (*s->at == 'u' && strspn(s->at + 1, "0123456789abcdefABCDEF") < 4)) {
            return REFUSE(s, "%s", "unknown escape in a string; write a backslash as \\\\");
        }
    }
    s->at++;
    return true;
}

static bool is_number_part(char c) {
    return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
}

// A number, or one of JSON's three words in any letter case.
static bool scan_word(Scanner *s) {
    static const char *const words[] = {"true", "false", "null"};
    static const char ends[] = " \t\r\n,:[]{}\"/\xc2";
    size_t length = 0;
    while (is_number_part(s->at[length])) {
        length++;
    }
    if (length > 0 && (*s->at == '-' || (*s->at >= '0' && *s->at <= '9')) &&
        strchr(ends, s->at[length])) {
        s->at += length;
        return true;
    }
    length = 1 + strcspn(s->at + 1, ends);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (length == strlen(words[i]) && strncasecmp(s->at, words[i], length) == 0) {
            memcpy(s->at, words[i], length);
            s->at += length;
            return true;
        }
    }
    const bool non_finite = strncasecmp(s->at + (*s->at == '-'), "inf", 3) == 0 ||
                            (length == 3 && strncasecmp(s->at, "nan", 3) == 0);
    return REFUSE(s, "unexpected %.*s; %s", length < 40 ? (int)length : 40, s->at,
                  non_finite      ? "a number must be finite"
                  : *s->at == '<' ? "expected JSON, not XML"
                  : is_number_part(*s->at) && *s->at != 'e'
                      ? "a number is written as in -0.5 or 1e3"
                      : "keys and text go in plain double quotes");
}

static bool open_bracket(Scanner *s) {
    if (s->depth == DOCUMENT_MAX_DEPTH) {
        return REFUSE(s, "nested past the limit of %d levels", DOCUMENT_MAX_DEPTH);
    }
    s->open[s->depth].bracket = *s->at++;
    s->open[s->depth++].line = s->line;
    s->after_value = s->had_key = false;
    return true;
}

static bool close_bracket(Scanner *s) {
    if (s->depth == 0) {
        return REFUSE(s, "this %c closes nothing", *s->at);
    }
    s->depth--;
    if (s->open[s->depth].bracket != (*s->at == ']' ? '[' : '{')) {
        return REFUSE(s, "this %c does not match the %c of line %u", *s->at,
                      s->open[s->depth].bracket, s->open[s->depth].line);
    }
    if (s->last_comma) {
        *s->last_comma = ' ';
    }
    s->last_comma = NULL;
    s->after_value = s->had_key = true;
    s->at++;
    return true;
}

static bool scan_separator(Scanner *s) {
    if (!s->after_value || s->depth == 0) {
        return REFUSE(s, "unexpected %s", *s->at == ',' ? "comma" : "colon");
    }
    s->had_key = *s->at == ':';
    s->last_comma = s->had_key ? NULL : s->at;
    s->lines->count -= s->had_key; // what came before was a key, not a value
    s->after_value = false;
    s->at++;
    return true;
}

static bool scan_token(Scanner *s) {
    static const char no_break_space[] = "\xc2\xa0";
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    switch (*s->at) {
    case ' ':
    case '\t':
    case '\r':
    case '\n':
    case '\x1a': // the end of a DOS file
        blank(s, 1);
        return true;
    case '/':
        return skip_comment(s);
    case '"':
        return begin_value(s) && scan_string(s);
    case '[':
    case '{':
        return begin_value(s) && open_bracket(s);
    case ']':
    case '}':
        return close_bracket(s);
    case ',':
    case ':':
        return scan_separator(s);
    default:
        if ((*s->at & 0x80) &&
            (starts_with(s->at, no_break_space) || starts_with(s->at, byte_order_mark))) {
            blank(s, *s->at == *no_break_space ? 2 : 3);
            return true;
        }
        return scan_word(s) && begin_value(s);
    }
}

bool tidy_syntax(const char *path, char *text, size_t size, IndexArray *lines, Error *error) {
    Scanner s = {.path = path, .line = 1, .lines = lines, .error = error};
    for (s.at = text; s.at < text + size;) {
        if (!scan_token(&s)) {
            return false;
        }
    }
    if (s.depth > 0) {
        return REFUSE(&s, "the text ends before the %c of line %u is closed",
                      s.open[s.depth - 1].bracket, s.open[s.depth - 1].line);
    }
    return lines->count > 0 || error_set(error, ERROR_INPUT, "%s: the file is empty", path);
}
