#include "ccd/factors.h"

#include "math/dvec.h"

#include <string.h>

// Added to the diagonal, as a share of it, so that redundant rows can be factored.
static const double regularisation = 1e-7;

typedef double Twin __attribute__((vector_size(16), aligned(8), may_alias));

// Four sums run side by side, so that none waits for the last addition.
static inline double dot_between(const double *a, const double *b, uint32_t from, uint32_t to) {
    Twin sums[2] = {{0, 0}, {0, 0}};
    for (; from + 4 <= to; from += 4) {
        sums[0] += *(const Twin *)(a + from) * *(const Twin *)(b + from);
        sums[1] += *(const Twin *)(a + from + 2) * *(const Twin *)(b + from + 2);
    }
    double rest = 0;
    for (; from < to; from++) {
        rest += a[from] * b[from];
    }
    const Twin sum = sums[0] + sums[1];
    return (sum[0] + sum[1]) + rest;
}

static inline double *factor_row(const Factors *factors, uint32_t i) {
    return factors->values + i * (i + 1) / 2;
}

static inline uint32_t later_of(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// For each moving body, a list of the rows' ends at it, latest first. An end is numbered
// ROW_ENDS times its row, plus its place in the row.
typedef struct Incidence {
    uint16_t earliest_row[SYSTEM_BODIES];
    uint16_t latest[SYSTEM_BODIES];
    uint16_t before[SYSTEM_ROWS * ROW_ENDS];
} Incidence;

enum {
    NO_END = UINT16_MAX,
};

// Fills in how row i is coupled to those before it.
static void couple_row(Factors *factors, const System *system, Incidence *incidence, uint32_t i) {
    const SystemRow *row = factors->rows.at[i];
    double *own = factor_row(factors, i);
    uint32_t first = i;
    for (uint32_t end = 0; end < row->end_count; end++) {
        const uint32_t body = row->body[end];
        if (!(system->inverse_mass[body] > 0)) {
            continue;
        }
        if (incidence->latest[body] == NO_END) {
            incidence->earliest_row[body] = (uint16_t)i;
        }
        while (first > incidence->earliest_row[body]) {
            own[--first] = 0;
        }
        for (uint32_t at = incidence->latest[body]; at != NO_END; at = incidence->before[at]) {
            own[at / ROW_ENDS] += twist_dot(
                row->jacobian[end], factors->rows.at[at / ROW_ENDS]->response[at % ROW_ENDS]);
        }
        incidence->before[ROW_ENDS * i + end] = incidence->latest[body];
        incidence->latest[body] = (uint16_t)(ROW_ENDS * i + end);
    }
    factors->first[i] = first;
}

void factors_make(Factors *factors, System *system) {
    Incidence incidence;
    memset(incidence.latest, 0xff, sizeof incidence.latest);
    factors->values = system->factor;
    for (uint32_t i = 0; i < factors->rows.count; i++) {
        couple_row(factors, system, &incidence, i);
        const SystemRow *row = factors->rows.at[i];
        double *own = factor_row(factors, i);
        const uint32_t first = factors->first[i];
        for (uint32_t j = first + 1; j < i; j++) { // L·D, for now
            own[j] -=
                dot_between(own, factor_row(factors, j), later_of(first, factors->first[j]), j);
        }
        const double least = regularisation * row->inverse_mass;
        double pivot = row->inverse_mass + row->give + least;
        for (uint32_t j = first; j < i; j++) {
            const double scaled = own[j] * factor_row(factors, j)[j];
            pivot -= own[j] * scaled;
            own[j] = scaled;
        }
        own[i] = 1 / dmax(pivot, least);
    }
}

void factors_solve(const Factors *factors, double *restrict x) {
    const uint32_t count = factors->rows.count;
    for (uint32_t i = 0; i < count; i++) {
        x[i] -= dot_between(factor_row(factors, i), x, factors->first[i], i);
    }
    for (uint32_t i = 0; i < count; i++) {
        x[i] *= factor_row(factors, i)[i];
    }
    for (uint32_t i = count; i-- > 0;) {
        const double *own = factor_row(factors, i);
        const double impulse = x[i];
        for (uint32_t j = factors->first[i]; j < i; j++) {
            x[j] -= own[j] * impulse;
        }
    }
}

// What the row took from those after it is given back, as an update of rank one (Gill, Golub,
// Murray and Saunders' method C1).
void factors_drop(Factors *factors, uint32_t dropped) {
    double column[SYSTEM_ROWS];
    double gain[SYSTEM_ROWS];
    double weight = 1 / factor_row(factors, dropped)[dropped];
    factor_row(factors, dropped)[dropped] = 0;
    for (uint32_t i = dropped + 1; i < factors->rows.count; i++) {
        double *own = factor_row(factors, i);
        double left = 0;
        if (factors->first[i] <= dropped) {
            left = own[dropped];
            own[dropped] = 0;
        }
        for (uint32_t j = later_of(factors->first[i], dropped + 1); j < i; j++) {
            left -= column[j] * own[j];
            own[j] += gain[j] * left;
        }
        const double kept = 1 / (1 + weight * left * left * own[i]);
        own[i] *= kept;
        column[i] = left;
        gain[i] = weight * left * own[i];
        weight *= kept;
    }
}
