#include "tool/referee/generic/box_tree.h"

#include "engine/common/random.h"

enum {
    WIDTH = 4,
};

typedef float Floats __attribute__((vector_size(WIDTH * sizeof(float))));
typedef int32_t Flags __attribute__((vector_size(WIDTH * sizeof(int32_t))));

typedef struct BoxNode {
    Floats low[DIMENSIONS], high[DIMENSIONS];
} BoxNode;

typedef struct BoxItem {
    float center[DIMENSIONS];
    uint32_t box;
} BoxItem;

static inline void set_child(BoxTree *tree, uint32_t child, Box box) {
    BoxNode *node = &tree->nodes.at[(child - 1) / WIDTH];
    const uint32_t lane = (child - 1) % WIDTH;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        node->low[axis][lane] = box.low[axis];
        node->high[axis][lane] = box.high[axis];
    }
}

static void refit_node(BoxTree *tree, uint32_t index) {
    const BoxNode *node = &tree->nodes.at[index];
    Box box = box_nowhere();
    for (int i = 0; i < WIDTH; i++) {
        for (int axis = 0; axis < DIMENSIONS; axis++) {
            box.low[axis] = minf(box.low[axis], node->low[axis][i]);
            box.high[axis] = maxf(box.high[axis], node->high[axis][i]);
        }
    }
    set_child(tree, index, box);
}

static void refit_all(BoxTree *tree) {
    for (uint32_t node = tree->nodes.count - 1; node > 0; node--) {
        refit_node(tree, node);
    }
}

// Moves the items that lie below `pivot`, or at it if `inclusive`, to the front, with no branch
// that depends on them. Returns how many there are.
static uint32_t partition(BoxItem *items, uint32_t count, int axis, float pivot, bool inclusive) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const BoxItem item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += inclusive ? item.center[axis] <= pivot : item.center[axis] < pivot;
    }
    return front;
}

// Brings the `wanted` lowest items along an axis to the front.
static void select_lowest(BoxItem *items, uint32_t count, uint32_t wanted, int axis,
                          Random *random) {
    while (wanted > 0 && wanted < count) {
        const float pivot = items[random_below(random, count)].center[axis];
        uint32_t front = partition(items, count, axis, pivot, false);
        if (front > wanted) {
            count = front;
            continue;
        }
        if (front == 0) {
            front = partition(items, count, axis, pivot, true);
        }
        items += front;
        count -= front;
        wanted -= front < wanted ? front : wanted;
    }
}

static int widest_axis(const BoxItem *items, uint32_t count) {
    Box box = box_nowhere();
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < DIMENSIONS; axis++) {
            box.low[axis] = minf(box.low[axis], items[i].center[axis]);
            box.high[axis] = maxf(box.high[axis], items[i].center[axis]);
        }
    }
    int widest = 0;
    for (int axis = 1; axis < DIMENSIONS; axis++) {
        const bool wider = box.high[axis] - box.low[axis] > box.high[widest] - box.low[widest];
        widest = wider ? axis : widest;
    }
    return widest;
}

// Orders the items so that each run of a power of two is compact. `room` is such a power.
static void arrange(BoxItem *items, uint32_t count, uint32_t room, Random *random) {
    while (room / 2 >= count && room > WIDTH) {
        room /= 2;
    }
    if (room <= WIDTH) {
        return;
    }
    const uint32_t half = room / 2;
    select_lowest(items, count, half, widest_axis(items, count), random);
    arrange(items, half, half, random);
    arrange(items + half, count - half, half, random);
}

bool box_tree_build(BoxTree *tree, const Box *boxes, uint32_t first, uint32_t count) {
    tree->first_box = first;
    uint32_t room = WIDTH;
    for (tree->first_leaf = 1; room < count; room *= WIDTH) {
        tree->first_leaf += room;
    }
    // Nodes of the lowest level that would be wholly empty are left out.
    const uint32_t leaves = count / WIDTH * WIDTH + (count < room ? WIDTH : 0);
    const uint32_t node_count = (tree->first_leaf - 1 + leaves) / WIDTH;
    if (!ARRAY_RESIZE(&default_allocator, tree->nodes, node_count) ||
        !ARRAY_RESIZE(&default_allocator, tree->items, count) ||
        !ARRAY_RESIZE(&default_allocator, tree->places, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Box *box = &boxes[first + i];
        tree->items.at[i].box = first + i;
        for (int axis = 0; axis < DIMENSIONS; axis++) {
            tree->items.at[i].center[axis] = box->low[axis] / 2 + box->high[axis] / 2;
        }
    }
    Random random = {count};
    arrange(tree->items.at, count, room, &random);
    for (uint32_t child = node_count; child <= WIDTH * node_count; child++) {
        set_child(tree, child, box_nowhere());
    }
    for (uint32_t i = 0; i < count; i++) {
        tree->places.at[tree->items.at[i].box - first] = i;
        set_child(tree, tree->first_leaf + i, boxes[tree->items.at[i].box]);
    }
    refit_all(tree);
    return true;
}

void box_tree_free(BoxTree *tree) {
    ARRAY_FREE(&default_allocator, tree->nodes);
    ARRAY_FREE(&default_allocator, tree->items);
    ARRAY_FREE(&default_allocator, tree->places);
}

void box_tree_refit(BoxTree *tree, const Box *boxes, const uint32_t *changed, uint32_t count) {
    const bool many = count > tree->nodes.count / 8;
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = changed[i] - tree->first_box;
        if (own >= tree->places.count) {
            continue;
        }
        any = true;
        const uint32_t leaf = tree->first_leaf + tree->places.at[own];
        set_child(tree, leaf, boxes[changed[i]]);
        for (uint32_t node = (leaf - 1) / WIDTH; !many && node > 0; node = (node - 1) / WIDTH) {
            refit_node(tree, node);
        }
    }
    if (many && any) {
        refit_all(tree);
    }
}

// Level by level, so that the tests of one level's nodes do not wait for each other.
bool box_tree_search(const BoxTree *tree, const Box *box, IndexArray *found, uint64_t *work) {
    if (!ARRAY_RESERVE(&default_allocator, *found,
                       found->count + tree->nodes.count + tree->items.count + WIDTH)) {
        return false;
    }
    const Box wanted = *box;
    uint32_t *queue = found->at + found->count;
    uint32_t head = 0;
    uint32_t tail = 1;
    queue[0] = 0;
    for (; head < tail && queue[head] < tree->first_leaf; head++) {
        const uint32_t first_child = WIDTH * queue[head] + 1;
        const BoxNode *node = &tree->nodes.at[queue[head]];
        Flags meets = (node->low[0] <= wanted.high[0]) & (node->high[0] >= wanted.low[0]);
        for (int axis = 1; axis < DIMENSIONS; axis++) {
            meets &=
                (node->low[axis] <= wanted.high[axis]) & (node->high[axis] >= wanted.low[axis]);
        }
        for (uint32_t i = 0; i < WIDTH; i++) {
            queue[tail] = first_child + i;
            tail -= (uint32_t)meets[i];
        }
    }
    *work += head;
    found->count += tail - head;
    for (uint32_t i = 0; i < tail - head; i++) {
        queue[i] = tree->items.at[queue[head + i] - tree->first_leaf].box;
    }
    return true;
}
