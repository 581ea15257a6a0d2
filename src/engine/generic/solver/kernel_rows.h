// Solving a joint's rows, whatever the joint.
//
// The rigid rows are solved as one block. An impulse on a free row is then applied together with
// the rigid impulses that cancel its effect on that block, so limits, motors and springs feel the
// joint's whole inertia and are exact in one pass.
//
// With J the rigid rows, K = J·M⁻¹·Jᵀ, f a free row and s = K⁻¹·J·M⁻¹·fᵀ, a unit impulse on f comes
// with rigid impulses of −s, and changes f's rate by  f·M⁻¹·fᵀ − f·M⁻¹·Jᵀ·s.
#pragma once

#include "solver/kernel_pushes.h"

#define UNROLLED _Pragma("GCC unroll 6")

// Over rigid rows. Its own bounds are constant, so it unrolls to little even where these are not.
#define FOR_EACH_ROW(i, first, end)                                                                \
    UNROLLED                                                                                       \
    for (uint32_t i = 0; (i) < MOST_RIGID_ROWS; (i)++)                                             \
        if ((i) + 1 > (first) && (i) < (end))

// K = L·D·Lᵀ. A row that adds nothing to those before it gets no mass, and so no impulse.
typedef struct Block {
    Wide mass[MOST_RIGID_ROWS];                              // 1/D
    Wide lower[MOST_RIGID_ROWS * (MOST_RIGID_ROWS - 1) / 2]; // L₁₀, L₂₀, L₂₁ and so on
} Block;

KERNEL uint32_t lower_index(uint32_t row, uint32_t column) {
    return row * (row - 1) / 2 + column;
}

// Below this share of its own, what is left of a row's inverse mass is rounding error.
#define DEPENDENT_ROW 4e-7F

// Of the rigid rows from `first` up to `end`.
KERNEL void factor_block(Block *block, const BodyLanes *bodies, const JointRows *rows,
                         JointKind kind, uint32_t first, uint32_t end) {
    Wide pivot[MOST_RIGID_ROWS] = {WIDE_ZERO};
    Wide *lower = block->lower;
    FOR_EACH_ROW (i, first, end) {
        const FormedRow row = rigid_row(rows, kind, i);
        const Wide own = row_coupling(bodies, row, row);
        pivot[i] = own;
        FOR_EACH_ROW (j, first, i) {
            Wide shared = row_coupling(bodies, row, rigid_row(rows, kind, j));
            FOR_EACH_ROW (k, first, j) {
                shared -= lower[lower_index(i, k)] * lower[lower_index(j, k)] * pivot[k];
            }
            lower[lower_index(i, j)] = shared * block->mass[j];
            pivot[i] -= shared * lower[lower_index(i, j)];
        }
        block->mass[i] = wide_inverse(pivot[i], DEPENDENT_ROW * own);
    }
}

// Replaces those rows of x with K⁻¹·x.
KERNEL void solve_block(const Block *block, Wide *x, uint32_t first, uint32_t end) {
    FOR_EACH_ROW (i, first + 1, end) {
        FOR_EACH_ROW (j, first, i) {
            x[i] -= block->lower[lower_index(i, j)] * x[j];
        }
    }
    FOR_EACH_ROW (done, MOST_RIGID_ROWS - end, MOST_RIGID_ROWS - first) {
        const uint32_t i = MOST_RIGID_ROWS - 1 - done;
        x[i] *= block->mass[i];
        FOR_EACH_ROW (j, i + 1, end) {
            x[i] -= block->lower[lower_index(j, i)] * x[j];
        }
    }
}

// The rows of a motor joint or a slack pulley are bounded, so none can be counted on to hold. A
// weld has no free row.
KERNEL uint32_t holding_rows(JointKind kind) {
    return kind == JOINT_MOTOR || kind == JOINT_WELD || kind == JOINT_SLACK_PULLEY
               ? 0
               : rigid_row_count(kind);
}

// A free row as it acts while the rigid rows hold.
typedef struct FreeMass {
    Wide inverse, mass;
    Wide share[MOST_RIGID_ROWS]; // the rigid impulses that a unit impulse on it needs, negated
} FreeMass;

KERNEL void find_free_mass(FreeMass *result, const Block *block, const BodyLanes *bodies,
                           const JointRows *rows, JointKind kind, uint32_t index) {
    const FormedRow row = free_row(rows, kind, index);
    const uint32_t count = holding_rows(kind);
    const Wide own = row_coupling(bodies, row, row);
    Wide shared[MOST_RIGID_ROWS] = {WIDE_ZERO};
    Wide share[MOST_RIGID_ROWS] = {WIDE_ZERO};
    FOR_EACH_ROW (i, 0, count) {
        share[i] = shared[i] = row_coupling(bodies, rigid_row(rows, kind, i), row);
    }
    solve_block(block, share, 0, count);
    Wide inverse = own;
    FOR_EACH_ROW (i, 0, count) {
        inverse -= shared[i] * share[i];
        result->share[i] = share[i];
    }
    // A small weight on a long arm leaves less than a float can resolve; too light is stable.
    result->inverse = wide_max(inverse, 8 * DEPENDENT_ROW * own);
    result->mass = wide_inverse(result->inverse, WIDE_ZERO);
}
