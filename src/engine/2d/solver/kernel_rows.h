// Solving a joint's rows, whatever the joint.
//
// The rigid rows are solved as one block. An impulse on a free row is then applied together with
// the rigid impulses that cancel its effect on that block, so limits, motors and springs feel the
// joint's whole inertia and are exact in one pass.
//
// With J the rigid rows, K = J·M⁻¹·Jᵀ, f a free row and s = K⁻¹·J·M⁻¹·fᵀ, a unit impulse on f comes
// with rigid impulses of −s, and changes f's rate by  f·M⁻¹·fᵀ − f·M⁻¹·Jᵀ·s.
#pragma once

#include "joints/rows.h"
#include "solver/kernel_bodies.h"

KERNEL Wide row_rate(const Row *row, const MotionPair *v) {
    return motion_dot(row->a, v->a) + motion_dot(row->b, v->b);
}

KERNEL Wide inertia_product(WideMass inertia, Motion first, Motion second) {
    return inertia.mass * (first.x * second.x + first.y * second.y) +
           inertia.moment * first.angle * second.angle;
}

// J₁·M⁻¹·J₂ᵀ
KERNEL Wide row_coupling(const BodyLanes *bodies, const Row *first, const Row *second) {
    return inertia_product(bodies->a, first->a, second->a) +
           inertia_product(bodies->b, first->b, second->b);
}

KERNEL void push_motion(Motion *v, WideMass inertia, Motion jacobian, Wide impulse) {
    v->x += inertia.mass * impulse * jacobian.x;
    v->y += inertia.mass * impulse * jacobian.y;
    v->angle += inertia.moment * impulse * jacobian.angle;
}

KERNEL void push_row(MotionPair *v, const BodyLanes *bodies, const Row *row, Wide impulse) {
    push_motion(&v->a, bodies->a, row->a, impulse);
    push_motion(&v->b, bodies->b, row->b, impulse);
}

// K = L·D·Lᵀ. A row that adds nothing to those before it gets no mass, and so no impulse.
typedef struct Block {
    Wide mass[MOST_RIGID_ROWS];  // 1/D
    Wide lower[MOST_RIGID_ROWS]; // L₁₀, L₂₀, L₂₁
} Block;

// Below this share of its own, what is left of a row's inverse mass is rounding error.
#define DEPENDENT_ROW 4e-7F

KERNEL void factor_block(Block *block, const BodyLanes *bodies, const Row *rows, uint32_t count) {
    Wide pivot[MOST_RIGID_ROWS];
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        const Wide own = row_coupling(bodies, &rows[i], &rows[i]);
        pivot[i] = own;
#pragma GCC unroll 2
        for (uint32_t j = 0; j < i; j++) {
            Wide shared = row_coupling(bodies, &rows[i], &rows[j]);
            if (j == 1) {
                shared -= block->lower[1] * block->lower[0] * pivot[0];
            }
            block->lower[i + j - 1] = shared * block->mass[j];
            pivot[i] -= shared * block->lower[i + j - 1];
        }
        block->mass[i] = wide_inverse(pivot[i], DEPENDENT_ROW * own);
    }
}

// Replaces x with K⁻¹·x.
KERNEL void solve_block(const Block *block, Wide *x, uint32_t count) {
#pragma GCC unroll 3
    for (uint32_t i = 1; i < count; i++) {
#pragma GCC unroll 2
        for (uint32_t j = 0; j < i; j++) {
            x[i] -= block->lower[i + j - 1] * x[j];
        }
    }
#pragma GCC unroll 3
    for (uint32_t done = 0; done < count; done++) {
        const uint32_t i = count - 1 - done;
        x[i] *= block->mass[i];
#pragma GCC unroll 2
        for (uint32_t j = i + 1; j < count; j++) {
            x[i] -= block->lower[i + j - 1] * x[j];
        }
    }
}

// A free row as it acts while the rigid rows hold.
typedef struct FreeMass {
    Wide share[2]; // the rigid impulses that a unit impulse on it needs, negated
    Wide inverse, mass;
} FreeMass;

KERNEL FreeMass free_mass(const Block *block, const BodyLanes *bodies, const Row *rigid,
                          uint32_t count, const Row *row) {
    FreeMass result = {{WIDE_ZERO, WIDE_ZERO}, row_coupling(bodies, row, row), WIDE_ZERO};
    const Wide own = result.inverse;
    Wide shared[2];
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i++) {
        result.share[i] = shared[i] = row_coupling(bodies, &rigid[i], row);
    }
    solve_block(block, result.share, count);
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i++) {
        result.inverse -= shared[i] * result.share[i];
    }
    // A small weight on a long arm leaves less than a float can resolve; too light is stable.
    result.inverse = wide_max(result.inverse, 8 * DEPENDENT_ROW * own);
    result.mass = wide_inverse(result.inverse, WIDE_ZERO);
    return result;
}
