// The rigid solver's discs of friction.
#include "rigid/problem.h"
#include "support/check.h"

enum {
    MOST_BODIES = 40,
};

static const double friction = 0.5;

static Constraint *add_row(Problem *problem, uint32_t body, DVec direction) {
    Constraint *row = problem_add_row(problem);
    assert_non_null(row);
    constraint_add_end(row, body, twist_along(direction));
    if (body > 0) {
        constraint_add_end(row, body - 1, twist_along(vec3_neg(direction)));
    }
    constraint_set(row, 0, 0, INFINITY);
    return row;
}

// A column of particles lands at 1 m/s while it slides. Returns the velocity of the top one, which
// is as heavy as a thousand others, so that sweeps alone cannot solve it.
static DVec after_landing(uint32_t count, DVec sliding) {
    Workspace work = {0};
    Problem problem = {.workspace = &work};
    Twist velocities[MOST_BODIES];
    problem_clear(&problem);
    for (uint32_t body = 0; body < count; body++) {
        assert_true(
            WORK_PUSH(&work, problem.weights, (Weight){.linear = body + 1 < count ? 1 : 1e-3}));
        velocities[body] = twist_along((DVec){sliding.x, -1, sliding.z});
        add_row(&problem, body, (DVec){0, 1, 0});
        for (int i = 0; i < 2; i++) {
            Constraint *row = add_row(&problem, body, (DVec){i == 0, 0, i == 1});
            row->friction = row->disc = body == 0 ? friction : 2 * friction;
            row->normal_rows = 1;
            row->partner = i == 0 ? 1 : -1;
            row->high = 0;
        }
    }
    const Effort effort = {.tolerance = 1e-6, .sweeps = 10, .most_fill = 100, .thorough = true};
    assert_near(problem_solve(&problem, velocities, &effort), 0, 0);
    problem_free(&problem, &work.allocator);
    return velocities[count - 1].linear;
}

// It loses μ times its speed of landing, straight back along its way, or stops if it is slower.
TEST(friction_is_the_same_in_every_direction) {
    const double speeds[] = {0.45, 0.55, 3};
    for (int i = 0; i < 72; i++) {
        const CosSin way = trig_cos_sin(0.27 * i);
        const double speed = speeds[i % 3];
        const DVec along = {way.c, 0, way.s};
        const DVec left = after_landing(i % 2 ? 1 : MOST_BODIES, vec3_scale(speed, along));
        assert_near(vec3_distance(left, vec3_scale(dmax(speed - friction, 0), along)), 0,
                    0.03 * friction);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(friction_is_the_same_in_every_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
