// A tree under random changes, against a plain list of boxes.
#include "geometry/tree.h"
#include "support/check.h"
#include "support/oracle.h"

#include <string.h>

enum {
    ITEMS = 200,
};

// An item that is not in the tree has empty boxes.
typedef struct Model {
    Tree tree;
    Box now[ITEMS], settled[ITEMS];
    uint8_t found[ITEMS][ITEMS];
} Model;

static Box random_box(Random *random) {
    const DVec center = oracle_random_point(random, 10);
    // Some share a centre, which is the hard case for building.
    return box_at(random_below(random, 8) ? center : (DVec){1, 1},
                  box_of_radius((float)random_between(random, 0.1, 1.5)));
}

static void change_item(Model *model, Random *random, TreeScratch *scratch) {
    const uint32_t item = random_below(random, ITEMS);
    const uint32_t choice = random_below(random, 10);
    if (model->now[item].lower.x == INFINITY) {
        model->now[item] = random_box(random);
        assert_true(tree_insert(&default_allocator, &model->tree, item, model->now[item], scratch));
    } else if (choice < 2) {
        model->now[item] = model->settled[item] = EMPTY_BOX;
        tree_remove(&model->tree, item);
    } else if (choice == 2) {
        model->settled[item] = EMPTY_BOX;
        tree_forget(&model->tree, item);
    } else {
        model->now[item] = choice < 6 ? random_box(random) : box_grown(model->now[item], 0.1F);
        tree_move(&model->tree, item, model->now[item]);
    }
}

static bool note_item(void *context, uint32_t item) {
    ((uint8_t *)context)[item]++;
    return true;
}

static void note_pair(void *context, uint32_t a, uint32_t b) {
    ((Model *)context)->found[a < b ? a : b][a < b ? b : a]++;
}

static void check_query(const Model *model, Box box) {
    uint8_t found[ITEMS] = {0};
    tree_query(&model->tree, box, note_item, found);
    for (uint32_t item = 0; item < ITEMS; item++) {
        assert_int_equal(found[item], box_overlaps(box, model->now[item]));
    }
}

// Returns how many there were.
static uint32_t check_new_overlaps(Model *model) {
    Tree *tree = &model->tree;
    memset(model->found, 0, sizeof model->found);
    uint64_t visits = 0;
    for (uint32_t i = 0; i < tree->changed.count; i++) {
        visits += tree_new_overlaps(tree, tree->changed.at[i], tree, note_pair, model);
    }
    uint32_t count = 0;
    for (uint32_t a = 0; a < ITEMS; a++) {
        for (uint32_t b = a; b < ITEMS; b++) {
            const bool gained = a != b && box_overlaps(model->now[a], model->now[b]) &&
                                !box_overlaps(model->settled[a], model->settled[b]);
            assert_int_equal(model->found[a][b], gained);
            count += gained;
        }
    }
    tree_settle(tree, visits);
    memcpy(model->settled, model->now, sizeof model->now);
    return count;
}

TEST(searches_find_each_overlap_once) {
    static Model model;
    TreeScratch scratch = {0};
    Random random = {1};
    for (uint32_t item = 0; item < ITEMS; item++) {
        model.now[item] = model.settled[item] = EMPTY_BOX;
    }
    uint32_t overlaps = 0;
    for (int round = 0; round < 300; round++) {
        check_query(&model, random_box(&random));
        for (uint32_t changes = random_below(&random, round % 4 ? 6 : 80); changes > 0; changes--) {
            change_item(&model, &random, &scratch);
        }
        check_query(&model, random_box(&random));
        if (round % 3 > 0) {
            assert_true(tree_tidy(&default_allocator, &model.tree, &scratch));
        }
        overlaps += check_new_overlaps(&model);
    }
    assert_true(overlaps > 5000);
    tree_free(&default_allocator, &model.tree);
    ARRAY_FREE(&default_allocator, scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_find_each_overlap_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
