// Summaries of repeated timings that a few disturbed samples do not move.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Spread {
    size_t count;
    double median, least, most;
    double
        deviation; // 1.4826 × the median absolute deviation, which estimates σ; NaN for one sample
} Spread;

// There is at least one sample, and they are overwritten. If any is NaN, so is every figure.
Spread spread_of(double *samples, size_t count);

// The least sample that `share` of them do not exceed. It sorts them. NaN if there are none.
double spread_percentile(double *samples, size_t count, double share);

// Three standard errors of the difference between the two medians.
double spread_noise(const Spread *a, const Spread *b);
