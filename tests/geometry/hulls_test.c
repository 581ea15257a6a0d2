// Axes, manifolds and sweeps of random hulls, against brute force.
#include "geometry/manifold.h"
#include "geometry/sweep.h"
#include "support/check.h"
#include "support/oracle.h"

static const double tolerance = 3e-4;

// One moving piece, as the engine and as the oracle have it. It must not be copied.
typedef struct Subject {
    ShapePiece piece;
    Hull hull;
    Mover mover;
} Subject;

static void make_subject(Subject *subject, ShapePiece piece, DVec center, double angle) {
    subject->piece = piece;
    subject->hull = shape_piece_hull(&piece, 0, &subject->mover.offset);
    subject->mover.hull = &subject->hull;
    subject->mover.sweep =
        (BodySweep){.center = center, .angle = angle, .rotation = trig_cos_sin(angle)};
}

// Some pairs lie 50 km out, and in some the first is a thousand times the size of the second.
static void make_pair(Random *random, Subject pair[2]) {
    const DVec place = oracle_random_point(random, random_below(random, 2) ? 5e4 : 1);
    const ShapePiece piece = oracle_random_piece(random, random_between(random, 0.2, 1));
    if (random_below(random, 5) == 0) {
        const ShapePiece slab = {{{-1000, -50}, {700, -50}, {700, 0}, {-1000, 0}}, 4, 0};
        make_subject(&pair[SIDE_A], slab, place, 0);
    } else {
        make_subject(&pair[SIDE_A], piece, place, random_between(random, -9, 9));
    }
    const DVec other_place = dvec_add(place, oracle_random_point(random, 1.5));
    const ShapePiece other = oracle_random_piece(random, random_between(random, 0.2, 1));
    make_subject(&pair[SIDE_B], other, other_place, random_between(random, -9, 9));
}

static ShapePiece piece_at(const Subject *subject, double time) {
    const BodySweep *sweep = &subject->mover.sweep;
    return oracle_placed(subject->piece, sweep_center(sweep, time), sweep_angle(sweep, time));
}

static double distance_at(const Subject pair[2], double time) {
    const ShapePiece a = piece_at(&pair[SIDE_A], time);
    const ShapePiece b = piece_at(&pair[SIDE_B], time);
    return oracle_distance(&a, &b);
}

TEST(separation_is_the_signed_distance) {
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        Subject pair[2];
        make_pair(&random, pair);
        const PlacedHull a = mover_at(&pair[SIDE_A].mover, 0);
        const PlacedHull b = mover_at(&pair[SIDE_B].mover, 0);
        const double distance = distance_at(pair, 0);
        assert_between(hull_separation(&a, &b, INFINITY), distance - tolerance, distance + 1e-5);
        assert_between(hull_separation(&b, &a, 0.1F), dmin(distance, 0.1) - tolerance,
                       distance + 1e-5);
    }
}

TEST(manifolds_lie_on_both_surfaces) {
    const float margin = 0.05F;
    Random random = {2};
    uint32_t seen[3] = {0};
    for (int i = 0; i < 40000; i++) {
        Subject pair[2];
        make_pair(&random, pair);
        const double distance = distance_at(pair, 0);
        if (distance < -0.02 || distance > margin - tolerance) {
            continue;
        }
        const PlacedHull placed[2] = {mover_at(&pair[SIDE_A].mover, 0),
                                      mover_at(&pair[SIDE_B].mover, 0)};
        Facing facing;
        facing_init(&facing, &placed[SIDE_A], &placed[SIDE_B]);
        const Axis axis = facing_axis(&facing, margin);
        Manifold manifold;
        manifold_make(&manifold, &facing, &axis, margin);
        const ShapePiece a = piece_at(&pair[SIDE_A], 0);
        const ShapePiece b = piece_at(&pair[SIDE_B], 0);
        const DVec normal = dvec_from(manifold.normal);
        seen[manifold.count]++;
        assert_near(dvec_length(normal), 1, 1e-5);
        assert_near(oracle_gap_along(&a, &b, normal), distance, tolerance);
        assert_between(manifold.points[0].separation, distance - tolerance, distance + 1e-3);
        for (uint32_t k = 0; k < manifold.count; k++) {
            const double separation = manifold.points[k].separation;
            const DVec on_a = manifold_point(&manifold, k);
            // A point is a radius from the core along the normal, and may be just past a rounded
            // corner.
            assert_between(oracle_point_distance(&a, on_a), -a.radius - tolerance, 0.015);
            assert_between(oracle_point_distance(&b, dvec_add_scaled(on_a, separation, normal)),
                           -b.radius - tolerance, 0.015);
            assert_between(separation, manifold.points[0].separation, margin);
        }
        assert_true(manifold.count == 1 || manifold.points[0].id != manifold.points[1].id);
    }
    assert_true(seen[0] == 0 && seen[1] > 500 && seen[2] > 50);
}

static void set_moving(Random *random, Subject *subject) {
    if (subject->hull.convex.core_extent < 10) {
        subject->mover.sweep.shift = oracle_random_point(random, 3);
        subject->mover.sweep.turn = random_between(random, -6, 6) * random_below(random, 2);
    }
}

TEST(a_sweep_stops_at_the_first_touch) {
    const SweepDepths depths = {.give = 1e-3F};
    const int samples = 150;
    Random random = {3};
    int impacts = 0;
    int misses = 0;
    for (int i = 0; i < 1500; i++) {
        Subject pair[2];
        make_pair(&random, pair);
        set_moving(&random, &pair[SIDE_A]);
        set_moving(&random, &pair[SIDE_B]);
        if (distance_at(pair, 0) < 0.01) {
            continue;
        }
        const double time = sweep_impact(&pair[SIDE_A].mover, &pair[SIDE_B].mover, 0, 1, depths);
        for (int k = 0; k <= samples; k++) {
            assert_true(distance_at(pair, dmin(time, 1) * k / samples) > -1e-4);
        }
        if (time != NO_IMPACT) {
            assert_near(distance_at(pair, time), 0, depths.give);
        }
        ++*(time == NO_IMPACT ? &misses : &impacts);
    }
    assert_true(impacts > 150 && misses > 150);
}

TEST(a_movers_box_holds_all_of_its_path) {
    Random random = {4};
    for (int i = 0; i < 3000; i++) {
        Subject pair[2];
        make_pair(&random, pair);
        set_moving(&random, &pair[SIDE_B]);
        const double from = random_between(&random, 0, 1);
        const double to = random_between(&random, from, 1);
        const Box box = box_grown(mover_box(&pair[SIDE_B].mover, from, to), 1e-5F);
        for (int k = 0; k <= 20; k++) {
            const ShapePiece piece = piece_at(&pair[SIDE_B], from + (to - from) * k / 20);
            for (uint32_t v = 0; v < piece.count; v++) {
                assert_between(piece.vertices[v].x, box.lower.x + piece.radius,
                               box.upper.x - piece.radius);
                assert_between(piece.vertices[v].y, box.lower.y + piece.radius,
                               box.upper.y - piece.radius);
            }
        }
    }
}

TEST(moments_agree_with_counting_cells) {
    const int cells = 150;
    const double cell = 3.2 / cells;
    Random random = {5};
    for (int i = 0; i < 25; i++) {
        const ShapePiece piece = oracle_random_piece(&random, 1);
        const AreaMoments moments = hull_moments(piece.vertices, piece.count, piece.radius);
        double area = 0;
        double inertia = 0;
        DVec first = {0, 0};
        for (int k = 0; k < cells * cells && moments.area > 0; k++) {
            const int row = k / cells;
            const DVec point = {k % cells * cell - 1.6, row * cell - 1.6};
            const DVec arm = dvec_sub(point, moments.centroid);
            const double covered =
                cell * dclamp(cell / 2 - oracle_point_distance(&piece, point), 0, cell);
            area += covered;
            first = dvec_add_scaled(first, covered, arm);
            inertia += covered * dvec_dot(arm, arm);
        }
        assert_true((moments.area == 0) == (piece.count == 2 && piece.radius == 0));
        assert_near(moments.area, area, 0.002);
        assert_near(dvec_length(first), 0, 0.002);
        assert_near(moments.inertia, inertia, 0.002);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separation_is_the_signed_distance),
        cmocka_unit_test(manifolds_lie_on_both_surfaces),
        cmocka_unit_test(a_sweep_stops_at_the_first_touch),
        cmocka_unit_test(a_movers_box_holds_all_of_its_path),
        cmocka_unit_test(moments_agree_with_counting_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
