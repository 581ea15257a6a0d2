// The shortest decimal that reads back as a given double.
#pragma once

#include <stdint.h>

// digits × 10^exponent
typedef struct Decimal {
    uint64_t digits; // at most 17 of them, and the last is not 0
    int exponent;
} Decimal;

// `value` is finite and above 0. Of equally short decimals, this is the nearest.
Decimal decimal_shortest(double value);
