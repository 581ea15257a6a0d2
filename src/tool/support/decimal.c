// Raffaello Giulietti's Schubfach method. The reals that round to a double make an interval. Scaled
// by a power of ten to be 1 to 10 wide, it holds at least one whole number and at most one multiple
// of ten, so there are only four candidates to try.
#include "tool/support/decimal.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum {
    LOWEST_POWER = -292,
    HIGHEST_POWER = 324,
    LIMBS = 32, // of 32 bits: holds 5^324, and leaves 2^1023 / 5^292 over 128 bits
};

typedef struct Wide {
    uint64_t high, low;
} Wide;

// 10^n = significand × 2^scale, with the significand's top bit set, rounded up.
typedef struct Power {
    Wide significand;
    int scale;
} Power;

static Power powers[HIGHEST_POWER - LOWEST_POWER + 1];
static pthread_once_t powers_made = PTHREAD_ONCE_INIT;

static bool bit_of(const uint32_t limbs[LIMBS], int bit) {
    return bit >= 0 && (limbs[bit / 32] >> (bit % 32) & 1);
}

// limbs × 2^scale, where `limbs` is odd or has been rounded down.
static Power leading_bits(const uint32_t limbs[LIMBS], int scale) {
    int top = LIMBS - 1;
    while (limbs[top] == 0) {
        top--;
    }
    const int dropped = 32 * top + 32 - __builtin_clz(limbs[top]) - 128;
    Wide bits = {0, 0};
    for (int i = 63; i >= 0; i--) {
        bits.high = bits.high << 1 | bit_of(limbs, dropped + 64 + i);
        bits.low = bits.low << 1 | bit_of(limbs, dropped + i);
    }
    bits.low += dropped > 0; // no power in the range carries into the high half
    return (Power){bits, scale + dropped};
}

static void make_powers(void) {
    uint32_t rising[LIMBS] = {1};
    for (int n = 0; n <= HIGHEST_POWER; n++) {
        powers[n - LOWEST_POWER] = leading_bits(rising, n);
        uint64_t carry = 0;
        for (int i = 0; i < LIMBS; i++) {
            carry += 5 * (uint64_t)rising[i];
            rising[i] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    uint32_t falling[LIMBS] = {[LIMBS - 1] = 1U << 31};
    for (int n = -1; n >= LOWEST_POWER; n--) {
        uint64_t rest = 0;
        for (int i = LIMBS - 1; i >= 0; i--) {
            rest = rest << 32 | falling[i];
            falling[i] = (uint32_t)(rest / 5);
            rest %= 5;
        }
        powers[n - LOWEST_POWER] = leading_bits(falling, n - (32 * LIMBS - 1));
    }
}

static Wide multiply(uint64_t a, uint64_t b) {
    const uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    const uint64_t inner = a1 * b0 + (a0 * b0 >> 32);
    const uint64_t outer = a0 * b1 + (uint32_t)inner;
    return (Wide){a1 * b1 + (inner >> 32) + (outer >> 32), a * b};
}

// value × 2^exponent × power, made odd if a fraction was dropped: it then compares with even
// numbers as the exact product does.
static uint64_t scaled(uint64_t value, int exponent, const Power *power) {
    value <<= exponent + power->scale + 128;
    const Wide upper = multiply(power->significand.high, value);
    const uint64_t fraction = upper.low + multiply(power->significand.low, value).high;
    return (upper.high + (fraction < upper.low)) | (fraction > 1);
}

// `least`, `exact` and `most` are in quarters.
static uint64_t pick_digits(uint64_t least, uint64_t exact, uint64_t most) {
    const uint64_t below = exact / 4, ten_below = below - below % 10;
    if (below >= 10 && least <= 4 * ten_below) {
        return ten_below;
    }
    if (below >= 10 && 4 * (ten_below + 10) <= most) {
        return ten_below + 10;
    }
    if (4 * below < least) {
        return below + 1;
    }
    if (4 * (below + 1) > most) {
        return below;
    }
    return below + (exact % 4 == 2 ? below % 2 : exact % 4 > 2);
}

Decimal decimal_shortest(double value) {
    pthread_once(&powers_made, make_powers);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t leading_one = (uint64_t)1 << 52;
    const int biased = (int)(bits >> 52);
    const uint64_t significand = bits % leading_one + (biased > 0 ? leading_one : 0);
    const int exponent = (biased > 0 ? biased : 1) - 1075;

    // Below a power of two the spacing halves, and the interval is 3/4 as wide.
    const bool lopsided = significand == leading_one && biased > 1;
    // The floor of log10 of the width: the constants are log10(2) and log10(4/3), times 2^22.
    const int ten_exponent = (exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    const Power *power = &powers[-ten_exponent - LOWEST_POWER];
    const uint64_t open = significand % 2; // ties round to the even neighbour
    Decimal decimal = {pick_digits(scaled(4 * significand - 2 + lopsided, exponent, power) + open,
                                   scaled(4 * significand, exponent, power),
                                   scaled(4 * significand + 2, exponent, power) - open),
                       ten_exponent};
    while (decimal.digits % 10 == 0) {
        decimal.digits /= 10;
        decimal.exponent++;
    }
    return decimal;
}
