// A sparse symmetric positive definite matrix with a block for each body, and its Cholesky factor.
//
// Bodies are eliminated in order of least degree (Tinney and Walker), so a chain or a tree makes no
// fill and costs linear time. The analysis tells the cost of factoring before any is spent.
#pragma once

#include "engine/common/scalar.h"
#include "engine/common/sort.h"
#include "engine/common/workspace.h"
#include "math/twist.h"

typedef struct SparseBlock {
    double at[FREEDOMS][FREEDOMS];
} SparseBlock;

typedef struct SparseNode {
    uint32_t first, degree, capacity; // its neighbours, in `neighbors`
    uint32_t previous, next;          // among the nodes of its degree
    uint32_t mark;
    uint32_t rank; // in the order of elimination
} SparseNode;

typedef struct SparseMatrix {
    ARRAY(SparseNode) nodes;
    IndexArray neighbors, by_degree;
    IndexArray order;          // the node of each rank
    IndexArray starts;         // by rank: where its column begins, with the diagonal
    IndexArray ranks;          // by block: its row
    ARRAY(SparseBlock) blocks; // once factored, a diagonal one holds its factor's inverse
    ARRAY(Twist) permuted;
    uint64_t cost; // of one factorisation, in products of blocks
} SparseMatrix;

// Lays out a matrix of `count` nodes. Each of `edges` is a key of two different nodes, and may
// repeat. False if memory runs out, or once factoring is seen to cost more than `most_cost`.
bool sparse_analyze(SparseMatrix *matrix, Workspace *work, uint32_t count, const KeyArray *edges,
                    uint64_t most_cost);

void sparse_set_identity(SparseMatrix *matrix);

// Adds scale·u·uᵀ, where u has these parts at these nodes, each two of which make an edge.
void sparse_add_outer(SparseMatrix *matrix, double scale, const uint32_t *nodes, const Twist *parts,
                      uint32_t count);

// The matrix must be the identity plus something positive semi-definite.
void sparse_factor(SparseMatrix *matrix);

// Replaces b, by node, with the x that has A·x = b.
void sparse_solve(SparseMatrix *matrix, Twist *b);

void sparse_free(SparseMatrix *matrix, const PhysimAllocator *allocator);
