#include "tool/support/escape.h"

#include "tool/support/utf8.h"

#include <string.h>

enum {
    SUBSTITUTE_SIZE = 16,
};

// One of the two is set.
typedef struct Sink {
    Text *text;
    FILE *stream;
} Sink;

static void put(Sink sink, const char *bytes, size_t count) {
    if (!sink.stream) {
        text_add_bytes(sink.text, bytes, count);
    } else if (count > 0) {
        fwrite(bytes, 1, count, sink.stream);
    }
}

static bool is_one_of(uint32_t character, const char *set) {
    return character > 0 && character < 0x80 && strchr(set, (int)character);
}

// What would move a terminal's cursor or reorder its text, and what XML forbids.
static bool is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

static const char *spell_control(Escape escape, uint32_t c, char spelled[SUBSTITUTE_SIZE]) {
    if (is_one_of(c, "\n\r\t")) {
        return c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
    }
    snprintf(spelled, SUBSTITUTE_SIZE, escape == ESCAPE_JSON || c > 0xff ? "\\u%04x" : "\\x%02x",
             c);
    return spelled;
}

static const char *xml_entity(uint32_t c) {
    switch (c) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

static bool is_word_character(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// What stands for character `c`, which is followed by `next`, or NULL if it stands for itself.
static const char *substitute(Escape escape, uint32_t c, bool after_word, char next,
                              char spelled[SUBSTITUTE_SIZE]) {
    if (is_control(c) || (escape == ESCAPE_JSON && c == '<')) {
        return spell_control(escape, c, spelled);
    }
    if (c == UTF8_REPLACEMENT) {
        return "\xef\xbf\xbd";
    }
    bool backslash = false;
    switch (escape) {
    case ESCAPE_TERMINAL:
        break;
    case ESCAPE_JSON:
        backslash = c == '"' || c == '\\';
        break;
    case ESCAPE_CSV:
        return c == '"' ? "\"\"" : NULL;
    case ESCAPE_MARKDOWN:
        if (is_one_of(c, "&<>")) {
            return xml_entity(c);
        }
        // Inside a word an underscore means nothing, and names are full of them.
        backslash =
            is_one_of(c, "\\`*[]|~$#") || (c == '_' && !(after_word && is_word_character(next)));
        break;
    case ESCAPE_XML:
        return xml_entity(c);
    case ESCAPE_SHELL:
        return c == '\'' ? "'\\''" : NULL;
    }
    if (!backslash) {
        return NULL;
    }
    snprintf(spelled, SUBSTITUTE_SIZE, "\\%c", (int)c);
    return spelled;
}

static const char *quote_for(Escape escape, const char *string) {
    if (escape != ESCAPE_SHELL) {
        return escape == ESCAPE_JSON || escape == ESCAPE_CSV ? "\"" : "";
    }
    const char *at = string;
    while (is_word_character(*at) || is_one_of((uint8_t)*at, "_-+=.,/:@%")) {
        at++;
    }
    return *at || at == string ? "'" : "";
}

static void write_escaped(Sink sink, Escape escape, const char *string) {
    const char *quote = quote_for(escape, string);
    put(sink, quote, strlen(quote));
    if (escape == ESCAPE_CSV && is_one_of((uint8_t)string[strspn(string, " ")], "=+-@")) {
        put(sink, "'", 1);
    }
    const char *unwritten = string, *at = string;
    while (*at) {
        if (is_word_character(*at)) {
            at++;
            continue;
        }
        const char *start = at;
        const uint32_t character = utf8_next(&at);
        const bool after_word = start > string && is_word_character(start[-1]);
        char spelled[SUBSTITUTE_SIZE];
        const char *instead = substitute(escape, character, after_word, *at, spelled);
        if (instead) {
            put(sink, unwritten, (size_t)(start - unwritten));
            put(sink, instead, strlen(instead));
            unwritten = at;
        }
    }
    put(sink, unwritten, (size_t)(at - unwritten));
    put(sink, quote, strlen(quote));
}

void escape_add(Text *text, Escape escape, const char *string) {
    write_escaped((Sink){.text = text}, escape, string);
}

void escape_print(FILE *stream, Escape escape, const char *string) {
    write_escaped((Sink){.stream = stream}, escape, string);
}
