// The tree of boxes in space, against brute force.
#include "engine/common/random.h"
#include "geometry/tree.h"
#include "support/check.h"

#include <string.h>

enum {
    ITEMS = 300,
};

typedef struct Crowd {
    Box boxes[ITEMS];
    uint8_t reports[ITEMS][ITEMS];
} Crowd;

static float random_share(Random *random) {
    return (float)random_between(random, 0, 1);
}

static Box random_box(Random *random, Vec room) {
    Vec center;
    center.x = room.x * random_share(random);
    center.y = room.y * random_share(random);
    center.z = room.z * random_share(random);
    return box_grown((Box){center, center}, random_share(random));
}

static bool overlap(Box a, Box b) {
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y &&
           b.lower.y <= a.upper.y && a.lower.z <= b.upper.z && b.lower.z <= a.upper.z;
}

static void note_pair(void *context, uint32_t a, uint32_t b) {
    ((Crowd *)context)->reports[a < b ? a : b][a < b ? b : a]++;
}

static void check_round(Tree *tree, Crowd *crowd, const Box *before) {
    memset(crowd->reports, 0, sizeof crowd->reports);
    uint64_t visits = 0;
    for (uint32_t i = 0; i < tree->changed.count; i++) {
        visits += tree_new_overlaps(tree, tree->changed.at[i], tree, note_pair, crowd);
    }
    tree_settle(tree, visits);
    uint32_t gains = 0;
    for (uint32_t a = 0; a < ITEMS; a++) {
        for (uint32_t b = a + 1; b < ITEMS; b++) {
            const bool gained =
                overlap(crowd->boxes[a], crowd->boxes[b]) && !overlap(before[a], before[b]);
            assert_int_equal(crowd->reports[a][b], gained);
            gains += gained;
        }
    }
    assert_true(gains > 0);
}

TEST(each_new_overlap_is_reported_once) {
    static Crowd crowd;
    const Vec rooms[] = {{12, 12, 12}, {2, 2, 200}, {30, 0, 30}};
    Random random = {1};
    for (size_t room = 0; room < COUNT_OF(rooms); room++) {
        Tree tree = {0};
        TreeScratch scratch = {0};
        Box before[ITEMS];
        for (uint32_t i = 0; i < ITEMS; i++) {
            before[i] = EMPTY_BOX;
            crowd.boxes[i] = random_box(&random, rooms[room]);
            assert_true(tree_insert(&default_allocator, &tree, i, crowd.boxes[i], &scratch));
        }
        for (uint32_t round = 0; round < 8; round++) {
            assert_true(tree_tidy(&default_allocator, &tree, &scratch));
            check_round(&tree, &crowd, before);
            memcpy(before, crowd.boxes, sizeof before);
            for (uint32_t i = round; i < ITEMS; i += 1 + round) {
                crowd.boxes[i] = random_box(&random, rooms[room]);
                tree_move(&tree, i, crowd.boxes[i]);
            }
        }
        tree_free(&default_allocator, &tree);
        ARRAY_FREE(&default_allocator, scratch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_new_overlap_is_reported_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
