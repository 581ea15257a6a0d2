// A = L·Lᵀ, a column of blocks at a time.
#include "rigid/sparse.h"

#include <string.h>

// A Twist, with its parts by number.
typedef union Freedoms {
    Twist twist;
    double at[FREEDOMS];
} Freedoms;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define EACH_IN(i, first, end)                                                                     \
    _Pragma("GCC unroll 6") for (int i = first, i##_end = end; i < i##_end; i++)
// NOLINTEND(bugprone-macro-parentheses)
#define EACH_FREEDOM(i) EACH_IN (i, 0, FREEDOMS)

static inline double freedoms_dot(const double a[FREEDOMS], const double b[FREEDOMS]) {
    double sum = a[0] * b[0];
    for (int i = 1; i < FREEDOMS; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static inline SparseBlock transposed(const SparseBlock *block) {
    SparseBlock result;
    EACH_FREEDOM (i) {
        EACH_FREEDOM (j) {
            result.at[j][i] = block->at[i][j];
        }
    }
    return result;
}

// Only the lower triangle of a diagonal block is read. Its rows are rounded up to whole pairs,
// which fill a vector register.
static inline int row_length(int row, bool diagonal) {
    return diagonal && (row | 1) < FREEDOMS ? (row | 1) + 1 : FREEDOMS;
}

// The start of a row times a block, as a sum of the block's rows.
static inline Freedoms row_times(const double row[FREEDOMS], const SparseBlock *block, int length) {
    Freedoms sum = {.at = {0}};
    EACH_IN (j, 0, length) {
        sum.at[j] = row[0] * block->at[0][j];
    }
    EACH_IN (k, 1, FREEDOMS) {
        EACH_IN (j, 0, length) {
            sum.at[j] += row[k] * block->at[k][j];
        }
    }
    return sum;
}

__attribute__((always_inline)) static inline void subtract_product(SparseBlock *restrict block,
                                                                   const SparseBlock *left,
                                                                   const SparseBlock *right,
                                                                   bool diagonal) {
    EACH_FREEDOM (i) {
        const Freedoms product = row_times(left->at[i], right, row_length(i, diagonal));
        EACH_IN (j, 0, row_length(i, diagonal)) {
            block->at[i][j] -= product.at[j];
        }
    }
}

__attribute__((always_inline)) static inline void add_outer(SparseBlock *block, Freedoms left,
                                                            Freedoms right, bool diagonal) {
    EACH_FREEDOM (i) {
        EACH_IN (j, 0, row_length(i, diagonal)) {
            block->at[i][j] += left.at[i] * right.at[j];
        }
    }
}

static inline Twist block_times(const SparseBlock *block, Twist twist) {
    const Freedoms in = {twist};
    Freedoms out;
    EACH_FREEDOM (i) {
        out.at[i] = freedoms_dot(block->at[i], in.at);
    }
    return out.twist;
}

static inline Twist transposed_times(const SparseBlock *block, Twist twist) {
    const Freedoms in = {twist};
    Freedoms out = {.at = {0}};
    EACH_FREEDOM (i) {
        EACH_FREEDOM (j) {
            out.at[j] += block->at[i][j] * in.at[i];
        }
    }
    return out.twist;
}

void sparse_set_identity(SparseMatrix *matrix) {
    memset(matrix->blocks.at, 0, matrix->blocks.count * sizeof *matrix->blocks.at);
    for (uint32_t rank = 0; rank < matrix->nodes.count; rank++) {
        EACH_FREEDOM (i) {
            matrix->blocks.at[matrix->starts.at[rank]].at[i][i] = 1;
        }
    }
}

void sparse_add_outer(SparseMatrix *matrix, double scale, const uint32_t *nodes, const Twist *parts,
                      uint32_t count) {
    for (uint32_t a = 0; a < count; a++) {
        const uint32_t column = matrix->nodes.at[nodes[a]].rank;
        const Freedoms right = {twist_scale(scale, parts[a])};
        add_outer(&matrix->blocks.at[matrix->starts.at[column]], (Freedoms){parts[a]}, right, true);
        for (uint32_t b = 0; b < count; b++) {
            const uint32_t row = matrix->nodes.at[nodes[b]].rank;
            if (row <= column) {
                continue;
            }
            uint32_t place = matrix->starts.at[column];
            while (matrix->ranks.at[place] != row) {
                place++;
            }
            add_outer(&matrix->blocks.at[place], (Freedoms){parts[b]}, right, false);
        }
    }
}

// The inverse of a block's own Cholesky factor, by way of L·D·Lᵀ so that no pivot waits for a
// square root. Only rounding can take a pivot below one.
static inline SparseBlock inverse_factor(const SparseBlock *block) {
    SparseBlock lower = {{{0}}};
    SparseBlock inverse = {{{0}}};
    double inverse_pivots[FREEDOMS];
    EACH_FREEDOM (i) {
        double scaled[FREEDOMS] = {0}; // the row of L·D
        double pivot = block->at[i][i];
        EACH_IN (j, 0, i) {
            scaled[j] = block->at[i][j];
            EACH_IN (k, 0, j) {
                scaled[j] -= scaled[k] * lower.at[j][k];
            }
            lower.at[i][j] = scaled[j] * inverse_pivots[j];
            pivot -= scaled[j] * lower.at[i][j];
        }
        inverse_pivots[i] = 1 / dmax(pivot, 1);
        inverse.at[i][i] = 1;
        EACH_IN (j, 0, i) {
            inverse.at[i][j] = -lower.at[i][j];
            EACH_IN (k, j + 1, i) {
                inverse.at[i][j] -= lower.at[i][k] * inverse.at[k][j];
            }
        }
    }
    EACH_FREEDOM (i) {
        const double scale = sqrt(inverse_pivots[i]);
        EACH_IN (j, 0, i + 1) {
            inverse.at[i][j] *= scale;
        }
    }
    return inverse;
}

void sparse_factor(SparseMatrix *matrix) {
    SparseBlock *blocks = matrix->blocks.at;
    const uint32_t *ranks = matrix->ranks.at;
    const uint32_t *starts = matrix->starts.at;
    for (uint32_t rank = 0; rank < matrix->nodes.count; rank++) {
        const uint32_t end = starts[rank + 1];
        const SparseBlock inverse = blocks[starts[rank]] = inverse_factor(&blocks[starts[rank]]);
        const SparseBlock divisor = transposed(&inverse);
        for (uint32_t a = starts[rank] + 1; a < end; a++) {
            EACH_FREEDOM (i) {
                const Freedoms row = row_times(blocks[a].at[i], &divisor, FREEDOMS);
                memcpy(blocks[a].at[i], row.at, sizeof row.at);
            }
        }
        // The rest of this column is part of each later column that it names.
        for (uint32_t a = starts[rank] + 1; a < end; a++) {
            const SparseBlock right = transposed(&blocks[a]);
            uint32_t place = starts[ranks[a]];
            subtract_product(&blocks[place], &blocks[a], &right, true);
            for (uint32_t b = a + 1; b < end; b++) {
                while (ranks[place] != ranks[b]) {
                    place++;
                }
                subtract_product(&blocks[place], &blocks[b], &right, false);
            }
        }
    }
}

void sparse_solve(SparseMatrix *matrix, Twist *b) {
    const SparseBlock *blocks = matrix->blocks.at;
    const uint32_t *ranks = matrix->ranks.at;
    const uint32_t *starts = matrix->starts.at;
    const uint32_t count = matrix->nodes.count;
    Twist *x = matrix->permuted.at;
    for (uint32_t rank = 0; rank < count; rank++) {
        x[rank] = b[matrix->order.at[rank]];
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        const Twist own = x[rank] = block_times(&blocks[starts[rank]], x[rank]);
        for (uint32_t a = starts[rank] + 1; a < starts[rank + 1]; a++) {
            x[ranks[a]] = twist_sub(x[ranks[a]], block_times(&blocks[a], own));
        }
    }
    for (uint32_t rank = count; rank-- > 0;) {
        Twist own = x[rank];
        for (uint32_t a = starts[rank] + 1; a < starts[rank + 1]; a++) {
            own = twist_sub(own, transposed_times(&blocks[a], x[ranks[a]]));
        }
        b[matrix->order.at[rank]] = x[rank] = transposed_times(&blocks[starts[rank]], own);
    }
}
