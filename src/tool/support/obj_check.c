#include "tool/support/obj_check.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

static char *skip_blanks(char *at) {
    return at + strspn(at, " \t");
}

static bool ends_word(char character) {
    return character == ' ' || character == '\t' || character == '\0';
}

// The length of the decimal number that fills the word, or else 0.
static size_t number_length(const char *word) {
    const char *at = word + (*word == '-' || *word == '+');
    size_t count = strspn(at, digits);
    at += count;
    if (*at == '.') {
        const size_t decimals = strspn(at + 1, digits);
        count += decimals;
        at += 1 + decimals;
    }
    if (*at == 'e' || *at == 'E') {
        at += 1 + (at[1] == '-' || at[1] == '+');
        count = strspn(at, digits) > 0 ? count : 0;
        at += strspn(at, digits);
    }
    return count > 0 && ends_word(*at) ? (size_t)(at - word) : 0;
}

// What follows the third number is a weight or a colour.
static const char *check_vertex(char *at, Text *plain) {
    for (int i = 0; i < 3; i++) {
        at = skip_blanks(at);
        const size_t length = number_length(at);
        if (length == 0) {
            return "a vertex needs three numbers";
        }
        text_add(plain, *at == '.' ? " 0" : " "); // or Assimp sees no number
        text_add_bytes(plain, at, length);
        at += length;
    }
    return NULL;
}

// What follows a slash is a normal or a place in a texture.
static const char *check_face(char *at, long vertex_count, Text *plain) {
    int corners = 0;
    for (at = skip_blanks(at); *at; at = skip_blanks(at), corners++) {
        const char *word = at;
        const long index = strtol(at, &at, 10);
        if (index == 0 || !(ends_word(*at) || *at == '/')) {
            return "a face lists its vertices by number, from 1";
        }
        if (index > vertex_count || index < -vertex_count) {
            return "a face uses a vertex that the lines before it do not have";
        }
        text_add_char(plain, ' ');
        text_add_bytes(plain, word, (size_t)(at - word));
        at += strcspn(at, " \t");
    }
    return corners < 3 ? "a face needs three vertices" : NULL;
}

// The end of a line, which a backslash carries on to the next. Counts the breaks up to the next.
static char *line_end(char *at, size_t *breaks) {
    for (bool comment = false;; at++) {
        const size_t length = strcspn(at, "\r\n#\\");
        if (comment) {
            memset(at, ' ', length);
        }
        at += length;
        if (*at == '\\' && !comment && (at[1] == '\r' || at[1] == '\n')) {
            memset(at, ' ', at[1] == '\r' && at[2] == '\n' ? 3 : 2);
            ++*breaks;
        } else if (*at == '#' || (*at == '\\' && comment)) {
            comment = true;
            *at = ' ';
        } else if (*at != '\\') {
            ++*breaks;
            if (at[0] == '\r' && at[1] == '\n') {
                *at++ = ' ';
            }
            return at;
        }
    }
}

bool obj_check(const char *path, Text *text, Error *error) {
    Text plain = {0};
    long vertex_count = 0;
    size_t face_count = 0, breaks = 0, number = 0;
    const char *fault = NULL;
    for (char *line = text->at, *end; !fault && line < text->at + text->length; line = end + 1) {
        number = breaks + 1;
        end = line_end(line, &breaks);
        *end = '\0';
        char *word = skip_blanks(line);
        if ((*word == 'v' || *word == 'f') && ends_word(word[1])) {
            text_add_char(&plain, *word);
            fault = *word == 'v' ? check_vertex(word + 1, &plain)
                                 : check_face(word + 1, vertex_count, &plain);
            text_add_char(&plain, '\n');
            vertex_count += *word == 'v';
            face_count += *word == 'f';
        }
    }
    text_free(text);
    *text = plain;
    if (fault) {
        return error_set(error, ERROR_INPUT, "%s:%zu: %s", path, number, fault);
    }
    return face_count > 0 ? text_check(text, error)
                          : error_set(error, ERROR_INPUT, "%s: has no triangles", path);
}
