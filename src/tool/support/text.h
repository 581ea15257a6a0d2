// A growable string. Running out of memory is remembered, so a caller checks once, at the end.
#pragma once

#include "tool/support/error.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

// A zeroed text is empty.
typedef struct Text {
    char *at; // NULL until something is added, then followed by a zero byte
    size_t length, capacity;
    bool failed; // something could not be added, and nothing has been since
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *bytes, size_t count);
void text_add_char(Text *text, char character);
void text_add_number(Text *text, double value); // as number_format()
__attribute__((format(printf, 2, 3))) void text_printf(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(Text *text, const char *format,
                                                        va_list arguments);

// A stream that fills an empty text, which holds what was written once the stream is closed. It is
// NULL for want of memory, which closing it reports.
FILE *text_open_stream(Text *text);
bool text_close_stream(Text *text, FILE *stream, Error *error);

// Room for `count` more bytes and the zero after them.
bool text_reserve(Text *text, size_t count);
// Shortens it to at most `length` bytes, and keeps its memory.
void text_cut(Text *text, size_t length);
// Never NULL.
const char *text_string(const Text *text);
// False, with "out of memory", if it has failed.
bool text_check(const Text *text, Error *error);
void text_free(Text *text);
