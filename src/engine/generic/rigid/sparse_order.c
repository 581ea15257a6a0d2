// The order of elimination, and where the factor has blocks.
#include "rigid/sparse.h"

#include <string.h>

static void enter_by_degree(SparseMatrix *matrix, uint32_t index) {
    SparseNode *node = &matrix->nodes.at[index];
    node->previous = NONE;
    node->next = matrix->by_degree.at[node->degree];
    if (node->next != NONE) {
        matrix->nodes.at[node->next].previous = index;
    }
    matrix->by_degree.at[node->degree] = index;
}

static void leave_by_degree(SparseMatrix *matrix, uint32_t index) {
    const SparseNode *node = &matrix->nodes.at[index];
    *(node->previous == NONE ? &matrix->by_degree.at[node->degree]
                             : &matrix->nodes.at[node->previous].next) = node->next;
    if (node->next != NONE) {
        matrix->nodes.at[node->next].previous = node->previous;
    }
}

// Drops the node's repeated neighbours and `dropped`, and leaves the rest with `mark`.
static void mark_neighbors(SparseMatrix *matrix, SparseNode *node, uint32_t dropped,
                           uint32_t mark) {
    uint32_t *list = matrix->neighbors.at + node->first;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < node->degree; i++) {
        const uint32_t other = list[i];
        list[kept] = other;
        kept += other != dropped && matrix->nodes.at[other].mark != mark;
        matrix->nodes.at[other].mark = mark;
    }
    node->degree = kept;
}

static bool build_graph(SparseMatrix *matrix, Workspace *work, uint32_t count,
                        const KeyArray *edges) {
    if (!WORK_RESIZE(work, matrix->nodes, count) || !WORK_RESIZE(work, matrix->by_degree, count) ||
        !WORK_RESIZE(work, matrix->order, count) || !WORK_RESIZE(work, matrix->starts, count + 1) ||
        !WORK_RESIZE(work, matrix->permuted, count) ||
        !WORK_RESIZE(work, matrix->neighbors, 2 * (size_t)edges->count + 1)) {
        return false;
    }
    SparseNode *nodes = matrix->nodes.at;
    memset(nodes, 0, count * sizeof *nodes);
    memset(matrix->by_degree.at, 0xff, count * sizeof *matrix->by_degree.at);
    for (uint32_t i = 0; i < edges->count; i++) {
        nodes[key_high(edges->at[i])].capacity++;
        nodes[key_low(edges->at[i])].capacity++;
    }
    for (uint32_t i = 1; i < count; i++) {
        nodes[i].first = nodes[i - 1].first + nodes[i - 1].capacity;
    }
    for (uint32_t i = 0; i < edges->count; i++) {
        const uint32_t a = key_high(edges->at[i]);
        const uint32_t b = key_low(edges->at[i]);
        matrix->neighbors.at[nodes[a].first + nodes[a].degree++] = b;
        matrix->neighbors.at[nodes[b].first + nodes[b].degree++] = a;
    }
    for (uint32_t i = 0; i < count; i++) {
        mark_neighbors(matrix, &nodes[i], NONE, i + 1);
        enter_by_degree(matrix, i);
    }
    return true;
}

static bool make_room(SparseMatrix *matrix, Workspace *work, SparseNode *node, uint32_t wanted) {
    if (wanted <= node->capacity) {
        return true;
    }
    const uint32_t first = matrix->neighbors.count;
    if (!WORK_RESIZE(work, matrix->neighbors, first + 2 * (size_t)wanted)) {
        return false;
    }
    memcpy(matrix->neighbors.at + first, matrix->neighbors.at + node->first,
           node->degree * sizeof *matrix->neighbors.at);
    node->first = first;
    node->capacity = 2 * wanted;
    return true;
}

// Eliminating a node joins all its neighbours to each other.
static bool eliminate(SparseMatrix *matrix, Workspace *work, uint32_t index, uint32_t *mark) {
    SparseNode *nodes = matrix->nodes.at;
    const SparseNode gone = nodes[index];
    for (uint32_t i = 0; i < gone.degree; i++) {
        const uint32_t neighbor = matrix->neighbors.at[gone.first + i];
        SparseNode *node = &nodes[neighbor];
        leave_by_degree(matrix, neighbor);
        node->mark = ++*mark;
        mark_neighbors(matrix, node, index, *mark);
        if (!make_room(matrix, work, node, node->degree + gone.degree - 1)) {
            return false;
        }
        for (uint32_t k = 0; k < gone.degree; k++) {
            const uint32_t other = matrix->neighbors.at[gone.first + k];
            if (nodes[other].mark != *mark) {
                matrix->neighbors.at[node->first + node->degree++] = other;
            }
        }
        enter_by_degree(matrix, neighbor);
    }
    return true;
}

// Each column has a block for each neighbour that its node had when it went, by rising rank.
static bool lay_out_columns(SparseMatrix *matrix, Workspace *work) {
    const uint32_t count = matrix->nodes.count;
    if (!WORK_RESIZE(work, matrix->ranks, matrix->starts.at[count]) ||
        !WORK_RESIZE(work, matrix->blocks, matrix->starts.at[count])) {
        return false;
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        const SparseNode *node = &matrix->nodes.at[matrix->order.at[rank]];
        uint32_t *column = matrix->ranks.at + matrix->starts.at[rank];
        column[0] = rank;
        for (uint32_t i = 0; i < node->degree; i++) {
            const uint32_t row = matrix->nodes.at[matrix->neighbors.at[node->first + i]].rank;
            uint32_t place = i + 1;
            for (; column[place - 1] > row; place--) {
                column[place] = column[place - 1];
            }
            column[place] = row;
        }
    }
    return true;
}

bool sparse_analyze(SparseMatrix *matrix, Workspace *work, uint32_t count, const KeyArray *edges,
                    uint64_t most_cost) {
    matrix->cost = 0;
    if (!build_graph(matrix, work, count, edges)) {
        return false;
    }
    uint32_t mark = count;
    uint32_t degree = 0;
    matrix->starts.at[0] = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        degree -= degree > 0; // an elimination takes at most one from the least
        while (matrix->by_degree.at[degree] == NONE) {
            degree++;
        }
        const uint32_t index = matrix->by_degree.at[degree];
        leave_by_degree(matrix, index);
        matrix->order.at[rank] = index;
        matrix->nodes.at[index].rank = rank;
        matrix->starts.at[rank + 1] = matrix->starts.at[rank] + 1 + degree;
        matrix->cost += (uint64_t)(degree + 1) * (degree + 2) / 2;
        if (matrix->cost > most_cost || !eliminate(matrix, work, index, &mark)) {
            return false;
        }
    }
    return lay_out_columns(matrix, work);
}

void sparse_free(SparseMatrix *matrix, const PhysimAllocator *allocator) {
    RawArray *arrays[] = {&matrix->nodes.raw,  &matrix->neighbors.raw, &matrix->by_degree.raw,
                          &matrix->order.raw,  &matrix->starts.raw,    &matrix->ranks.raw,
                          &matrix->blocks.raw, &matrix->permuted.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(allocator, arrays[i]);
    }
}
