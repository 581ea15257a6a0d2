#include "engine/common/random.h"
#include "rigid/problem.h"
#include "support/check.h"

#include <string.h>

enum {
    MOST_BODIES = 1000,
};

static const Twist up = {0, 1, 0};
static const Twist right = {1, 0, 0};
static const Twist turn = {0, 0, 1};

static const Effort exact = {
    .tolerance = 1e-9, .least_speed = 1e-12, .sweeps = 200, .most_fill = 1000, .thorough = true};

// One problem serves every test, as it serves every cluster of a world.
static Workspace work;
static Problem problem = {.workspace = &work};
static Twist before[MOST_BODIES], after[MOST_BODIES];

static uint32_t add_body(double mass, Twist velocity) {
    const uint32_t body = problem.weights.count;
    assert_true(WORK_PUSH(&work, problem.weights, (Weight){1 / mass, 1 / mass}));
    before[body] = velocity;
    return body;
}

// A row on b's velocity less a's, where a may be NONE.
static Constraint *add_row(uint32_t a, uint32_t b, Twist along, double low, double high) {
    Constraint *row = problem_add_row(&problem);
    assert_non_null(row);
    if (a != NONE) {
        constraint_add_end(row, a, twist_scale(-1, along));
    }
    constraint_add_end(row, b, along);
    constraint_set(row, 0, low, high);
    return row;
}

static void add_friction(uint32_t a, uint32_t b, double friction, uint8_t normal_rows) {
    Constraint *row = add_row(a, b, right, 0, 0);
    row->friction = friction;
    row->normal_rows = normal_rows;
}

// Bodies of 1 kg on the ground, under one of `top` kg, that all fall at 1 m/s.
static void build_stack(uint32_t count, double top) {
    problem_clear(&problem);
    for (uint32_t i = 0; i < count; i++) {
        add_body(i + 1 < count ? 1 : top, (Twist){0, -1, 0});
        add_row(i > 0 ? i - 1 : NONE, i, up, 0, INFINITY);
    }
}

static double impulse(uint32_t row) {
    return problem.rows.at[row].impulse;
}

static double energy(const Twist *velocities) {
    double sum = 0;
    for (uint32_t i = 0; i < problem.weights.count; i++) {
        sum += twist_dot(velocities[i], velocities[i]) / problem.weights.at[i].linear / 2;
    }
    return sum;
}

static double solve(const Effort *effort) {
    memcpy(after, before, sizeof after);
    const double residual = problem_solve(&problem, after, effort);
    assert_false(work_failed(&work));
    return residual;
}

// The impulses account for the change in each velocity. A rigid row is 1e9 times as stiff as its
// mass, so they are rounded by some 1e-7 of the greatest speed that the solve passes through.
static void assert_balanced(double speed) {
    static Twist expected[MOST_BODIES];
    memcpy(expected, before, sizeof expected);
    for (uint32_t i = 0; i < problem.rows.count; i++) {
        const Constraint *row = &problem.rows.at[i];
        for (uint32_t end = 0; end < row->end_count; end++) {
            const uint32_t body = row->ends[end].body;
            expected[body] =
                twist_add_scaled(expected[body], row->impulse * problem.weights.at[body].linear,
                                 row->ends[end].jacobian);
        }
    }
    for (uint32_t i = 0; i < problem.weights.count; i++) {
        const Twist error = twist_sub(after[i], expected[i]);
        assert_between(sqrt(twist_dot(error, error)), 0, 1e-6 * speed);
    }
}

// The conditions that define an answer, from nothing that the solver works out.
static void assert_complementary(double tolerance) {
    for (uint32_t i = 0; i < problem.rows.count; i++) {
        const Constraint *row = &problem.rows.at[i];
        double low = row->low;
        double high = row->high;
        if (row->normal_rows > 0) {
            high = row->friction * (impulse(i - 1) + (row->normal_rows > 1 ? impulse(i - 2) : 0));
            low = -high;
        }
        double excess = row->give * row->impulse - row->target;
        for (uint32_t end = 0; end < row->end_count; end++) {
            excess += twist_dot(row->ends[end].jacobian, after[row->ends[end].body]);
        }
        assert_true(row->impulse >= low - tolerance && row->impulse <= high + tolerance);
        assert_true(excess <= tolerance || row->impulse <= low + tolerance);
        assert_true(excess >= -tolerance || row->impulse >= high - tolerance);
    }
}

static void assert_solves(void) {
    assert_near(solve(&exact), 0, 0);
    assert_complementary(1e-7);
    assert_balanced(1);
}

TEST(each_contact_of_a_stack_bears_what_is_above_it) {
    static const uint32_t counts[] = {1, 2, 10, 100, MOST_BODIES};
    static const double tops[] = {1e-6, 1e-3, 1, 1e3, 1e6};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        for (size_t t = 0; t < COUNT_OF(tops); t++) {
            build_stack(counts[c], tops[t]);
            assert_solves();
            for (uint32_t i = 0; i < counts[c]; i++) {
                const double weight = counts[c] - 1 - i + tops[t];
                assert_near(impulse(i), weight, 1e-5 * weight);
                assert_near(after[i].y, 0, 1e-5);
            }
        }
    }
}

TEST(a_contact_that_separates_takes_no_impulse) {
    static const double guesses[] = {0, 50};
    for (size_t g = 0; g < COUNT_OF(guesses); g++) {
        build_stack(20, 1000);
        for (uint32_t i = 0; i < 20; i++) {
            before[i].y = i < 10 ? -1 : 2;
            problem.rows.at[i].impulse = guesses[g];
        }
        assert_solves();
        assert_near(impulse(10), 0, 0);
        for (uint32_t i = 0; i < 20; i++) {
            assert_near(impulse(i), i < 10 ? 10 - i : 0, 1e-5);
            assert_near(after[i].y, i < 10 ? 0 : 2, 1e-6);
        }
    }
}

TEST(a_row_that_is_not_active_takes_no_impulse) {
    build_stack(2, 3);
    problem.rows.at[1].active = false;
    problem.rows.at[1].impulse = 3;
    assert_near(solve(&exact), 0, 0);
    assert_near(impulse(0), 1, 1e-9);
    assert_near(impulse(1), 0, 0);
    assert_near(after[1].y, -1, 0);
}

// It lands at 1 m/s with a friction of 0.5, which can take 0.5 m/s from its sliding.
TEST(friction_holds_up_to_its_limit_and_slides_past_it) {
    static const double speeds[][2] = {{0.49, 0}, {0.51, 0.01}, {3, 2.5}, {-0.49, 0}, {-3, -2.5}};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        for (uint8_t points = 1; points <= 2; points++) {
            problem_clear(&problem);
            add_body(2, (Twist){speeds[i][0], -1, 0});
            for (int point = 0; point < points; point++) {
                add_row(NONE, 0, (Twist){0, 1, point - (points - 1) / 2.0}, 0, INFINITY);
            }
            add_friction(NONE, 0, 0.5, points);
            assert_solves();
            assert_near(after[0].x, speeds[i][1], 1e-7);
            assert_near(impulse(points), 2 * (speeds[i][1] - speeds[i][0]), 1e-7);
        }
    }
}

// A load of 1,000 kg slides on a stack. Only its own contact is slippery, with a limit of 500.
static void build_sliding_load(double speed) {
    problem_clear(&problem);
    for (uint32_t i = 0; i < 10; i++) {
        add_body(i < 9 ? 1 : 1000, (Twist){i < 9 ? 0 : speed, -1, 0});
        add_row(i > 0 ? i - 1 : NONE, i, up, 0, INFINITY);
        add_friction(i > 0 ? i - 1 : NONE, i, i < 9 ? 1 : 0.5, 1);
    }
}

TEST(friction_stops_a_heavy_load_within_its_limit) {
    build_sliding_load(0.45);
    assert_solves();
    assert_near(after[8].x, 0, 1e-6);
    assert_near(after[9].x, 0, 1e-6);
}

// The active sets let a bound of friction lag its normal impulse by 2 %.
TEST(a_heavy_load_slides_past_the_limit_of_its_friction) {
    build_sliding_load(0.55);
    assert_near(solve(&exact), 0, 0);
    assert_balanced(1);
    assert_near(impulse(18), 1000, 1e-3);
    assert_near(impulse(19), -500, 0.02 * 500);
    assert_near(after[8].x, 0, 1e-6);
}

// It turns 50 wheels on one shaft, which take an impulse of 100 to reach its speed.
TEST(a_motor_gives_no_more_than_its_bound) {
    static const struct {
        double target, bound, speed;
    } cases[] = {{2, 101, 2}, {2, 99, 1.98}, {-2, 101, -2}, {-2, 25, -0.5}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        problem_clear(&problem);
        add_body(1, (Twist){0});
        add_row(NONE, 0, turn, -cases[c].bound, cases[c].bound)->target = cases[c].target;
        for (uint32_t i = 1; i < 50; i++) {
            add_row(i - 1, add_body(1, (Twist){0}), turn, -INFINITY, INFINITY);
        }
        assert_solves();
        assert_near(impulse(0), 50 * cases[c].speed, 1e-5);
        assert_near(after[49].angle, cases[c].speed, 1e-6);
    }
}

TEST(a_row_with_give_yields_in_proportion_to_its_impulse) {
    build_stack(10, 991);
    problem.rows.at[0].give = 0.003;
    assert_solves();
    assert_near(impulse(0), 250, 1e-4);
    assert_near(after[9].y, -0.75, 1e-6);
}

TEST(redundant_rows_share_the_load) {
    build_stack(30, 1000);
    for (uint32_t i = 0; i < 60; i++) {
        add_row(i % 30 > 0 ? i % 30 - 1 : NONE, i % 30, up, 0, INFINITY);
    }
    assert_solves();
    for (uint32_t i = 0; i < 30; i++) {
        assert_near(impulse(i) + impulse(30 + i) + impulse(60 + i), 1029 - i, 1e-3);
        assert_near(after[i].y, 0, 1e-6);
    }
}

TEST(a_long_chain_of_equalities_shares_its_momentum) {
    problem_clear(&problem);
    add_body(MOST_BODIES - 1, (Twist){-2, 0, 0});
    for (uint32_t i = 1; i < MOST_BODIES; i++) {
        add_row(i - 1, add_body(1, (Twist){0}), right, -INFINITY, INFINITY);
    }
    assert_solves();
    for (uint32_t i = 1; i < MOST_BODIES; i++) {
        assert_near(after[i].x, -1, 1e-6);
        assert_near(impulse(i - 1), -(double)(MOST_BODIES - i), 1e-3);
    }
}

static Twist random_twist(Random *random) {
    Twist twist;
    twist.x = random_between(random, -1, 1);
    twist.y = random_between(random, -1, 1);
    twist.angle = random_between(random, -1, 1);
    return twist;
}

// Rest satisfies every row, so each problem has an answer.
static void build_tangle(Random *random, uint32_t count) {
    static const double bounds[][2] = {{0, INFINITY}, {-INFINITY, INFINITY}, {-0.5, 0.5}};
    problem_clear(&problem);
    for (uint32_t i = 0; i < count; i++) {
        const double mass = random_between(random, 1, 100);
        add_body(mass, random_twist(random));
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        const uint32_t a = random_below(random, count);
        const uint32_t b = random_below(random, count);
        const double *bound = bounds[i % COUNT_OF(bounds)];
        add_row(a == b ? NONE : a, b, random_twist(random), bound[0], bound[1]);
    }
}

TEST(random_problems_are_complementary_and_gain_no_energy) {
    Random random = {1};
    for (uint32_t count = 1; count <= 60; count++) {
        build_tangle(&random, count);
        assert_near(solve(&exact), 0, 0);
        assert_complementary(1e-7);
        assert_balanced(50.0 * count); // an interior point starts by giving 1 kg all the momentum
        assert_between(energy(after), 0, energy(before));
    }
}

static void assert_gives_up(const Effort *effort) {
    assert_between(solve(effort), 1e-6, 1e6);
    assert_balanced(1);
    assert_between(energy(after), 0, energy(before) * (1 + 1e-12));
}

TEST(gives_up_where_a_factor_would_cost_too_much) {
    Effort effort = exact;
    effort.most_fill = 0;
    build_stack(100, 1e6);
    assert_gives_up(&effort);
    assert_between(after[99].y, -1, -0.9);
}

TEST(gives_up_when_its_work_is_spent) {
    build_stack(100, 1e6);
    problem.most_work = problem.work;
    assert_gives_up(&exact);
    assert_between(after[99].y, -1, -0.9);
}

TEST(a_bad_guess_that_it_cannot_mend_adds_no_energy) {
    build_stack(100, 1);
    for (uint32_t i = 0; i < 100; i++) {
        problem.rows.at[i].impulse = 10 * (100 - i);
    }
    problem.most_work = problem.work;
    assert_gives_up(&exact);
}

TEST(gives_up_on_rows_that_contradict_each_other) {
    problem_clear(&problem);
    add_body(1, (Twist){0});
    add_row(NONE, 0, right, -INFINITY, INFINITY)->target = 1;
    add_row(NONE, 0, right, -INFINITY, INFINITY)->target = -1;
    assert_between(solve(&exact), 0.99, 2.01);
    assert_between(after[0].x, -1.01, 1.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_contact_of_a_stack_bears_what_is_above_it),
        cmocka_unit_test(a_contact_that_separates_takes_no_impulse),
        cmocka_unit_test(a_row_that_is_not_active_takes_no_impulse),
        cmocka_unit_test(friction_holds_up_to_its_limit_and_slides_past_it),
        cmocka_unit_test(friction_stops_a_heavy_load_within_its_limit),
        cmocka_unit_test(a_heavy_load_slides_past_the_limit_of_its_friction),
        cmocka_unit_test(a_motor_gives_no_more_than_its_bound),
        cmocka_unit_test(a_row_with_give_yields_in_proportion_to_its_impulse),
        cmocka_unit_test(redundant_rows_share_the_load),
        cmocka_unit_test(a_long_chain_of_equalities_shares_its_momentum),
        cmocka_unit_test(random_problems_are_complementary_and_gain_no_energy),
        cmocka_unit_test(gives_up_where_a_factor_would_cost_too_much),
        cmocka_unit_test(gives_up_when_its_work_is_spent),
        cmocka_unit_test(a_bad_guess_that_it_cannot_mend_adds_no_energy),
        cmocka_unit_test(gives_up_on_rows_that_contradict_each_other),
    };
    work.allocator = default_allocator;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    problem_free(&problem, &default_allocator);
    return failed;
}
