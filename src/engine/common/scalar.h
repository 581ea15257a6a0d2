// The least and the greatest of doubles.
#pragma once

// Compare and select, because fmin and fmax treat signed zeros differently between processors.
static inline double dmin(double a, double b) {
    return a < b ? a : b;
}

static inline double dmax(double a, double b) {
    return a > b ? a : b;
}

static inline double dclamp(double value, double low, double high) {
    return dmin(dmax(value, low), high);
}
