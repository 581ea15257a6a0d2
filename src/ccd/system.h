// A small system of rigid constraints, solved to convergence in double precision.
//
// Gauss-Seidel sweeps guess which rows are at their bounds, and a direct solve settles the others,
// whatever the ratio of masses (projected Gauss-Seidel with subspace minimisation, by Morales,
// Nocedal and Smelyanskiy).
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SYSTEM_BODIES = 64,
    SYSTEM_ROWS = 256,
    ROW_ENDS = 4,
};

// A body's velocity, or its part of a Jacobian.
typedef struct Twist {
    double x, y, angle;
} Twist;

static inline Twist twist_add_scaled(Twist a, double s, Twist b) {
    return (Twist){a.x + s * b.x, a.y + s * b.y, a.angle + s * b.angle};
}

static inline Twist twist_scale(double s, Twist a) {
    return (Twist){s * a.x, s * a.y, s * a.angle};
}

static inline Twist twist_lerp(Twist a, Twist b, double t) {
    return twist_add_scaled(a, t, twist_add_scaled(b, -1, a));
}

static inline double twist_dot(Twist a, Twist b) {
    return a.x * b.x + a.y * b.y + a.angle * b.angle;
}

// It seeks  J·v + give·impulse = target,  with the impulse between its bounds.
typedef struct SystemRow {
    uint32_t end_count;
    uint32_t body[ROW_ENDS];
    Twist jacobian[ROW_ENDS];
    Twist response[ROW_ENDS]; // M⁻¹·Jᵀ
    double inverse_mass;
    bool active;
    double target, give, low, high;
    double least_give;    // which decides what yields when rows contradict each other
    double friction;      // if `normal_rows` is not 0, the bounds are this times their impulses
    uint32_t normal_rows; // that come just before this one
    double impulse;
    double mass; // with the give
} SystemRow;

typedef struct System {
    uint32_t rounds;  // of direct solving, at most
    double tolerance; // a share of the first sweep's change, below which a sweep's is none
    uint32_t row_count;
    double inverse_mass[SYSTEM_BODIES], inverse_inertia[SYSTEM_BODIES];
    SystemRow rows[SYSTEM_ROWS];
    uint64_t passes; // over a row, since the caller last cleared it
    double factor[SYSTEM_ROWS * (SYSTEM_ROWS + 1) / 2];
} System;

static inline void system_set_effort(System *system, uint32_t rounds, double tolerance) {
    system->rounds = rounds;
    system->tolerance = tolerance;
}

// Adds a body's part to a row. The same body may be given twice.
void row_add_end(const System *system, SystemRow *row, uint32_t body, Twist jacobian);

// Makes all bodies harder to turn, in the rows that are there.
void system_scale_inertias(System *system, double factor);

static inline double system_rate(const SystemRow *row, const Twist *velocities) {
    double rate = 0;
    for (uint32_t end = 0; end < row->end_count; end++) {
        rate += twist_dot(row->jacobian[end], velocities[row->body[end]]);
    }
    return rate;
}

// Adds to `velocities` the impulses of the active rows, and leaves those in the rows.
void system_solve(System *system, Twist *velocities);
