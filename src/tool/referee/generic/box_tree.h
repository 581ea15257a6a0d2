// A packed tree over a fixed number of boxes, four children to a node. A box that changes is
// refitted in place, and the owner rebuilds the tree when searches have grown dear.
#pragma once

#include "engine/common/memory.h"

#include "tool/referee/generic/bounds.h"

// Zeroed, it is empty.
typedef struct BoxTree {
    ARRAY(struct BoxNode) nodes; // node n has the children 4n + 1 to 4n + 4
    ARRAY(struct BoxItem) items; // in the order of the leaves
    IndexArray places;           // of each box among the items
    uint32_t first_box;          // it holds the boxes from this one on
    uint32_t first_leaf;         // the number that a node would have in place of item 0
} BoxTree;

// Over `count` boxes from `first` on. False for want of memory, which only the first build needs.
bool box_tree_build(BoxTree *tree, const Box *boxes, uint32_t first, uint32_t count);
void box_tree_free(BoxTree *tree);

// Takes the new boxes of those listed, and passes over any that it does not hold.
void box_tree_refit(BoxTree *tree, const Box *boxes, const uint32_t *changed, uint32_t count);

// Adds to `found` the boxes that meet this one, and the nodes that it read to `work`.
// False for want of memory.
bool box_tree_search(const BoxTree *tree, const Box *box, IndexArray *found, uint64_t *work);
