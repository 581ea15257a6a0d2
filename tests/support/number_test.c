#include "tool/support/number.h"

#include "engine/common/memory.h"
#include "engine/common/random.h"
#include "support/check.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(formats_known_numbers) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0, "-0"},
        {60, "60"},
        {0.1, "0.1"},
        {-12.25, "-12.25"},
        {0.1 + 0.2, "0.30000000000000004"},
        {1e-6, "0.000001"},
        {1.5e-7, "1.5e-7"},
        {1e20, "100000000000000000000"},
        {1e21, "1e21"},
        {1e23, "1e23"},
        {5e-324, "5e-324"},
        {DBL_MAX, "1.7976931348623157e308"},
        {DBL_MIN, "2.2250738585072014e-308"},
        {NAN, "nan"},
        {-INFINITY, "-inf"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(NUMBER(cases[i].value), cases[i].text);
    }
}

static int significant_digits(const char *text) {
    int count = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        zeros = *text == '0' ? zeros + 1 : *text == '.' ? zeros : 0;
    }
    return count - zeros;
}

// The C library is the independent judge.
static void check_shortest(double value) {
    char text[NUMBER_SIZE], shorter[64];
    double read = NAN;
    assert_true(number_parse(number_format(value, text), &read));
    assert_true(read == value && strtod(text, NULL) == value);
    const int digits = significant_digits(text);
    if (digits > 1) {
        snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
        assert_true(strtod(shorter, NULL) != value);
    }
}

TEST(every_number_reads_back_and_is_shortest) {
    for (int exponent = -1073; exponent <= 1023; exponent++) {
        check_shortest(ldexp(1, exponent));
        check_shortest(nextafter(ldexp(1, exponent), 0));
    }
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        const uint64_t bits = random_next(&random);
        double value;
        memcpy(&value, &bits, sizeof value);
        check_shortest(isfinite(value) ? value : 1);
        check_shortest(random_between(&random, -100, 100));
        check_shortest(random_below(&random, 1000000) / 1000.0);
    }
}

TEST(parses_strictly) {
    static const char *const bad[] = {
        "",    " 1",   "1 ",  "1,5", ".",     "-",     "e5",  "1e",
        "1e+", "0x10", "nan", "inf", "1e999", "1.2.3", "--1", "1e99999999999999999999"};
    double value = 7;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(number_parse(bad[i], &value));
    }
    assert_true(value == 7);
    assert_true(number_parse("+2.", &value) && value == 2);
    assert_true(number_parse("-.5E1", &value) && value == -5);
    assert_true(number_parse("1e-999", &value) && value == 0);
    uint64_t count;
    assert_true(number_parse_count("1e3", 1000, &count) && count == 1000);
    assert_false(number_parse_count("1001", 1000, &count));
    assert_false(number_parse_count("1.5", 1000, &count));
    assert_false(number_parse_count("-1", 1000, &count));
}

TEST(a_far_digit_breaks_a_tie) {
    char text[2000];
    double value;
    snprintf(text, sizeof text, "9007199254740993.%01500d", 0);
    assert_true(number_parse(text, &value) && value == 9007199254740992.0);
    snprintf(text, sizeof text, "9007199254740993.%01500d", 1);
    assert_true(number_parse(text, &value) && value == 9007199254740994.0);
}

TEST(rounds_for_people) {
    assert_string_equal(BRIEF(0.0123456, 3), "0.0123");
    assert_string_equal(BRIEF(-9.996, 3), "-10");
    assert_string_equal(BRIEF(123456.7, 3), "123457");
    assert_string_equal(BRIEF(-0.0, 3), "0");
    assert_true(number_round(123456.7, 2) == 120000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_known_numbers),
        cmocka_unit_test(every_number_reads_back_and_is_shortest),
        cmocka_unit_test(parses_strictly),
        cmocka_unit_test(a_far_digit_breaks_a_tie),
        cmocka_unit_test(rounds_for_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
