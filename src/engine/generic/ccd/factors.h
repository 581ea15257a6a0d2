// The direct half of solving a system:  J·M⁻¹·Jᵀ + give = L·D·Lᵀ,  for some of its rows.
#pragma once

#include "ccd/system.h"

typedef struct RowList {
    SystemRow *at[SYSTEM_ROWS];
    uint32_t count;
} RowList;

// L is packed by row, with 1/D on the diagonal. A row is zero left of `first`, the earliest row
// that shares a moving body with it.
typedef struct Factors {
    RowList rows;
    uint32_t first[SYSTEM_ROWS];
    double *values;
} Factors;

// For the `rows` that the caller has listed. The values are kept in the system.
void factors_make(Factors *factors, System *system);

// Replaces the changes of rate that the rows want with the impulses that give them.
void factors_solve(const Factors *factors, double *x);

// From now on the row gets no impulse, and the others are solved as if it were not there.
void factors_drop(Factors *factors, uint32_t dropped);
