// The grid, the jobs and the statistics.
#include "support/check.h"
#include "tool/batch/grid.h"
#include "tool/batch/jobs.h"
#include "tool/batch/spread.h"

#include <math.h>

static Error error;

static void check_values(const char *definition, const char *expected) {
    Grid grid = {0};
    Text values = {0};
    assert_true(grid_add(&grid, definition, &error));
    for (uint64_t i = 0; i < grid_size(&grid); i++) {
        text_printf(&values, "%s%s", i > 0 ? " " : "",
                    axis_value(grid.axes.at, i, (char[NUMBER_SIZE]){0}));
    }
    assert_string_equal(text_string(&values), expected);
    text_free(&values);
    grid_free(&grid);
}

TEST(reads_lists_and_ranges) {
    check_values("k=a, b ,[0,-1],5..3", "a b [0,-1] 5 4 3");
    check_values("k=10..100:4", "10 40 70 100");
    check_values("k=-0.3..0.3:7", "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
    check_values("k=0..0.35:step=0.1", "0 0.1 0.2 0.3");
    check_values("k=0.3..0:step=0.1", "0.3 0.2 0.1 0");
    check_values("k=30..240:4:log", "30 60 120 240");
    check_values("k=1e-3..1e3:7:log", "0.001 0.01 0.1 1 10 100 1000");
    check_values("k=1..100:5:log", "1 3.16227766017 10 31.6227766017 100");
    check_values("k=-1..-100:5:log:whole", "-1 -3 -10 -32 -100");
}

TEST(refuses_bad_ranges) {
    static const char *const bad[] = {"k",
                                      "=1",
                                      "k=",
                                      "k=1,,2",
                                      "k=1..x",
                                      "k=1..2:1",
                                      "k=1..2:step=0",
                                      "k=0..0.5",
                                      "k=0..1:3:log",
                                      "k=-1..1:3:log",
                                      "k=1..9:log",
                                      "k=1..2:3:step=1",
                                      "k=1..1e300",
                                      "k=1:2:3"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Grid grid = {0};
        assert_false(grid_add(&grid, bad[i], &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        grid_free(&grid);
    }
}

TEST(the_last_axis_changes_fastest) {
    Grid grid = {0};
    assert_true(grid_add(&grid, "b=1..3", &error) && grid_add_first(&grid, "a=x,y", &error));
    Text settings = {0};
    grid_add_settings(&grid, 4, NULL, &settings);
    assert_memory_equal(settings.at, "a=y\0b=2", 8);
    assert_false(grid_add(&grid, "A=z", &error));
    text_free(&settings);
    grid_free(&grid);
}

static void square(__attribute__((unused)) void *context, uint64_t index, void *result) {
    for (volatile int delay = index % 500 == 0 ? 300000 : 0; delay > 0;) {
        delay--;
    }
    *(uint64_t *)result = index * index;
}

static bool take_square(void *context, uint64_t index, const void *result, Error *failure) {
    uint64_t *next = context;
    return (index == (*next)++ && *(const uint64_t *)result == index * index && index != 3000) ||
           error_set(failure, ERROR_RUN, "stop");
}

TEST(jobs_deliver_in_order_until_told_to_stop) {
    uint64_t next = 0;
    Jobs jobs = {3000, 4, sizeof(uint64_t), square, take_square, &next};
    assert_true(jobs_run(&jobs, &error));
    assert_int_equal(next, 3000);
    next = 0;
    jobs.count = UINT64_MAX;
    assert_false(jobs_run(&jobs, &error));
    assert_int_equal(next, 3001);
}

TEST(an_outlier_does_not_move_a_spread) {
    const Spread spread = spread_of((double[]){4, 1000, 1, 2, 3}, 5);
    assert_near(spread.median, 3, 0);
    assert_near(spread.deviation, 1.4826, 1e-12);
    assert_near(spread.most, 1000, 0);
    assert_true(isnan(spread_of((double[]){1}, 1).deviation));
    double samples[200];
    for (int i = 0; i < 200; i++) {
        samples[i] = 200 - i;
    }
    assert_near(spread_percentile(samples, 200, 0.99), 198, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_lists_and_ranges),
        cmocka_unit_test(refuses_bad_ranges),
        cmocka_unit_test(the_last_axis_changes_fastest),
        cmocka_unit_test(jobs_deliver_in_order_until_told_to_stop),
        cmocka_unit_test(an_outlier_does_not_move_a_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
