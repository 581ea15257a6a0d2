#include "tool/referee/box_tree.h"

#include "engine/common/random.h"

enum {
    WIDTH = 4,
};

typedef float Floats __attribute__((vector_size(WIDTH * sizeof(float))));
typedef int32_t Flags __attribute__((vector_size(WIDTH * sizeof(int32_t))));

typedef struct BoxNode {
    Floats low_x, low_y, high_x, high_y;
} BoxNode;

typedef struct BoxItem {
    float center[2];
    uint32_t box;
} BoxItem;

static float lesser(float a, float b) {
    return a < b ? a : b;
}

static float greater(float a, float b) {
    return a > b ? a : b;
}

static void set_child(BoxTree *tree, uint32_t child, Box box) {
    BoxNode *node = &tree->nodes.at[(child - 1) / WIDTH];
    const uint32_t lane = (child - 1) % WIDTH;
    node->low_x[lane] = box.low_x;
    node->low_y[lane] = box.low_y;
    node->high_x[lane] = box.high_x;
    node->high_y[lane] = box.high_y;
}

static void refit_node(BoxTree *tree, uint32_t index) {
    const BoxNode *node = &tree->nodes.at[index];
    Box box = box_nowhere;
    for (int i = 0; i < WIDTH; i++) {
        box = (Box){lesser(box.low_x, node->low_x[i]), lesser(box.low_y, node->low_y[i]),
                    greater(box.high_x, node->high_x[i]), greater(box.high_y, node->high_y[i])};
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

// Orders the items so that each run of a power of two is compact. `room` is such a power.
static void arrange(BoxItem *items, uint32_t count, uint32_t room, Random *random) {
    while (room / 2 >= count && room > WIDTH) {
        room /= 2;
    }
    if (room <= WIDTH) {
        return;
    }
    Box box = box_nowhere;
    for (uint32_t i = 0; i < count; i++) {
        const float *center = items[i].center;
        box = (Box){lesser(box.low_x, center[0]), lesser(box.low_y, center[1]),
                    greater(box.high_x, center[0]), greater(box.high_y, center[1])};
    }
    const uint32_t half = room / 2;
    select_lowest(items, count, half, box.high_y - box.low_y > box.high_x - box.low_x, random);
    arrange(items, half, half, random);
    arrange(items + half, count - half, half, random);
}

bool box_tree_build(BoxTree *tree, const Box *boxes, uint32_t count) {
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
        const Box box = boxes[i];
        tree->items.at[i] =
            (BoxItem){{box.low_x / 2 + box.high_x / 2, box.low_y / 2 + box.high_y / 2}, i};
    }
    Random random = {count};
    arrange(tree->items.at, count, room, &random);
    for (uint32_t child = node_count; child <= WIDTH * node_count; child++) {
        set_child(tree, child, box_nowhere);
    }
    for (uint32_t i = 0; i < count; i++) {
        tree->places.at[tree->items.at[i].box] = i;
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
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t leaf = tree->first_leaf + tree->places.at[changed[i]];
        set_child(tree, leaf, boxes[changed[i]]);
        for (uint32_t node = (leaf - 1) / WIDTH; !many && node > 0; node = (node - 1) / WIDTH) {
            refit_node(tree, node);
        }
    }
    if (many) {
        refit_all(tree);
    }
}

// Level by level, so that the tests of one level's nodes do not wait for each other.
bool box_tree_search(const BoxTree *tree, const Box *box, IndexArray *found, uint64_t *work) {
    if (!ARRAY_RESERVE(&default_allocator, *found, tree->nodes.count + tree->items.count + WIDTH)) {
        return false;
    }
    const Box wanted = *box;
    uint32_t *queue = found->at;
    uint32_t head = 0;
    uint32_t tail = 1;
    queue[0] = 0;
    for (; head < tail && queue[head] < tree->first_leaf; head++) {
        const uint32_t first_child = WIDTH * queue[head] + 1;
        const BoxNode *node = &tree->nodes.at[queue[head]];
        const Flags meets = (node->low_x <= wanted.high_x) & (node->high_x >= wanted.low_x) &
                            (node->low_y <= wanted.high_y) & (node->high_y >= wanted.low_y);
        for (uint32_t i = 0; i < WIDTH; i++) {
            queue[tail] = first_child + i;
            tail -= (uint32_t)meets[i];
        }
    }
    *work += head;
    found->count = tail - head;
    for (uint32_t i = 0; i < found->count; i++) {
        queue[i] = tree->items.at[queue[head + i] - tree->first_leaf].box;
    }
    return true;
}
