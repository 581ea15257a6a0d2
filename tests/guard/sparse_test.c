#include "engine/common/random.h"
#include "rigid/sparse.h"
#include "support/check.h"

enum {
    MOST_NODES = 1000,
};

static const uint32_t sizes[] = {1, 10, 100, MOST_NODES};

// One matrix serves every test, as it serves every cluster of a world.
static Workspace work;
static SparseMatrix matrix;
static KeyArray edges;
static Random draws;

typedef void Graph(uint32_t count);

static void join(uint32_t a, uint32_t b) {
    assert_true(WORK_PUSH(&work, edges, key_of(a, b)));
}

static void scattered(__attribute__((unused)) uint32_t count) {
    edges.count = 0;
}

static void chain(uint32_t count) {
    edges.count = 0;
    for (uint32_t i = 1; i < count; i++) {
        join(i - 1, i);
    }
}

// Eliminating its nodes in their own order would fill the whole matrix.
static void star(uint32_t count) {
    edges.count = 0;
    for (uint32_t i = 1; i < count; i++) {
        join(0, i);
    }
}

static void tree(uint32_t count) {
    edges.count = 0;
    for (uint32_t i = 1; i < count; i++) {
        join(i, random_below(&draws, i));
    }
}

static void tree_with_repeats(uint32_t count) {
    tree(count);
    for (uint32_t i = 0; i + 1 < count; i++) {
        const uint64_t edge = edges.at[i];
        join(key_high(edge), key_low(edge));
        join(key_low(edge), key_high(edge));
    }
}

static void grid(uint32_t count) {
    const uint32_t side = (uint32_t)ceil(sqrt(count));
    edges.count = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (i % side > 0) {
            join(i - 1, i);
        }
        if (i >= side) {
            join(i - side, i);
        }
    }
}

static void tangle(uint32_t count) {
    edges.count = 0;
    for (uint32_t i = 0; i < 2 * count; i++) {
        const uint32_t a = random_below(&draws, count);
        const uint32_t b = random_below(&draws, count);
        if (a != b) {
            join(a, b);
        }
    }
}

static void clique(uint32_t count) {
    edges.count = 0;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            join(a, b);
        }
    }
}

static Twist random_twist(void) {
    Twist twist;
    twist.x = random_between(&draws, -1, 1);
    twist.y = random_between(&draws, -1, 1);
    twist.angle = random_between(&draws, -1, 1);
    return twist;
}

static Twist known[MOST_NODES], right_side[MOST_NODES];

// Starts a system with A = 1, whose solution is `known`.
static void begin_system(uint32_t count) {
    sparse_set_identity(&matrix);
    for (uint32_t i = 0; i < count; i++) {
        right_side[i] = known[i] = random_twist();
    }
}

// Adds a random term to A, and its product with `known` to the right side.
static void add_term(double scale, const uint32_t *nodes, uint32_t count) {
    Twist parts[4] = {{0}};
    double along = 0;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = random_twist();
        along += twist_dot(parts[i], known[nodes[i]]);
    }
    sparse_add_outer(&matrix, scale, nodes, parts, count);
    for (uint32_t i = 0; i < count; i++) {
        right_side[nodes[i]] = twist_add_scaled(right_side[nodes[i]], scale * along, parts[i]);
    }
}

static void assert_solves(uint32_t count, double tolerance) {
    sparse_factor(&matrix);
    sparse_solve(&matrix, right_side);
    for (uint32_t i = 0; i < count; i++) {
        const Twist error = twist_sub(right_side[i], known[i]);
        assert_between(sqrt(twist_dot(error, error)), 0, tolerance);
    }
}

// No eigenvalue is below one, so rounding leaves an error in proportion to the scale.
static void assert_solves_edges(uint32_t count, double scale) {
    begin_system(count);
    for (uint32_t i = 0; i < edges.count; i++) {
        add_term(scale, (uint32_t[]){key_high(edges.at[i]), key_low(edges.at[i])}, 2);
    }
    for (uint32_t i = 0; i < count; i += 3) {
        add_term(scale, &i, 1);
    }
    assert_solves(count, 1e-12 * scale);
}

static void assert_solves_graph(Graph *graph) {
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        graph(sizes[i]);
        assert_true(sparse_analyze(&matrix, &work, sizes[i], &edges, UINT64_MAX));
        assert_solves_edges(sizes[i], 1);
        assert_solves_edges(sizes[i], 1e6);
    }
}

TEST(solves_nodes_with_no_edges) {
    assert_solves_graph(scattered);
}

TEST(solves_chains) {
    assert_solves_graph(chain);
}

TEST(solves_trees) {
    assert_solves_graph(star);
    assert_solves_graph(tree);
    assert_solves_graph(tree_with_repeats);
}

TEST(solves_grids) {
    assert_solves_graph(grid);
}

TEST(solves_random_graphs) {
    assert_solves_graph(tangle);
}

TEST(solves_terms_of_four_nodes) {
    clique(10);
    assert_true(sparse_analyze(&matrix, &work, 10, &edges, UINT64_MAX));
    begin_system(10);
    for (uint32_t i = 0; i < 10; i++) {
        add_term(1, (uint32_t[]){i, (i + 7) % 10, (i + 2) % 10, (i + 5) % 10}, 4);
    }
    assert_solves(10, 1e-12);
}

TEST(chains_and_trees_make_no_fill) {
    Graph *const graphs[] = {chain, star, tree, tree_with_repeats};
    for (size_t g = 0; g < COUNT_OF(graphs); g++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            const uint32_t count = sizes[i];
            graphs[g](count);
            assert_true(sparse_analyze(&matrix, &work, count, &edges, UINT64_MAX));
            assert_int_equal(matrix.blocks.count, count + (count - 1));
            assert_int_equal(matrix.cost, 3 * (count - 1) + 1);
        }
    }
}

TEST(a_grid_makes_under_half_the_fill_of_its_band) {
    grid(30 * 30);
    assert_true(sparse_analyze(&matrix, &work, 30 * 30, &edges, UINT64_MAX));
    assert_between(matrix.blocks.count, 30 * 30 + edges.count, 30 * 30 * 30 / 2.0);
}

TEST(reports_a_cost_over_the_limit) {
    const uint64_t cost = 20 * 21 * 22 / 6; // of a full matrix
    clique(20);
    assert_false(sparse_analyze(&matrix, &work, 20, &edges, cost - 1));
    assert_false(work_failed(&work));
    assert_true(sparse_analyze(&matrix, &work, 20, &edges, cost));
    assert_int_equal(matrix.cost, cost);
    assert_solves_edges(20, 1);
}

TEST(stops_as_soon_as_the_limit_is_passed) {
    clique(20);
    assert_false(sparse_analyze(&matrix, &work, 20, &edges, 100));
    assert_int_equal(matrix.cost, 20 * 21 / 2); // of the first column
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_nodes_with_no_edges),
        cmocka_unit_test(solves_chains),
        cmocka_unit_test(solves_trees),
        cmocka_unit_test(solves_grids),
        cmocka_unit_test(solves_random_graphs),
        cmocka_unit_test(solves_terms_of_four_nodes),
        cmocka_unit_test(chains_and_trees_make_no_fill),
        cmocka_unit_test(a_grid_makes_under_half_the_fill_of_its_band),
        cmocka_unit_test(reports_a_cost_over_the_limit),
        cmocka_unit_test(stops_as_soon_as_the_limit_is_passed),
    };
    work.allocator = default_allocator;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    sparse_free(&matrix, &default_allocator);
    ARRAY_FREE(&default_allocator, edges);
    return failed;
}
