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

// For an event of two pieces.
static inline uint32_t event_edge_index(const Region *region, const Event *event) {
    const uint32_t side = !body_is_dynamic(&region->scene->bodies.at[event->body[0]]);
    FOR_EACH_EDGE (region, event->piece[side], index) {
        if (edge_other(edge_at(region, index), event->piece[side]) == event->piece[!side]) {
            return index;
        }
    }
    __builtin_unreachable();
}

// Sees to it that a piece has an edge to all that may come into a box.
void cover_piece(Region *region, uint32_t piece, Box needed);

// Whether any piece that strayed in one region came near one that strayed in the other.
bool covers_meet(const Region *a, const Region *b);
