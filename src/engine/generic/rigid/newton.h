// The direct methods of a Problem. Both take Newton steps that solve
//     (M + Jᵀ·D·J)·Δv = Jᵀ·b,   Δλ = b − D·J·Δv
// for a stiffness D and a load b of each row. That matrix has a block for each body however many
// rows there are, so redundant rows do no harm (as in MuJoCo's Newton solver).
#pragma once

#include "rigid/problem.h"

// Makes unknowns of the solved rows that are within `reach` of pushing. False if the matrix would
// cost too much.
bool newton_begin(Problem *problem, const Twist *velocities, double reach, uint32_t most_fill);

// The stiffest that a row is made: enough for any mass that it may bear, short of rounding.
static inline double rigid_stiffness(const Constraint *row) {
    return 1 / (row->give + 1e-9 * row->inverse_mass);
}

// From the unknowns' stiffnesses and loads, finds their changes, and the velocities' in `step`.
void newton_direction(Problem *problem);
void newton_advance(Problem *problem, Twist *velocities, double share);

// How far a row is from its answer, as a rate.
static inline double constraint_residual(const Constraint *row, double shortfall) {
    const double impulse = dclamp(row->impulse + row->mass * shortfall, row->low, row->high);
    return fabs(impulse - row->impulse) * (row->inverse_mass + row->give);
}

// Each is true if it has brought every unknown's residual below `tolerance`.
bool solve_by_active_sets(Problem *problem, Twist *velocities, double tolerance);
bool solve_by_interior_point(Problem *problem, Twist *velocities, double scale, double tolerance);
