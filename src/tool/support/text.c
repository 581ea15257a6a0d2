#include "tool/support/text.h"

#include "tool/support/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_reserve(Text *text, size_t count) {
    if (text->failed) {
        return false;
    }
    if (count < text->capacity - text->length) {
        return true;
    }
    const size_t capacity = text->length + text->length / 2 + count + 64;
    char *grown =
        count < SIZE_MAX / 4 && text->length < SIZE_MAX / 4 ? realloc(text->at, capacity) : NULL;
    if (!grown) {
        text->failed = true;
        return false;
    }
    grown[text->length] = '\0';
    text->at = grown;
    text->capacity = capacity;
    return true;
}

void text_add_bytes(Text *text, const void *bytes, size_t count) {
    if (text_reserve(text, count) && count > 0) {
        memcpy(text->at + text->length, bytes, count);
        text->length += count;
        text->at[text->length] = '\0';
    }
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char character) {
    text_add_bytes(text, &character, 1);
}

void text_add_number(Text *text, double value) {
    if (text_reserve(text, NUMBER_SIZE)) {
        text->length += number_write(value, text->at + text->length);
    }
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int count = vsnprintf(NULL, 0, format, again);
    va_end(again);
    text->failed |= count < 0;
    if (text_reserve(text, (size_t)count)) {
        vsnprintf(text->at + text->length, (size_t)count + 1, format, arguments);
        text->length += (size_t)count;
    }
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_cut(Text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->at[length] = '\0';
    }
}

const char *text_string(const Text *text) {
    return text->at ? text->at : "";
}

bool text_check(const Text *text, Error *error) {
    return !text->failed || error_no_memory(error);
}

FILE *text_open_stream(Text *text) {
    return open_memstream(&text->at, &text->length);
}

bool text_close_stream(Text *text, FILE *stream, Error *error) {
    const bool whole = stream && !ferror(stream);
    text->failed = !stream || fclose(stream) != 0 || !whole || !text->at;
    text->capacity = text->at ? text->length + 1 : 0;
    return text_check(text, error);
}

void text_free(Text *text) {
    free(text->at);
    *text = (Text){0};
}
