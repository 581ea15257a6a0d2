#include "tool/support/number.h"

#include "tool/support/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEPT_DIGITS = 800, // more than can decide between two doubles
    EXPONENT_CAP = 1000000000,
};

// Returns the end, with no zero byte.
static char *put_digits(char *at, uint64_t value) {
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    memcpy(at, digits + first, sizeof digits - first);
    return at + (sizeof digits - first);
}

static char *put_exponent(char *at, int64_t exponent) {
    *at++ = 'e';
    if (exponent < 0) {
        *at++ = '-';
    }
    return put_digits(at, (uint64_t)llabs(exponent));
}

// Puts `inserted` zeros at `at`, before the `count` characters that are there.
static void insert_zeros(char *at, int count, int inserted) {
    memmove(at + inserted, at, (size_t)count);
    memset(at, '0', (size_t)inserted);
}

static char *put_decimal(char *at, Decimal decimal) {
    int count = (int)(put_digits(at, decimal.digits) - at);
    const int whole = count + decimal.exponent; // digits before the point
    const bool plain = whole > -6 && whole <= 21;
    if (plain && decimal.exponent >= 0) {
        memset(at + count, '0', (size_t)decimal.exponent);
        return at + whole;
    }
    if (plain && whole <= 0) {
        insert_zeros(at, count, 1 - whole);
        count += 1 - whole;
    }
    const int point = plain && whole > 0 ? whole : 1;
    if (count > point) {
        insert_zeros(at + point, count++ - point, 1);
        at[point] = '.';
    }
    return plain ? at + count : put_exponent(at + count, whole - 1);
}

size_t number_write(double value, char text[NUMBER_SIZE]) {
    char *at = text;
    if (signbit(value) && !isnan(value)) {
        *at++ = '-';
    }
    value = fabs(value);
    if (!isfinite(value)) {
        at = stpcpy(at, isnan(value) ? "nan" : "inf");
    } else if (value < 0x1p53 && value == (double)(uint64_t)value) {
        at = put_digits(at, (uint64_t)value);
    } else {
        at = put_decimal(at, decimal_shortest(value));
    }
    *at = '\0';
    return (size_t)(at - text);
}

const char *number_format(double value, char text[NUMBER_SIZE]) {
    number_write(value, text);
    return text;
}

double number_round(double value, int digits) {
    if (!isfinite(value) || value == 0) {
        return value;
    }
    Decimal decimal = decimal_shortest(fabs(value));
    char text[NUMBER_SIZE];
    for (int extra = (int)(put_digits(text, decimal.digits) - text) - digits; extra > 0; extra--) {
        decimal.digits = (decimal.digits + (extra == 1 ? 5 : 0)) / 10;
        decimal.exponent++;
    }
    const char *end = put_exponent(put_digits(text, decimal.digits), decimal.exponent);
    double rounded;
    return number_scan(text, end, &rounded) ? copysign(rounded, value) : value;
}

const char *number_brief(double value, int digits, char text[NUMBER_SIZE]) {
    const double size = fabs(value);
    if (size >= 1 && size < 1e15) {
        const int whole = (int)(put_digits(text, (uint64_t)size) - text);
        digits = whole > digits ? whole : digits;
    }
    return number_format(number_round(value, digits) + 0.0, text);
}

static bool digit_at(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static const char *scan_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at + (at < end && (*at == '-' || *at == '+'));
}

// Adds an exponent's value, if one starts here.
static const char *scan_exponent(const char *start, const char *end, int64_t *exponent) {
    if (start == end || (*start != 'e' && *start != 'E')) {
        return start;
    }
    bool negative;
    const char *at = scan_sign(start + 1, end, &negative);
    if (!digit_at(at, end)) {
        return start;
    }
    int64_t value = 0;
    for (; digit_at(at, end); at++) {
        value = value < EXPONENT_CAP ? 10 * value + (*at - '0') : value;
    }
    *exponent += negative ? -value : value;
    return at;
}

// `digits` has room for an exponent after its `count`.
static double to_double(char *digits, size_t count, int64_t exponent) {
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (count == 0) {
        return 0;
    }
    if (count > 15 || llabs(exponent) > 22) {
        *put_exponent(digits + count, exponent) = '\0';
        return strtod(digits, NULL); // with no decimal point, the locale plays no part
    }
    // Both operands are exact, so the one operation rounds correctly (Clinger).
    double whole = 0;
    for (size_t i = 0; i < count; i++) {
        whole = 10 * whole + (digits[i] - '0');
    }
    return exponent < 0 ? whole / exact_powers[-exponent] : whole * exact_powers[exponent];
}

const char *number_scan(const char *text, const char *end, double *value) {
    char digits[KEPT_DIGITS + NUMBER_SIZE];
    size_t count = 0;
    int64_t exponent = 0;
    bool negative, any = false, point = false;
    const char *at = scan_sign(text, end, &negative);
    for (; digit_at(at, end) || (at < end && *at == '.' && !point); at++) {
        if (*at == '.') {
            point = true;
            continue;
        }
        any = true;
        exponent -= point;
        if (count == KEPT_DIGITS) {
            exponent++;
            if (*at != '0') {
                digits[count - 1] = '1'; // all that matters is that the rest is not zero
            }
        } else if (count > 0 || *at != '0') {
            digits[count++] = *at;
        }
    }
    at = scan_exponent(at, end, &exponent);
    const double size = to_double(digits, count, exponent);
    if (!any || isinf(size)) {
        return NULL;
    }
    *value = negative ? -size : size;
    return at;
}

bool number_parse(const char *text, double *value) {
    const char *end = text + strlen(text);
    double read = 0;
    if (number_scan(text, end, &read) != end) {
        return false;
    }
    *value = read;
    return true;
}

bool number_parse_count(const char *text, uint64_t most, uint64_t *count) {
    double value;
    if (!number_parse(text, &value) || value < 0 || value > (double)most || value != floor(value)) {
        return false;
    }
    *count = (uint64_t)value;
    return true;
}
