#include "geometry/lattice_checks.h"

static const DVec square[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
static const DVec ell[] = {{0, 0}, {0, 1}, {0.5, 1}, {0.5, 0.5}, {1, 0.5}, {1, 0}}; // clockwise

static double area_of(const DVec *v, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += dvec_cross(v[i], v[(i + 1) % count]);
    }
    return fabs(sum) / 2;
}

static void make_star(DVec *v, uint32_t count, double low, Random *random) {
    for (uint32_t i = 0; i < count; i++) {
        v[i] = dvec_rotate(trig_cos_sin(2 * TRIG_PI * i / count),
                           (DVec){random_between(random, low, 1), 0});
    }
}

TEST(a_rope_runs_from_its_first_vertex_through_the_rest) {
    const DVec bent[] = {{0, 0}, {0.1 * 3, 0}, {0.1 * 3, 0}, {0.3, 1e-7}, {0.3, 0.25}};
    const Lattice rope = sound_lattice(def_of(PHYSIM_SOFT_ROPE, bent, 5, 0.1), 1, false);
    assert_int_equal(rope.points.count, 7);
    assert_int_equal(rope.facets.count, 6);
    assert_near(rope.points.at[3].x, 0.3, 1e-15);
    assert_near(rope.points.at[6].y, 0.25, 0);
    assert_near(rope.shares.at[0], 0.05 / 0.55, 1e-12);
    for (uint32_t i = 0; i < 6; i++) {
        assert_memory_equal(rope.facets.at[i].corner, ((uint32_t[]){i, i + 1}), sizeof(Facet));
    }
    discard(rope);
}

TEST(a_balloon_is_wound_outward_however_it_was_drawn) {
    const DVec repeated[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    const Lattice made[] = {sound_lattice(def_of(PHYSIM_SOFT_BALLOON, repeated, 5, 0.25), 1, false),
                            sound_lattice(def_of(PHYSIM_SOFT_BALLOON, ell, 6, 0.25), 1, false)};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(made[i].points.count, 16);
        assert_near(lattice_enclosed_volume(&made[i]), i ? 0.75 : 1, 1e-12);
        assert_closed(&made[i]);
        discard(made[i]);
    }
}

TEST(a_rectangle_gets_a_grid_at_any_angle) {
    for (int i = 0; i < 8; i++) {
        DVec turned[4];
        for (int k = 0; k < 4; k++) {
            turned[i % 2 ? k : 3 - k] = dvec_rotate(trig_cos_sin(i), square[k]);
        }
        assert_int_equal(check_jelly(turned, 4, 0.25, 1, 0.86), 25);
    }
    const DVec with_midpoint[] = {{0, 0}, {0.3, 0}, {1, 0}, {1, 1}, {0, 1}};
    assert_int_equal(check_jelly(with_midpoint, 5, 0.25, 1, 0.86), 25);
}

TEST(a_jelly_fills_awkward_outlines_with_fat_cells) {
    const DVec comb[] = {{0, 0},      {2, 0},    {2, 1},   {1.6, 1},   {1.6, 0.3},
                         {1.59, 0.3}, {1.59, 1}, {0.4, 1}, {0.4, 0.3}, {0, 0.3}};
    Random random = {1};
    DVec star[200];
    for (int i = 0; i < 4; i++) {
        const double spacing = 0.1 * (1 << i);
        check_jelly(ell, 6, spacing, 0.75, 0.6);
        check_jelly(square, 3, spacing, 0.5, 0.6);
        check_jelly(comb, 10, spacing, area_of(comb, 10), 0.02);
        for (uint32_t count = 5; count <= 40; count *= 2) {
            make_star(star, count, 0.4, &random);
            check_jelly(star, count, spacing, area_of(star, count), 0.2);
        }
    }
    check_jelly((DVec[]){{0, 0}, {1, 0}, {1, 1e-3}, {0, 2e-3}}, 4, 0.25, 1.5e-3, 1e-3);
    make_star(star, 200, 1, &random);
    assert_in_range(check_jelly(star, 200, 0.5, area_of(star, 200), 0.45), 200, 400);
    assert_in_range(check_jelly(ell, 6, 0.04, 0.75, 0.6), 470, 700);
}

TEST(a_jellys_outline_keeps_to_the_spacing_and_its_runs_are_compact) {
    const Lattice jelly = sound_lattice(def_of(PHYSIM_SOFT_JELLY, ell, 6, 1.0 / 32), 1.4143, false);
    assert_int_equal(jelly.facets.count, 128);
    assert_near(run_width(&jelly, 1), 1.0 / 32, 1e-12);
    assert_true(run_width(&jelly, 4) < 8.0 / 32 && run_width(&jelly, 16) < 24.0 / 32);
    discard(jelly);
}

TEST(what_cannot_be_made_is_refused_before_it_is_begun) {
    const DVec crossed[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    const DVec in_line[] = {{0, 0}, {1, 1}, {2, 2}};
    const DVec speck[] = {{0, 0}, {1e-12, 0}, {0, 1e-12}};
    for (PhysimSoftType type = PHYSIM_SOFT_ROPE; type <= PHYSIM_SOFT_JELLY; type++) {
        assert_unmade(def_of(type, ell, 6, 1e-9), PHYSIM_TOO_LARGE, "too fine");
        assert_unmade(def_of(type, square, 4, 1e-320), PHYSIM_TOO_LARGE, "too fine");
        assert_unmade(def_of(type, square, 4, 0), PHYSIM_INVALID, "spacing");
        assert_unmade(def_of(type, square, 4, NAN), PHYSIM_INVALID, "spacing");
        assert_unmade(def_of(type, square, 1, 1), PHYSIM_INVALID, "too few");
        assert_unmade(def_of(type, NULL, 4, 1), PHYSIM_INVALID, "too few");
        assert_unmade(def_of(type, speck, 3, 1), PHYSIM_INVALID, "too small");
        assert_unmade(def_of(type, (DVec[]){{0, 0}, {1, 0}, {NAN, 1}}, 3, 1), PHYSIM_INVALID,
                      "not finite");
        if (type != PHYSIM_SOFT_ROPE) {
            assert_unmade(def_of(type, crossed, 4, 1), PHYSIM_INVALID, "crosses");
            assert_unmade(def_of(type, in_line, 3, 1), PHYSIM_INVALID, "no area");
        }
    }
    assert_unmade(def_of(PHYSIM_SOFT_ROPE, (DVec[]){{1, 1}, {1, 1}}, 2, 1), PHYSIM_INVALID,
                  "no length");
    assert_unmade(def_of(PHYSIM_SOFT_JELLY, (DVec[]){{0, 0}, {2, 0}, {1, 1e-8}}, 3, 9),
                  PHYSIM_INVALID, "too thin");
    assert_unmade(def_of(PHYSIM_SOFT_CLOTH, square, 4, 1), PHYSIM_INVALID, "three dimensions");
    assert_unmade(def_of((PhysimSoftType)9, square, 4, 1), PHYSIM_INVALID, "unknown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rope_runs_from_its_first_vertex_through_the_rest),
        cmocka_unit_test(a_balloon_is_wound_outward_however_it_was_drawn),
        cmocka_unit_test(a_rectangle_gets_a_grid_at_any_angle),
        cmocka_unit_test(a_jelly_fills_awkward_outlines_with_fat_cells),
        cmocka_unit_test(a_jellys_outline_keeps_to_the_spacing_and_its_runs_are_compact),
        cmocka_unit_test(what_cannot_be_made_is_refused_before_it_is_begun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
