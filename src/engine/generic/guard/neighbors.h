// Which pieces are near each other inside a step. The broad phase's pairs serve for as long as
// pieces stay in their fat boxes, and one that strays looks for more.
#pragma once

#include "guard/region.h"

// Makes an edge of each pair. False if memory runs out.
bool link_pairs(Commons *commons);

// Empties every list.
void unlink_edges(Commons *commons);

// Leaves the edges of the regions that have interfered as link_pairs() made them.
void restore_edges(Commons *commons);

static inline Edge *edge_at(const Region *region, uint32_t index) {
    const uint32_t common = region->commons->edges.count;
    return index < common ? &region->commons->edges.at[index] : &region->edges.at[index - common];
}

static inline uint32_t edge_other(const Edge *edge, uint32_t piece) {
    return edge->piece[edge->piece[0] == piece];
}

// Only the pieces of dynamic bodies have lists.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable.
#define FOR_EACH_EDGE(region, own, index)                                                          \
    for (uint32_t index = (region)->commons->first_edge.at[own]; index != NONE;                    \
         index = edge_at(region, index)->next[edge_at(region, index)->piece[0] != (own)])
// NOLINTEND(bugprone-macro-parentheses)

// They must have one, and the first must be of a dynamic body.
static inline Edge *find_edge(const Region *region, uint32_t piece, uint32_t other) {
    FOR_EACH_EDGE (region, piece, index) {
        if (edge_other(edge_at(region, index), piece) == other) {
            return edge_at(region, index);
        }
    }
    __builtin_unreachable();
}

// Sees to it that a piece has an edge to all that may come into a box.
void cover_piece(Region *region, uint32_t piece, Box needed);

// Whether any piece that strayed in one region came near one that strayed in the other.
bool covers_meet(const Region *a, const Region *b);
