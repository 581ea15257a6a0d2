// A dynamic tree of boxes: four children a node, in one array with no pointers.
//
// A box that moves only enlarges the nodes above it. The tree is tightened after many moves, and
// rebuilt once searches have wasted as much work as that costs. Its shape affects no result.
// It also remembers each box as it was at the last tree_settle(), so that it can report only the
// overlaps that are new.
#pragma once

#include "engine/common/memory.h"
#include "engine/common/quad.h"
#include "geometry/box.h"

typedef struct TreeNode {
    Quad lower[DIMENSIONS], upper[DIMENSIONS];
} TreeNode;

// Node i has the children 4i + 1 to 4i + 4. A node of the bottom level is a bucket, and holds
// leaves.
typedef struct Tree {
    ARRAY(TreeNode) nodes;
    ARRAY(TreeNode) settled; // by bucket
    ARRAY(bool) is_changed;  // by bucket
    IndexArray changed;      // the buckets whose boxes differ from `settled`
    IndexArray items;        // by leaf
    IndexArray leaves;       // by item
    struct TreeTally {
        uint32_t first_bucket;
        uint32_t moves;   // since it was last tight
        float fresh_cost; // nodes visited a search, when the tree was new
        float waste;      // visits beyond that since then
    } tally;
} Tree;

void tree_free(const PhysimAllocator *allocator, Tree *tree);

// Scratch memory for rebuilding.
typedef ARRAY(struct TreeEntry) TreeScratch;

// Those that return bool are false when memory runs out.
bool tree_insert(const PhysimAllocator *allocator, Tree *tree, uint32_t item, Box box,
                 TreeScratch *scratch);
void tree_remove(Tree *tree, uint32_t item);
void tree_move(Tree *tree, uint32_t item, Box box);

// Makes all of the item's overlaps count as new.
void tree_forget(Tree *tree, uint32_t item);

// The item's box at the last tree_settle().
Box tree_settled_box(const Tree *tree, uint32_t item);
void tree_set_settled_box(Tree *tree, uint32_t item, Box box);

// Tightens or rebuilds the tree if that would pay.
bool tree_tidy(const PhysimAllocator *allocator, Tree *tree, TreeScratch *scratch);

// Returns false to end the search.
typedef bool TreeVisitor(void *context, uint32_t item);
void tree_query(const Tree *tree, Box box, TreeVisitor *visit, void *context);

// Reports the overlaps with `other` that the leaves of one changed bucket have gained. `other` may
// be the same tree, and then two changed buckets report their overlaps once. Returns the nodes
// visited.
typedef void TreePairVisitor(void *context, uint32_t item, uint32_t other_item);
uint32_t tree_new_overlaps(const Tree *tree, uint32_t bucket, const Tree *other,
                           TreePairVisitor *visit, void *context);

// Takes the boxes as they are now for known. `visits` is the sum from searching the tree itself.
void tree_settle(Tree *tree, uint64_t visits);
