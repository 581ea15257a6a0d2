// Sweeps and casts, against brute force and known answers.
#include "geometry/figure.h"
#include "geometry3d/subjects.h"

static const SweepDepths depths = {.give = 1e-3F};

static void set_moving(Random *random, Subject *subject, DVec toward) {
    BodySweep *sweep = &subject->mover.sweep;
    if (subject->hull.convex.core_extent < 10) {
        sweep->shift = dvec_add(dvec_sub(toward, sweep->center), random_point(random, 1.5));
        sweep->turn = random_point(random, 4.0 * random_below(random, 2));
    }
}

// The samples use the engine's distance, which contact_test.c holds to brute force.
TEST(a_sweep_stops_at_the_first_touch) {
    const int samples = 150;
    Random random = {3};
    int impacts = 0;
    int misses = 0;
    for (int i = 0; i < 1500; i++) {
        Subject pair[2];
        make_pair(&random, 1, pair);
        const Mover *a = &pair[SIDE_A].mover;
        const Mover *b = &pair[SIDE_B].mover;
        set_moving(&random, &pair[SIDE_A], a->sweep.center);
        set_moving(&random, &pair[SIDE_B], a->sweep.center);
        if (movers_separation(a, b, 0) < 0.01) {
            continue;
        }
        const double time = sweep_impact(a, b, 0, 1, depths);
        for (int k = 0; k <= samples; k++) {
            assert_true(movers_separation(a, b, dmin(time, 1) * k / samples) > -3e-4);
        }
        if (time != NO_IMPACT) {
            assert_near(distance_at(pair, time), 0, depths.give);
        }
        ++*(time == NO_IMPACT ? &misses : &impacts);
    }
    assert_true(impacts > 150 && misses > 150);
}

// A sweep that creeps runs out of advances, and reports an impact.
static void check_free(Physim3ShapeDef under, Physim3ShapeDef over, DVec place, DVec shift,
                       DSpin turn) {
    Subject pair[2];
    make_subject(&pair[SIDE_A], under, (DVec){0}, DROT_IDENTITY);
    make_subject(&pair[SIDE_B], over, place, DROT_IDENTITY);
    pair[SIDE_B].mover.sweep.shift = shift;
    pair[SIDE_B].mover.sweep.turn = turn;
    assert_near(distance_at(pair, 0), 0, 1e-5);
    assert_true(sweep_impact(&pair[SIDE_A].mover, &pair[SIDE_B].mover, 0, 1, depths) == NO_IMPACT);
    assert_true(sweep_impact(&pair[SIDE_B].mover, &pair[SIDE_A].mover, 0, 1, depths) == NO_IMPACT);
    pair[SIDE_B].mover.sweep.shift.y -= 0.01;
    assert_between(sweep_impact(&pair[SIDE_A].mover, &pair[SIDE_B].mover, 0, 1, depths), 0.05,
                   0.15);
}

TEST(what_slides_spins_or_rocks_has_no_impact) {
    const Physim3ShapeDef floor = box_def((DVec){1000, 1, 1000});
    const Physim3ShapeDef cube = box_def((DVec){1, 1, 1});
    check_free(floor, cube, (DVec){0, 1, 0}, (DVec){100, 0, 30}, (DSpin){0, 50, 0});
    check_free(floor, rod_def(PHYSIM3_SHAPE_CAPSULE, (DVec){-1, 0, 0}, (DVec){1, 0, 0}, 0.5),
               (DVec){0, 1, 0}, (DVec){0, 0, 25}, (DSpin){50, 0, 0});
    // An edge 10 m long rocks on the ridge of a rail, about the point where they touch.
    const double corner = 0.1 * sqrt(2);
    Physim3ShapeDef plank = box_def((DVec){10, 0.2, 0.2});
    plank.rotation = quat_from_turn((DVec){TRIG_PI / 4, 0, 0});
    plank.center.y = corner;
    for (int i = 0; i < 3; i++) {
        Physim3ShapeDef rail = box_def((DVec){0.2, 0.2, (double[]){2, 20, 1000}[i]});
        rail.rotation = quat_from_turn((DVec){0, 0, TRIG_PI / 4});
        check_free(rail, plank, (DVec){0, corner, 0}, (DVec){0, 0, 0.5}, (DSpin){0, 0, 0.3});
    }
}

TEST(a_movers_box_holds_all_of_its_path) {
    Random random = {4};
    for (int i = 0; i < 1000; i++) {
        Subject pair[2];
        make_pair(&random, 1, pair);
        set_moving(&random, &pair[SIDE_B], pair[SIDE_A].mover.sweep.center);
        const double from = random_between(&random, 0, 1);
        const double to = random_between(&random, from, 1);
        const Box box = box_grown(mover_box(&pair[SIDE_B].mover, from, to), 1e-5F);
        for (int k = 0; k <= 10; k++) {
            const Cloud cloud = cloud_at(&pair[SIDE_B], from + (to - from) * k / 10);
            const double radius = cloud.convex->radius;
            for (uint32_t v = 0; v < cloud.convex->count; v++) {
                assert_between(cloud.points[v].x, box.lower.x + radius, box.upper.x - radius);
                assert_between(cloud.points[v].y, box.lower.y + radius, box.upper.y - radius);
                assert_between(cloud.points[v].z, box.lower.z + radius, box.upper.z - radius);
            }
        }
    }
}

static Figure figure_of(const Subject *subject) {
    const BodySweep *sweep = &subject->mover.sweep;
    return (Figure){&subject->hull,
                    dvec_add(sweep->center, dvec_rotate(sweep->rotation, subject->mover.offset)),
                    sweep->rotation, subject->hull.convex.radius};
}

static void check_touch(const Subject pair[2], Touch touch) {
    const Cloud target = cloud_at(&pair[SIDE_A], 0);
    const Cloud own = cloud_at(&pair[SIDE_B], touch.fraction);
    assert_near(gap_along(&target, &own, touch.normal), 0, 1e-6);
    assert_near(point_distance(&target, touch.point), 0, 1e-6);
    assert_near(point_distance(&own, touch.point), 0, 1e-6);
    assert_true(dvec_dot(touch.normal, pair[SIDE_B].mover.sweep.shift) < 0);
}

TEST(a_cast_ends_where_the_figures_first_touch) {
    Random random = {5};
    int hits = 0;
    int misses = 0;
    for (int i = 0; i < 1500; i++) {
        Subject pair[2];
        if (i % 2) {
            make_pair(&random, 1, pair);
        } else {
            make_square_pair(&random, pair);
        }
        if (i % 3 == 0) {
            hull_write_flat(&pair[SIDE_B].hull, &(DVec){0}, 1, 0);
        }
        set_moving(&random, &pair[SIDE_B], pair[SIDE_A].mover.sweep.center);
        BodySweep *sweep = &pair[SIDE_B].mover.sweep;
        sweep->turn = (DSpin){0};
        if (i % 2 == 0) {
            sweep->shift = (DVec){floor(sweep->shift.x + 0.5), floor(sweep->shift.y + 0.5),
                                  floor(sweep->shift.z + 0.5)};
        }
        const Figure target = figure_of(&pair[SIDE_A]);
        const Figure own = figure_of(&pair[SIDE_B]);
        const double distance = distance_at(pair, 0);
        const bool cores_apart = distance + own.radius + target.radius > 1e-6;
        assert_near(find_parting(&own, &target, INFINITY).gap, distance, cores_apart ? 1e-7 : 5e-4);
        if (distance <= QUERY_TOLERANCE) {
            continue;
        }
        const Touch touch = slide(&own, sweep->shift, &target);
        if (touch.fraction <= 3) {
            check_touch(pair, touch);
        }
        for (int k = 0; k < 60 && touch.fraction > 3; k++) {
            assert_true(movers_separation(&pair[SIDE_A].mover, &pair[SIDE_B].mover, k / 20.0) >
                        -3e-4);
        }
        ++*(touch.fraction <= 3 ? &hits : &misses);
    }
    assert_true(hits > 150 && misses > 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_stops_at_the_first_touch),
        cmocka_unit_test(what_slides_spins_or_rocks_has_no_impact),
        cmocka_unit_test(a_movers_box_holds_all_of_its_path),
        cmocka_unit_test(a_cast_ends_where_the_figures_first_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
