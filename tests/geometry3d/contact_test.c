// Axes and manifolds, against brute force and known answers.
#include "geometry/manifold.h"
#include "geometry3d/subjects.h"

static Axis meet(const Subject pair[2], float margin, Manifold *manifold) {
    const PlacedHull a = mover_at(&pair[SIDE_A].mover, 0);
    const PlacedHull b = mover_at(&pair[SIDE_B].mover, 0);
    Facing facing;
    facing_init(&facing, &a, &b);
    const Axis axis = facing_axis(&facing, margin);
    manifold_make(manifold, &facing, &axis, margin);
    return axis;
}

// Moves the second along the axis until the pair is about this far apart.
static void bring_to(Subject pair[2], double separation) {
    Manifold manifold;
    const double way = separation - meet(pair, INFINITY, &manifold).separation;
    BodySweep *sweep = &pair[SIDE_B].mover.sweep;
    sweep->center = dvec_add_scaled(sweep->center, way, dvec_from(manifold.normal));
}

static const double sizes[] = {1, 1, 1e-3, 10, 100};

// At the corners of a huge hull, features are told apart only as well as a float can.
static double tolerance_at(const Subject pair[2], double size) {
    return dmin(0.01 * size, 3e-4 + 3e-6 * size) + 0x1p-24 * pair[SIDE_A].hull.convex.core_extent;
}

TEST(separation_is_the_signed_distance) {
    static const double nearness[] = {1e-6, 3e-4, 0.01};
    Random random = {1};
    for (int i = 0; i < 4000; i++) {
        const double size = sizes[i % 5];
        Subject pair[2];
        make_pair(&random, size, pair);
        if (i % 2) {
            bring_to(pair, size * nearness[i % 3] * random_between(&random, -1, 1));
        }
        const PlacedHull a = mover_at(&pair[SIDE_A].mover, 0);
        const PlacedHull b = mover_at(&pair[SIDE_B].mover, 0);
        const double distance = distance_at(pair, 0);
        const double tolerance = tolerance_at(pair, size);
        const double most = distance + 1e-7 + 4e-6 * size;
        assert_between(hull_separation(&a, &b, INFINITY), distance - tolerance, most);
        assert_between(hull_separation(&b, &a, (float)(0.1 * size)),
                       dmin(distance, 0.1 * size) - tolerance, most);
        const Vec direction = vec_from(dvec_unit(random_point(&random, 1)));
        assert_true(hull_separation_along(&a, &b, direction) <= most);
    }
}

static void check_points(const Subject pair[2], const Manifold *manifold, double size) {
    const Cloud a = cloud_at(&pair[SIDE_A], 0);
    const Cloud b = cloud_at(&pair[SIDE_B], 0);
    const DVec normal = dvec_from(manifold->normal);
    const double distance = cloud_distance(&a, &b);
    const double tolerance = tolerance_at(pair, size);
    assert_near(dvec_length(normal), 1, 1e-5);
    assert_near(gap_along(&a, &b, normal), distance, tolerance + 2e-7 * a.convex->core_extent);
    assert_between(manifold->points[0].separation, distance - tolerance, distance + 3 * tolerance);
    for (uint32_t k = 0; k < manifold->count; k++) {
        const double separation = manifold->points[k].separation;
        const DVec on_a = manifold_point(manifold, k);
        assert_near(point_distance(&a, on_a), 0, 0.07 * size + 1e-4);
        assert_near(point_distance(&b, dvec_add_scaled(on_a, separation, normal)), 0,
                    0.07 * size + 1e-4);
        assert_between(separation, manifold->points[0].separation, 0.0501 * size);
        for (uint32_t j = 0; j < k; j++) {
            assert_int_not_equal(manifold->points[j].id, manifold->points[k].id);
        }
    }
}

TEST(manifolds_lie_on_both_surfaces) {
    Random random = {2};
    uint32_t seen[5] = {0};
    for (int i = 0; i < 2500; i++) {
        const double size = sizes[i % 5];
        Subject pair[2];
        make_pair(&random, size, pair);
        bring_to(pair, size * random_between(&random, -0.01, 0.04));
        Manifold manifold;
        if (meet(pair, (float)(0.05 * size), &manifold).separation < 0.049 * size) {
            seen[manifold.count]++;
            check_points(pair, &manifold, size);
        }
    }
    assert_true(seen[0] == 0 && seen[1] > 500 && seen[2] > 50 && seen[3] > 10 && seen[4] > 20);
}

TEST(features_may_coincide_exactly) {
    Random random = {5};
    for (int i = 0; i < 2000; i++) {
        Subject pair[2];
        make_square_pair(&random, pair);
        const double distance = distance_at(pair, 0);
        Manifold manifold;
        assert_near(meet(pair, 10, &manifold).separation, distance, 1e-5);
        assert_near(vec_length(manifold.normal), 1, 1e-5);
        if (fabs(distance) < 0.01) {
            meet(pair, 0.05F, &manifold);
            check_points(pair, &manifold, 1);
        }
    }
}

static uint64_t ids_of(const Manifold *manifold) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < manifold->count; i++) {
        sum += random_next(&(Random){manifold->points[i].id});
    }
    return sum;
}

// The second lies at `place` on the first, and trembles.
static void check_resting(Physim3ShapeDef under, Physim3ShapeDef over, DVec place, double yaw,
                          uint32_t count, double least_span) {
    Random random = {3};
    uint64_t first_ids = 0;
    for (int i = 0; i < 40; i++) {
        Subject pair[2];
        make_subject(&pair[SIDE_A], under, (DVec){0}, DROT_IDENTITY);
        const DRot rotation =
            quat_from_turn(dvec_add((DVec){0, yaw, 0}, random_point(&random, 2e-5)));
        make_subject(&pair[SIDE_B], over, dvec_add(place, random_point(&random, 1e-4)), rotation);
        Manifold manifold;
        meet(pair, 0.02F, &manifold);
        assert_int_equal(manifold.count, count);
        assert_near(manifold.normal.y, 1, 1e-4);
        DVec middle = {0};
        for (uint32_t k = 0; k < count; k++) {
            assert_near(manifold.points[k].separation, 0, 3e-4);
            middle = dvec_add_scaled(middle, 1.0 / count, manifold_point(&manifold, k));
        }
        for (uint32_t k = 0; k < count; k++) {
            assert_true(dvec_distance(middle, manifold_point(&manifold, k)) > least_span);
        }
        first_ids = i == 0 ? ids_of(&manifold) : first_ids;
        assert_int_equal(ids_of(&manifold), first_ids);
    }
}

TEST(what_rests_keeps_its_points) {
    const Physim3ShapeDef cube = box_def((DVec){1, 1, 1});
    const Physim3ShapeDef capsule =
        rod_def(PHYSIM3_SHAPE_CAPSULE, (DVec){-1, 0, 0}, (DVec){1, 0, 0}, 0.25);
    Physim3ShapeDef drum =
        rod_def(PHYSIM3_SHAPE_CYLINDER, (DVec){0, -0.5, 0}, (DVec){0, 0.5, 0}, 0.5);
    check_resting(cube, cube, (DVec){0, 1, 0}, 0, 4, 0.7);
    check_resting(cube, cube, (DVec){0.5, 1, 0}, 0, 4, 0.55);
    check_resting(cube, cube, (DVec){0.5, 1, 0.5}, 0, 4, 0.35);
    check_resting(cube, cube, (DVec){0, 1, 0}, TRIG_PI / 4, 4, 0.5);
    check_resting(box_def((DVec){4, 1, 0.2}), box_def((DVec){0.2, 1, 4}), (DVec){0, 1, 0}, 0, 4,
                  0.14);
    check_resting(box_def((DVec){1000, 1, 1000}), cube, (DVec){300, 1, 0}, 1, 4, 0.7);
    check_resting(cube, capsule, (DVec){0, 0.75, 0}, 0, 2, 0.49);
    check_resting(capsule, capsule, (DVec){1, 0.5, 0}, 0, 2, 0.49);
    check_resting(drum, drum, (DVec){0, 1, 0}, 0, 4, 0.4);
    check_resting(box_def((DVec){4, 1, 4}), drum, (DVec){0, 1, 0}, 0, 4, 0.4);
}

TEST(a_side_of_many_faces_rests_on_its_outer_corners) {
    Random random = {4};
    DVec points[18];
    for (int i = 0; i < 18; i++) {
        const int cell[] = {i % 3 - 1, i / 9, i / 3 % 3 - 1};
        const DVec point = {0.5 * cell[0], cell[1] - 0.5, 0.5 * cell[2]};
        points[i] = dvec_add(point, random_point(&random, 1e-3));
    }
    for (int i = 0; i < 4; i++) {
        Subject pair[2];
        const double width = i < 2 ? 1.2 : 20;
        make_subject(&pair[i % 2], box_def((DVec){width, 1, width}), (DVec){0}, DROT_IDENTITY);
        make_subject(&pair[1 - i % 2], hull_def(points, 18), (DVec){0, 1, 0}, DROT_IDENTITY);
        Manifold manifold;
        meet(pair, 0.02F, &manifold);
        assert_true(pair[1 - i % 2].hull.convex.face_count > 12 && manifold.count == 4);
        for (uint32_t k = 0; k < manifold.count; k++) {
            assert_near(manifold.points[k].separation, 0, 1e-3);
            assert_true(dvec_distance(manifold_point(&manifold, k), (DVec){0, 0.5, 0}) > 0.49);
        }
    }
}

TEST(a_face_that_is_not_reached_gives_no_points) {
    const Physim3ShapeDef cube = box_def((DVec){0.2, 0.2, 0.2});
    const Physim3ShapeDef ball = rod_def(PHYSIM3_SHAPE_SPHERE, (DVec){0}, (DVec){0}, 0.1);
    for (uint32_t i = 0; i < 4; i++) {
        Subject pair[2];
        make_subject(&pair[SIDE_A], box_def((DVec){1, 1, 1}), (DVec){0}, DROT_IDENTITY);
        make_subject(&pair[SIDE_B], i < 2 ? cube : ball, (DVec){i % 2 ? 0.62 : 0.48, 0.61, 0},
                     DROT_IDENTITY);
        const PlacedHull a = mover_at(&pair[SIDE_A].mover, 0);
        const PlacedHull b = mover_at(&pair[SIDE_B].mover, 0);
        Facing facing;
        facing_init(&facing, &a, &b);
        const Axis top = facing_face_axis(&facing, SIDE_A, 1);
        Manifold manifold;
        manifold_on_axis(&manifold, &facing, &top, 0.1F);
        assert_near(top.separation, 0.01, 1e-6);
        assert_int_equal(manifold.count, i % 2 ? 0 : i == 0 ? 4 : 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separation_is_the_signed_distance),
        cmocka_unit_test(manifolds_lie_on_both_surfaces),
        cmocka_unit_test(features_may_coincide_exactly),
        cmocka_unit_test(what_rests_keeps_its_points),
        cmocka_unit_test(a_side_of_many_faces_rests_on_its_outer_corners),
        cmocka_unit_test(a_face_that_is_not_reached_gives_no_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
