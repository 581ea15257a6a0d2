#include "geometry/tree.h"

enum {
    NO_ITEM = -1,
    MOST_LEVELS = 16,
    FRONTIER_SIZE = 60,
    REBUILD_VISITS = 12, // what rebuilding costs a leaf, in visits to nodes
};

struct TreeEntry {
    Box box, settled;
    uint32_t item;
};

typedef union BoxParts {
    Box box;
    struct {
        float lower[DIMENSIONS], upper[DIMENSIONS];
    };
} BoxParts;

static inline Box lane_box(const TreeNode *node, uint32_t lane) {
    BoxParts parts;
    FOR_EACH_AXIS (axis) {
        parts.lower[axis] = node->lower[axis][lane];
        parts.upper[axis] = node->upper[axis][lane];
    }
    return parts.box;
}

static inline void set_lane(TreeNode *node, uint32_t lane, Box box) {
    FOR_EACH_AXIS (axis) {
        node->lower[axis][lane] = vec_at(box.lower, axis);
        node->upper[axis][lane] = vec_at(box.upper, axis);
    }
}

static inline TreeNode empty_node(void) {
    TreeNode node;
    FOR_EACH_AXIS (axis) {
        node.lower[axis] = quad_of(INFINITY);
        node.upper[axis] = quad_of(-INFINITY);
    }
    return node;
}

// Two axes at a time.
static inline Box node_box(const TreeNode *node) {
    BoxParts parts;
#pragma GCC unroll 2
    for (int i = 0; i + 1 < DIMENSIONS; i++) {
        const Quad least = quad_least_of_each(
            (Quad[4]){node->lower[i], node->lower[i + 1], -node->upper[i], -node->upper[i + 1]});
        parts.lower[i] = least[0];
        parts.lower[i + 1] = least[1];
        parts.upper[i] = -least[2];
        parts.upper[i + 1] = -least[3];
    }
    return parts.box;
}

static inline QuadMask lanes_overlapping(const TreeNode *node, Box box) {
    QuadMask all = ~(QuadMask){0};
    FOR_EACH_AXIS (axis) {
        all &= (node->lower[axis] <= vec_at(box.upper, axis)) &
               (node->upper[axis] >= vec_at(box.lower, axis));
    }
    return all;
}

static inline QuadMask lanes_differing(const TreeNode *a, const TreeNode *b) {
    QuadMask any = {0};
    FOR_EACH_AXIS (axis) {
        any |= (a->lower[axis] != b->lower[axis]) | (a->upper[axis] != b->upper[axis]);
    }
    return any;
}

void tree_free(const PhysimAllocator *allocator, Tree *tree) {
    ARRAY_FREE(allocator, tree->nodes);
    ARRAY_FREE(allocator, tree->settled);
    ARRAY_FREE(allocator, tree->is_changed);
    ARRAY_FREE(allocator, tree->changed);
    ARRAY_FREE(allocator, tree->items);
    ARRAY_FREE(allocator, tree->leaves);
}

static void mark_changed(Tree *tree, uint32_t bucket) {
    if (!tree->is_changed.at[bucket]) {
        tree->is_changed.at[bucket] = true;
        tree->changed.at[tree->changed.count++] = bucket;
    }
}

static void tighten(Tree *tree) {
    tree->tally.moves = 0;
    for (uint32_t node = tree->nodes.count; node-- > 1;) {
        set_lane(&tree->nodes.at[(node - 1) / 4], (node - 1) % 4, node_box(&tree->nodes.at[node]));
    }
}

// What is sorted while building: a leaf's centre, and where its entry is.
typedef struct Center {
    union {
        Vec point;
        float on[DIMENSIONS];
    };
    uint32_t entry;
} Center;

// Puts the `rank` least on an axis first. The inner loop has no branch to mispredict.
static void select_least(Center *centers, uint32_t count, uint32_t rank, int axis) {
    while (count > 1 && rank > 0 && rank < count) {
        const float a = centers[0].on[axis];
        const float b = centers[count / 2].on[axis];
        const float pivot = maxf(minf(a, b), minf(maxf(a, b), centers[count - 1].on[axis]));
        uint32_t below = 0;
        for (int with_equals = 0; with_equals < 2 && below == 0; with_equals++) {
            for (uint32_t i = 0; i < count; i++) {
                const Center center = centers[i];
                centers[i] = centers[below];
                centers[below] = center;
                below += with_equals ? !(center.on[axis] > pivot) : center.on[axis] < pivot;
            }
            if (with_equals && rank <= below) {
                return; // all of those equal the pivot
            }
        }
        if (rank <= below) {
            count = below;
        } else {
            centers += below;
            count -= below;
            rank -= below;
        }
    }
}

// Orders leaves so that each aligned run of 2^k is compact, by splitting the longest side.
// NOLINTNEXTLINE(misc-no-recursion): it halves `span` each time.
static void order_leaves(Center *centers, uint32_t count, uint32_t span) {
    while (span / 2 >= count) {
        span /= 2;
    }
    if (span <= 4) {
        return;
    }
    Box bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        bounds = box_union(bounds, (Box){centers[i].point, centers[i].point});
    }
    const Vec size = vec_sub(bounds.upper, bounds.lower);
    int longest = 0;
    FOR_EACH_AXIS (axis) {
        longest = vec_at(size, axis) > vec_at(size, longest) ? axis : longest;
    }
    select_least(centers, count, span / 2, longest);
    order_leaves(centers, span / 2, span / 2);
    order_leaves(centers + span / 2, count - span / 2, span / 2);
}

static bool reserve_buckets(const PhysimAllocator *allocator, Tree *tree, uint32_t first_bucket,
                            uint32_t buckets) {
    return ARRAY_RESERVE(allocator, tree->nodes, first_bucket + buckets) &&
           ARRAY_RESERVE(allocator, tree->settled, buckets) &&
           ARRAY_RESERVE(allocator, tree->is_changed, buckets) &&
           ARRAY_RESERVE(allocator, tree->changed, buckets) &&
           ARRAY_RESERVE(allocator, tree->items, 4 * buckets);
}

// Adds a leaf after the last, into memory that is reserved, and leaves the nodes above it alone.
static void append_leaf(Tree *tree, const struct TreeEntry *entry) {
    const uint32_t leaf = tree->items.count++;
    if (leaf % 4 == 0) {
        tree->nodes.at[tree->nodes.count++] = empty_node();
        tree->settled.at[tree->settled.count++] = empty_node();
        tree->is_changed.at[tree->is_changed.count++] = false;
    }
    tree->items.at[leaf] = entry->item;
    tree->leaves.at[entry->item] = leaf;
    set_lane(&tree->nodes.at[tree->tally.first_bucket + leaf / 4], leaf % 4, entry->box);
    set_lane(&tree->settled.at[leaf / 4], leaf % 4, entry->settled);
}

static uint32_t collect_entries(const Tree *tree, struct TreeEntry *entries, Center *centers) {
    uint32_t count = 0;
    for (uint32_t leaf = 0; leaf < tree->items.count; leaf++) {
        if (tree->items.at[leaf] != (uint32_t)NO_ITEM) {
            const Box box =
                lane_box(&tree->nodes.at[tree->tally.first_bucket + leaf / 4], leaf % 4);
            const Vec center = vec_add(box.lower, box.upper);
            entries[count] = (struct TreeEntry){
                box, lane_box(&tree->settled.at[leaf / 4], leaf % 4), tree->items.at[leaf]};
            centers[count] = (Center){.point = center, .entry = count};
            count++;
        }
    }
    return count;
}

// Leaves room for at least one more leaf.
static bool rebuild(const PhysimAllocator *allocator, Tree *tree, TreeScratch *scratch) {
    const uint32_t most = tree->items.count;
    uint32_t first_bucket = 0;
    while (4 * (3 * first_bucket + 1) <= most) {
        first_bucket = 4 * first_bucket + 1;
    }
    if (!ARRAY_RESERVE(allocator, *scratch, most + most / 2 + 1) ||
        !reserve_buckets(allocator, tree, first_bucket, most / 4 + 1)) {
        return false;
    }
    Center *centers = (Center *)(scratch->at + most);
    const uint32_t count = collect_entries(tree, scratch->at, centers);
    if (count > 0) {
        order_leaves(centers, count, 4 * (3 * first_bucket + 1));
    }
    tree->tally = (struct TreeTally){.first_bucket = first_bucket};
    tree->settled.count = tree->is_changed.count = tree->changed.count = tree->items.count = 0;
    for (tree->nodes.count = 0; tree->nodes.count < first_bucket; tree->nodes.count++) {
        tree->nodes.at[tree->nodes.count] = empty_node();
    }
    for (uint32_t i = 0; i < count; i++) {
        append_leaf(tree, &scratch->at[centers[i].entry]);
    }
    for (uint32_t bucket = 0; bucket < tree->settled.count; bucket++) {
        if (quad_bits(lanes_differing(&tree->nodes.at[first_bucket + bucket],
                                      &tree->settled.at[bucket]))) {
            mark_changed(tree, bucket);
        }
    }
    tighten(tree);
    return true;
}

void tree_move(Tree *tree, uint32_t item, Box box) {
    const uint32_t leaf = tree->leaves.at[item];
    uint32_t node = tree->tally.first_bucket + leaf / 4;
    set_lane(&tree->nodes.at[node], leaf % 4, box);
    mark_changed(tree, leaf / 4);
    tree->tally.moves++;
    for (; node > 0; node = (node - 1) / 4) {
        TreeNode *parent = &tree->nodes.at[(node - 1) / 4];
        const Box above = lane_box(parent, (node - 1) % 4);
        if (box_contains(above, box)) {
            break;
        }
        set_lane(parent, (node - 1) % 4, box_union(above, box));
    }
}

bool tree_insert(const PhysimAllocator *allocator, Tree *tree, uint32_t item, Box box,
                 TreeScratch *scratch) {
    const bool full = tree->items.count == 4 * (3 * tree->tally.first_bucket + 1);
    if ((full && !rebuild(allocator, tree, scratch)) ||
        !reserve_buckets(allocator, tree, tree->tally.first_bucket, tree->items.count / 4 + 1) ||
        !ARRAY_RESERVE(allocator, tree->leaves, item + 1)) {
        return false;
    }
    while (tree->leaves.count <= item) {
        tree->leaves.at[tree->leaves.count++] = (uint32_t)NO_ITEM;
    }
    append_leaf(tree, &(struct TreeEntry){EMPTY_BOX, EMPTY_BOX, item});
    tree_move(tree, item, box);
    // A leaf at the end is far from its neighbours in the world, so a few dozen call for order.
    tree->tally.waste += 32 * REBUILD_VISITS;
    return true;
}

void tree_remove(Tree *tree, uint32_t item) {
    const uint32_t leaf = tree->leaves.at[item];
    set_lane(&tree->nodes.at[tree->tally.first_bucket + leaf / 4], leaf % 4, EMPTY_BOX);
    set_lane(&tree->settled.at[leaf / 4], leaf % 4, EMPTY_BOX);
    tree->items.at[leaf] = (uint32_t)NO_ITEM;
    tree->tally.waste += 2 * REBUILD_VISITS;
}

Box tree_settled_box(const Tree *tree, uint32_t item) {
    return lane_box(&tree->settled.at[tree->leaves.at[item] / 4], tree->leaves.at[item] % 4);
}

void tree_set_settled_box(Tree *tree, uint32_t item, Box box) {
    const uint32_t leaf = tree->leaves.at[item];
    set_lane(&tree->settled.at[leaf / 4], leaf % 4, box);
    mark_changed(tree, leaf / 4);
}

void tree_forget(Tree *tree, uint32_t item) {
    tree_set_settled_box(tree, item, EMPTY_BOX);
}

bool tree_tidy(const PhysimAllocator *allocator, Tree *tree, TreeScratch *scratch) {
    if (tree->tally.waste > (float)REBUILD_VISITS * (float)tree->items.count) {
        return rebuild(allocator, tree, scratch);
    }
    if (16 * (size_t)tree->tally.moves > tree->items.count) {
        tighten(tree);
    }
    return true;
}

// Nodes of one level that a search has reached. Taking a level at a time leaves the processor
// nothing to wait for and few branches to guess.
typedef struct Frontier {
    uint32_t count, taken;
    uint32_t nodes[FRONTIER_SIZE + 4];
} Frontier;

typedef struct Search {
    const Tree *tree;
    Box box;
    uint32_t level, visits;
    Frontier levels[MOST_LEVELS];
} Search;

static inline void search_begin(Search *search, const Tree *tree, Box box) {
    search->tree = tree;
    search->box = box;
    search->level = search->visits = 0;
    search->levels[0].count = tree->items.count > 0;
    search->levels[0].taken = 0;
    search->levels[0].nodes[0] = 0;
}

// Adds to `below` the children that overlap the box, until it is full or `above` is used up.
static inline void descend(const Search *search, Frontier *above, Frontier *below) {
    typedef uint32_t Four __attribute__((vector_size(16)));
    static const Four children[16] = {{0},    {1},       {2},       {1, 2},      {3},    {1, 3},
                                      {2, 3}, {1, 2, 3}, {4},       {1, 4},      {2, 4}, {1, 2, 4},
                                      {3, 4}, {1, 3, 4}, {2, 3, 4}, {1, 2, 3, 4}};
    const uint64_t set_bits = 0x4332322132212110; // of each nibble's value
    const TreeNode *nodes = search->tree->nodes.at;
    const Box box = search->box;
    const uint32_t end = above->count;
    uint32_t taken = above->taken;
    uint32_t count = 0;
    for (; taken < end && count <= FRONTIER_SIZE; taken++) {
        const uint32_t node = above->nodes[taken];
        const uint32_t hits = quad_bits(lanes_overlapping(&nodes[node], box));
        const Four found = children[hits] + 4 * node;
        __builtin_memcpy(&below->nodes[count], &found, sizeof found);
        count += (uint32_t)(set_bits >> 4 * hits) & 15U;
    }
    above->taken = taken;
    below->count = count;
    below->taken = 0;
}

// The next few nodes of the bottom level whose boxes overlap the search's, or NULL. An infinite box
// overlaps even empty ones, so they may lie past the last bucket.
static inline const Frontier *search_next(Search *search) {
    for (;;) {
        Frontier *frontier = &search->levels[search->level];
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): descend() set both.
        if (frontier->taken == frontier->count) {
            if (search->level == 0) {
                return NULL;
            }
            search->level--;
        } else if (frontier->nodes[0] >= search->tree->tally.first_bucket) {
            frontier->taken = frontier->count;
            search->visits += frontier->count;
            return frontier;
        } else {
            descend(search, frontier, &search->levels[++search->level]);
            search->visits += frontier->taken;
        }
    }
}

static inline bool is_item(const Tree *tree, uint32_t leaf) {
    return leaf < tree->items.count && tree->items.at[leaf] != (uint32_t)NO_ITEM;
}

void tree_query(const Tree *tree, Box box, TreeVisitor *visit, void *context) {
    Search search;
    search_begin(&search, tree, box);
    for (const Frontier *found; (found = search_next(&search));) {
        for (uint32_t i = 0; i < found->count && found->nodes[i] < tree->nodes.count; i++) {
            const uint32_t first_leaf = 4 * (found->nodes[i] - tree->tally.first_bucket);
            uint32_t hits = quad_bits(lanes_overlapping(&tree->nodes.at[found->nodes[i]], box));
            for (; hits; hits &= hits - 1) {
                const uint32_t leaf = first_leaf + lowest_bit(hits);
                if (is_item(tree, leaf) && !visit(context, tree->items.at[leaf])) {
                    return;
                }
            }
        }
    }
}

// Bit 4i + j is set if leaf i of one bucket overlaps leaf j of the other.
static inline uint32_t overlap_matrix(const TreeNode *ours, const TreeNode *theirs) {
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++) {
        bits |= quad_bits(lanes_overlapping(theirs, lane_box(ours, i))) << 4 * i;
    }
    return bits;
}

uint32_t tree_new_overlaps(const Tree *tree, uint32_t bucket, const Tree *other,
                           TreePairVisitor *visit, void *context) {
    const TreeNode now = tree->nodes.at[tree->tally.first_bucket + bucket];
    const TreeNode before = tree->settled.at[bucket];
    const uint32_t above_diagonal = 0x08ce;
    Search search;
    search_begin(&search, other, node_box(&now));
    for (const Frontier *found; (found = search_next(&search));) {
        for (uint32_t i = 0; i < found->count && found->nodes[i] < other->nodes.count; i++) {
            const uint32_t theirs = found->nodes[i] - other->tally.first_bucket;
            if (other == tree && theirs < bucket && tree->is_changed.at[theirs]) {
                continue;
            }
            uint32_t gained = overlap_matrix(&now, &other->nodes.at[found->nodes[i]]) &
                              ~overlap_matrix(&before, &other->settled.at[theirs]) &
                              (other == tree && theirs == bucket ? above_diagonal : UINT32_MAX);
            for (; gained; gained &= gained - 1) {
                const uint32_t leaf = 4 * bucket + lowest_bit(gained) / 4;
                const uint32_t other_leaf = 4 * theirs + lowest_bit(gained) % 4;
                if (is_item(tree, leaf) && is_item(other, other_leaf)) {
                    visit(context, tree->items.at[leaf], other->items.at[other_leaf]);
                }
            }
        }
    }
    return search.visits;
}

void tree_settle(Tree *tree, uint64_t visits) {
    const float searches = (float)tree->changed.count;
    for (uint32_t i = 0; i < tree->changed.count; i++) {
        const uint32_t bucket = tree->changed.at[i];
        tree->settled.at[bucket] = tree->nodes.at[tree->tally.first_bucket + bucket];
        tree->is_changed.at[bucket] = false;
    }
    tree->changed.count = 0;
    if (visits == 0) {
        return;
    }
    // A search in a good tree costs no more than this, even if the first few happened to.
    const float ceiling = 64;
    const float cost = minf((float)visits / searches, ceiling);
    tree->tally.fresh_cost = tree->tally.fresh_cost > 0 ? tree->tally.fresh_cost : cost;
    tree->tally.waste += maxf((float)visits - tree->tally.fresh_cost * searches, 0);
}
