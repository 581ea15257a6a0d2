// Users' text, made to stay text wherever it is written. Invalid UTF-8 becomes U+FFFD.
#pragma once

#include "tool/support/text.h"

#include <stdio.h>

typedef enum Escape {
    ESCAPE_TERMINAL, // control and direction characters, line ends too, as \n, \x1b or \u202e
    ESCAPE_JSON,     // a string with its quotes, which is also safe inside an HTML script element
    ESCAPE_CSV,      // a field with its quotes; as ESCAPE_TERMINAL, and ' before what could be read
                     // as a formula
    ESCAPE_MARKDOWN, // inline text, safe in a table's cell
    ESCAPE_XML,      // content or a quoted attribute's value, in XML, SVG or HTML
    ESCAPE_SHELL,    // one word to paste into a POSIX shell, quoted only if need be
} Escape;

void escape_add(Text *text, Escape escape, const char *string);
void escape_print(FILE *stream, Escape escape, const char *string);
