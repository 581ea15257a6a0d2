#include "tool/batch/spread.h"

#include <math.h>
#include <stdlib.h>

static int compare_samples(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double sorted_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

Spread spread_of(double *samples, size_t count) {
    Spread spread = {count, NAN, NAN, NAN, NAN};
    for (size_t i = 0; i < count; i++) {
        if (isnan(samples[i])) {
            return spread;
        }
    }
    spread.median = sorted_median(samples, count);
    spread.least = samples[0];
    spread.most = samples[count - 1];
    if (count > 1) {
        for (size_t i = 0; i < count; i++) {
            samples[i] = fabs(samples[i] - spread.median);
        }
        spread.deviation = 1.4826 * sorted_median(samples, count);
    }
    return spread;
}

double spread_percentile(double *samples, size_t count, double share) {
    if (count == 0) {
        return NAN;
    }
    qsort(samples, count, sizeof *samples, compare_samples);
    const size_t rank = (size_t)ceil(share * (double)count);
    return samples[rank > 0 ? rank - 1 : 0];
}

// For normal samples, a median's variance is π/2 times a mean's.
static double median_variance(const Spread *spread) {
    const double deviation = isnan(spread->deviation) ? 0 : spread->deviation;
    return M_PI_2 * deviation * deviation / (double)spread->count;
}

double spread_noise(const Spread *a, const Spread *b) {
    return 3 * sqrt(median_variance(a) + median_variance(b));
}
