// A contact's four points, solved together.
//
// With A their couplings, each row over its own diagonal, and w the change that each point would
// take alone, the changes x solve  A·x ≥ w,  λ + x ≥ 0,  with one of the two an equality. Four
// points in a plane have only three freedoms, so A gets a little more on its diagonal. That picks
// the least of the changes that would do, which shares the load evenly.
#pragma once

#include "solver/kernel_contact_lanes.h"

enum {
    BLOCK_ROUNDS = 8,
};

#define BLOCK_DIAGONAL (1 + 0x1p-13F)

typedef struct PointBlock {
    Wide coupling[CONTACT_POINTS][CONTACT_POINTS];
    Wide wanted[CONTACT_POINTS];
    Wide least[CONTACT_POINTS]; // the change that leaves no impulse
} PointBlock;

KERNEL Mask has_second_point(const ContactLanes *c) {
    return c->start_separation[1] < NO_POINT / 2;
}

// Those that `bear` get equalities, and the rest no impulse. It is Gaussian elimination.
KERNEL void solve_bearing(const PointBlock *block, const Mask bear[CONTACT_POINTS],
                          Wide x[CONTACT_POINTS]) {
    Wide a[CONTACT_POINTS][CONTACT_POINTS];
    FOR_EACH_POINT (i) {
        x[i] = wide_select(bear[i], block->wanted[i], block->least[i]);
        FOR_EACH_POINT (j) {
            a[i][j] = wide_select(bear[i], block->coupling[i][j], wide_of(i == j ? 1 : 0));
        }
        for (int k = 0; k < i; k++) {
            x[i] -= a[i][k] * x[k];
            for (int j = k + 1; j < CONTACT_POINTS; j++) {
                a[i][j] -= a[i][k] * a[k][j];
            }
        }
        const Wide inverse = 1.0F / wide_max(a[i][i], wide_of(0x1p-14F));
        x[i] *= inverse;
        for (int j = i + 1; j < CONTACT_POINTS; j++) {
            a[i][j] *= inverse;
        }
    }
    for (int i = CONTACT_POINTS - 2; i >= 0; i--) {
        for (int j = i + 1; j < CONTACT_POINTS; j++) {
            x[i] -= a[i][j] * x[j];
        }
    }
}

// Murty's method: each round changes its mind about the first point that is wrong. `change` comes
// in as a guess, which a lane keeps if it finds no answer or has one point.
__attribute__((noinline)) static void solve_point_block(const ContactLanes *c,
                                                        const Wide wanted[CONTACT_POINTS],
                                                        Wide change[CONTACT_POINTS]) {
    PointBlock block;
    Mask bear[CONTACT_POINTS];
    FOR_EACH_POINT (i) {
        block.wanted[i] = wanted[i];
        block.least[i] = -c->points[i].impulse;
        bear[i] = (change[i] > block.least[i]) | (wanted[i] > 0.0F);
        block.coupling[i][i] = wide_of(BLOCK_DIAGONAL);
        for (int j = 0; j < i; j++) {
            block.coupling[i][j] = c->relief[point_pair(j, i)];
            block.coupling[j][i] = block.coupling[i][j] * (c->points[j].mass / c->points[i].mass);
        }
    }
    Wide x[CONTACT_POINTS];
    Mask wrong = {0};
    for (int round = 0; round < BLOCK_ROUNDS && (round == 0 || mask_any(wrong)); round++) {
        solve_bearing(&block, bear, x);
        wrong = (Mask){0};
        FOR_EACH_POINT (i) {
            Wide given = WIDE_ZERO;
            FOR_EACH_POINT (j) {
                given += block.coupling[i][j] * x[j];
            }
            const Wide spare = wide_select(bear[i], x[i] - block.least[i], given - wanted[i]);
            bear[i] ^= (spare < 0.0F) & (wrong == 0);
            wrong |= spare < 0.0F;
        }
    }
    FOR_EACH_POINT (i) {
        change[i] = wide_select((wrong == 0) & has_second_point(c), x[i], change[i]);
    }
}
