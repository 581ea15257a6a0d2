// The least and the greatest of numbers.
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

static inline float minf(float a, float b) {
    return a < b ? a : b;
}

static inline float maxf(float a, float b) {
    return a > b ? a : b;
}

static inline float clampf(float value, float low, float high) {
    return minf(maxf(value, low), high);
}

// The one nearer to zero, or zero if their signs differ.
static inline double minmod(double a, double b) {
    return dmax(dmin(a, b), dmin(dmax(a, b), 0));
}

// Of a mass or the like, in the range that the solver can work with. Zero stays zero.
static inline float inverse_of(double value) {
    return value > 0 ? (float)dclamp(1 / value, 1e-30, 1e30) : 0;
}
