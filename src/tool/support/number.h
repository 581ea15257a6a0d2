// Numbers to text and back, exactly, and whatever the locale.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NUMBER_SIZE = 32, // holds any number and its zero byte
};

// The fewest digits that read back as `value`, as in 60, 0.1, -0, 1.5e-7 and 1e21. What is not
// finite is nan, inf or -inf. Returns the length.
size_t number_write(double value, char text[NUMBER_SIZE]);
// The same, returning `text`.
const char *number_format(double value, char text[NUMBER_SIZE]);
// For people: to `digits` significant digits, though whole digits below 1e15 are all kept.
const char *number_brief(double value, int digits, char text[NUMBER_SIZE]);
// The double nearest to `value` as rounded to `digits` significant decimal digits.
double number_round(double value, int digits);

// Reads one finite decimal number (1, +2., -.5, 3E-4) from the start of [text, end), and returns
// where it stops, or NULL if there is none. Spaces, hexadecimal, nan, inf and 1e999 are not taken.
const char *number_scan(const char *text, const char *end, double *value);
// The same for a whole string.
bool number_parse(const char *text, double *value);
// A whole number from 0 to `most` (at most 2^53), written in any way, such as 1000 or 1e3.
bool number_parse_count(const char *text, uint64_t most, uint64_t *count);

// As for NUMBER(0.1) in the arguments of a printf: it lasts until the enclosing block ends.
#define NUMBER(value) number_format(value, (char[NUMBER_SIZE]){0})
#define BRIEF(value, digits) number_brief(value, digits, (char[NUMBER_SIZE]){0})
