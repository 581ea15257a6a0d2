#include "base/trig.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// π/2 in three parts, of which the first two have enough trailing zeros that their products with
// a quadrant number are exact (Cody and Waite).
static const double half_pi_high = 0x1.921fb5p0;
static const double half_pi_middle = 0x1.110b46p-26;
static const double half_pi_low = 0x1.1a62633145c07p-54;

// Taylor series in nested form; on [−π/4, π/4] the first term left out is under 2^-60.
static CosSin cos_sin_near_zero(double x) {
    static const double cos_ratio[] = {1.0 / 306, 1.0 / 240, 1.0 / 182, 1.0 / 132, 1.0 / 90,
                                       1.0 / 56,  1.0 / 30,  1.0 / 12,  1.0 / 2};
    static const double sin_ratio[] = {1.0 / 342, 1.0 / 272, 1.0 / 210, 1.0 / 156, 1.0 / 110,
                                       1.0 / 72,  1.0 / 42,  1.0 / 20,  1.0 / 6};
    const double square = x * x;
    double c = 1;
    double s = 1;
    for (int i = 0; i < 9; i++) {
        c = 1 - square * cos_ratio[i] * c;
        s = 1 - square * sin_ratio[i] * s;
    }
    return (CosSin){c, x * s};
}

CosSin trig_cos_sin(double angle) {
    if (!(fabs(angle) < 0x1p40)) {
        if (!isfinite(angle)) {
            return (CosSin){NAN, NAN};
        }
        angle = fmod(angle, 2 * TRIG_PI); // fmod is exact, and so the same everywhere
    }
    const int64_t quadrant = (int64_t)(angle * (2 / TRIG_PI) + (angle < 0 ? -0.5 : 0.5));
    const double q = (double)quadrant;
    const CosSin r =
        cos_sin_near_zero(angle - q * half_pi_high - q * half_pi_middle - q * half_pi_low);
    switch ((uint64_t)quadrant & 3U) {
    case 0:
        return r;
    case 1:
        return (CosSin){-r.s, r.c};
    case 2:
        return (CosSin){-r.c, -r.s};
    default:
        return (CosSin){r.s, -r.c};
    }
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
