// The few contacts of one impact under `toi` or `clamp`, solved to convergence in double precision.
//
// Gauss-Seidel sweeps guess which rows are at their bounds, and a direct solve settles the others,
// whatever the ratio of masses (projected Gauss-Seidel with subspace minimisation, by Morales,
// Nocedal and Smelyanskiy).
#pragma once

#include "math/twist.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    SYSTEM_BODIES = 64,
    SYSTEM_ROWS = 256,
    ROW_ENDS = 2,
};

// It seeks  J·v + give·impulse = target,  with the impulse between its bounds.
typedef struct SystemRow {
    uint32_t end_count;
    uint32_t body[ROW_ENDS];
    Twist jacobian[ROW_ENDS];
    Twist response[ROW_ENDS]; // M⁻¹·Jᵀ
    double inverse_mass;
    bool active;
    double target, give, low, high;
    double least_give; // which decides what yields when rows contradict each other
    double friction;   // if `normal_rows` is not 0, the bounds are this times their impulses
    uint32_t normal_rows;
    uint32_t normal_back; // how far before this one the last of those is
    bool paired;          // with the next: they are friction in two directions, bounded by a circle
    double impulse;
    double mass; // with the give
} SystemRow;

typedef struct System {
    uint32_t row_count;
    double inverse_mass[SYSTEM_BODIES];
    Tensor inverse_inertia[SYSTEM_BODIES];
    SystemRow rows[SYSTEM_ROWS];
    uint64_t passes; // over a row, since the caller last cleared it
    double factor[SYSTEM_ROWS * (SYSTEM_ROWS + 1) / 2];
} System;

// Adds a body's part to a row. The same body may be given twice.
void row_add_end(const System *system, SystemRow *row, uint32_t body, Twist jacobian);

static inline double system_rate(const SystemRow *row, const Twist *velocities) {
    double rate = 0;
    for (uint32_t end = 0; end < row->end_count; end++) {
        rate += twist_dot(row->jacobian[end], velocities[row->body[end]]);
    }
    return rate;
}

// Adds to `velocities` the impulses of the active rows, and leaves those in the rows.
void system_solve(System *system, Twist *velocities);
