// A packed tree over a fixed number of boxes, four children to a node. A box that changes is
// refitted in place, and the owner rebuilds the tree when searches have grown dear.
#pragma once

#include "engine/common/memory.h"

#include <math.h>

typedef struct Box {
    float low_x, low_y, high_x, high_y;
} Box;

static const Box box_nowhere = {INFINITY, INFINITY, -INFINITY, -INFINITY};

static inline bool boxes_meet(const Box *a, const Box *b) {
    return (a->low_x <= b->high_x) & (b->low_x <= a->high_x) & (a->low_y <= b->high_y) &
           (b->low_y <= a->high_y);
}

// Zeroed, it is empty.
typedef struct BoxTree {
    ARRAY(struct BoxNode) nodes; // node n has the children 4n + 1 to 4n + 4
    ARRAY(struct BoxItem) items; // in the order of the leaves
    IndexArray places;           // of each box among the items
    uint32_t first_leaf;         // the number that a node would have in place of item 0
} BoxTree;

// False for want of memory, which only the first build needs.
bool box_tree_build(BoxTree *tree, const Box *boxes, uint32_t count);
void box_tree_free(BoxTree *tree);

// Takes the new boxes of those listed.
void box_tree_refit(BoxTree *tree, const Box *boxes, const uint32_t *changed, uint32_t count);

// Replaces `found` with the boxes that meet this one, and adds the nodes that it read to `work`.
// False for want of memory.
bool box_tree_search(const BoxTree *tree, const Box *box, IndexArray *found, uint64_t *work);
