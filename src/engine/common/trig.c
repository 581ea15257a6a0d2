#include "engine/common/trig.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// π/2 in three parts, of which the first two have enough trailing zeros that their products with
// a quadrant number are exact (Cody and Waite).
static const double half_pi_high = 0x1.921fb5p0;
static const double half_pi_middle = 0x1.110b46p-26;
static const double half_pi_low = 0x1.1a62633145c07p-54;

// A cosine and a sine, side by side in one register.
typedef double Both __attribute__((vector_size(16)));

// Taylor series, summed in pairs so that the terms do not wait for each other. On [−π/4, π/4] the
// first term left out is under 2^-58.
static inline Both cos_sin_near_zero(double x) {
    static const Both terms[] = {
        {-1.0 / 2, -1.0 / 6},
        {1.0 / 24, 1.0 / 120},
        {-1.0 / 720, -1.0 / 5040},
        {1.0 / 40320, 1.0 / 362880},
        {-1.0 / 3628800, -1.0 / 39916800},
        {1.0 / 479001600, 1.0 / 6227020800},
        {-1.0 / 87178291200, -1.0 / 1307674368000},
        {1.0 / 20922789888000, 1.0 / 355687428096000},
    };
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const Both low = (terms[0] + x2 * terms[1]) + x4 * (terms[2] + x2 * terms[3]);
    const Both high = (terms[4] + x2 * terms[5]) + x4 * (terms[6] + x2 * terms[7]);
    const Both first = {1, x};
    return first + (x2 * first) * (low + (x4 * x4) * high);
}

CosSin trig_cos_sin(double angle) {
    if (!(fabs(angle) < 0x1p40)) {
        if (!isfinite(angle)) {
            return (CosSin){NAN, NAN};
        }
        angle = fmod(angle, 2 * TRIG_PI); // fmod is exact, and so the same everywhere
    }
    static const CosSin quarter_turns[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const double rounder = 0x1.8p52;
    const double quarters = (angle * (2 / TRIG_PI) + rounder) - rounder;
    const Both rest = cos_sin_near_zero(angle - quarters * half_pi_high -
                                        quarters * half_pi_middle - quarters * half_pi_low);
    const CosSin turn = quarter_turns[(uint64_t)(int64_t)quarters % 4];
    return (CosSin){turn.c * rest[0] - turn.s * rest[1], turn.s * rest[0] + turn.c * rest[1]};
}

// For 0 ≤ t ≤ 1. Halving the angle twice brings t under 0.2, where the series is short.
static double atan_unit(double t) {
    for (int i = 0; i < 2; i++) {
        t = t / (1 + sqrt(1 + t * t));
    }
    double sum = 0;
    for (int n = 23; n > 0; n -= 2) {
        sum = 1.0 / n - t * t * sum;
    }
    return 4 * t * sum;
}

double trig_atan2(double y, double x) {
    if (x == 0 && y == 0) {
        return 0;
    }
    const bool steep = fabs(y) > fabs(x);
    double angle = steep ? TRIG_PI / 2 - atan_unit(fabs(x / y)) : atan_unit(fabs(y / x));
    if (x < 0) {
        angle = TRIG_PI - angle;
    }
    return y < 0 ? -angle : angle;
}
