// cmocka, with comparisons of doubles that fail on NaN and infinity.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line);

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

#define TEST(name) static void name(__attribute__((unused)) void **test_state)
