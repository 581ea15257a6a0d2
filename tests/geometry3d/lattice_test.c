#include "geometry/lattice_checks.h"
#include "geometry/wrap.h"

static const DVec cube[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                            {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
// Wound either way.
static const uint32_t cube_triangles[] = {0, 1, 2, 1, 3, 2, 4, 5, 6, 5, 6, 7, 0, 1, 4, 1, 5, 4,
                                          2, 3, 6, 3, 6, 7, 0, 2, 4, 2, 6, 4, 1, 3, 5, 3, 5, 7};

static PhysimSoftDef balloon_of(const DVec *vertices, uint32_t count, const uint32_t *triangles,
                                uint32_t triangle_count, double spacing) {
    PhysimSoftDef def = def_of(PHYSIM_SOFT_BALLOON, vertices, count, spacing);
    def.triangles = triangles;
    def.triangle_count = triangle_count;
    return def;
}

static PhysimSoftDef cloth_of(double x, double z, double spacing) {
    PhysimSoftDef def = def_of(PHYSIM_SOFT_CLOTH, NULL, 0, spacing);
    def.extent_x = x;
    def.extent_z = z;
    return def;
}

static double hull_volume(const DVec *points, uint32_t count) {
    WrapTriangles skin = {0};
    assert_true(wrap_points(&default_allocator, points, count, &skin));
    double volume = 0;
    for (uint32_t i = 0; i < skin.count; i++) {
        const uint32_t *v = skin.at[i].vertices;
        volume += dvec_dot(points[v[0]], dvec_cross(points[v[1]], points[v[2]])) / 6;
    }
    ARRAY_FREE(&default_allocator, skin);
    return volume;
}

TEST(a_ropes_facets_have_two_corners) {
    const Lattice rope = sound_lattice(def_of(PHYSIM_SOFT_ROPE, cube, 2, 0.25), 1, false);
    assert_int_equal(rope.facets.count, 4);
    assert_memory_equal(rope.facets.at[3].corner, ((uint32_t[]){3, 4, NONE}), sizeof(Facet));
    discard(rope);
}

TEST(a_cloth_is_a_grid_of_tethers_in_compact_runs) {
    const Lattice cloth = sound_lattice(cloth_of(12.375, 12.375, 0.125), sqrt(2), true);
    assert_int_equal(cloth.points.count, 100 * 100);
    assert_int_equal(cloth.links.count, 2 * 99 * 100 + 2 * 99 * 99);
    assert_int_equal(cloth.facets.count, 2 * 99 * 99);
    assert_near(dvec_distance(cloth.points.at[101], (DVec){-6.0625, 0, -6.0625}), 0, 0);
    assert_near(cloth.points.at[1].x - cloth.points.at[0].x, 0.125, 0);
    assert_near(cloth.shares.at[101], 4 * cloth.shares.at[0], 1e-15);
    for (uint32_t i = 0; i < cloth.facets.count; i++) {
        DVec corners[3];
        gather_points(cloth.points.at, cloth.facets.at[i].corner, 3, corners);
        assert_near(side_area(corners).y, 0.125 * 0.125 / 2, 1e-15);
    }
    for (uint32_t side = 2; side <= 8; side *= 2) {
        assert_true(run_width(&cloth, side * side) < 0.125 * (1.3 * side + 1));
    }
    discard(cloth);
}

TEST(a_balloon_is_divided_without_cracks_and_wound_outward) {
    for (int i = 0; i < 6; i++) {
        const double length = i % 2 ? 6 : 1; // which makes triangles of unlike sizes
        DVec soup[36];
        uint32_t triangles[36];
        for (uint32_t k = 0; k < 36; k++) {
            soup[k] =
                vec3_product(cube[cube_triangles[k]], (DVec){i < 3 ? length : -length, 1, 0.5});
            soup[k].y += 1e-15 * k;
            triangles[k] = k;
        }
        const Lattice balloon =
            sound_lattice(balloon_of(soup, 36, triangles, 12, 0.2 + 0.1 * i * i), 1, true);
        assert_closed(&balloon);
        assert_near(lattice_enclosed_volume(&balloon), length / 2, 1e-12);
        assert_int_equal(balloon.points.count + balloon.facets.count, balloon.links.count + 2);
        discard(balloon);
    }
}

TEST(a_box_gets_a_grid_however_it_is_given) {
    for (int i = 0; i < 4; i++) {
        DVec points[10] = {{0.5, 0.5, 0.5}, {0.5, 0, 0}};
        memcpy(points + 2, cube, sizeof cube);
        for (int k = 0; k < 10; k++) {
            points[k] = quat_rotate(quat_from_turn((DVec){i, 2 * i, 0.5 * i}), points[k]);
        }
        assert_int_equal(check_jelly(points, 10, 0.25, 1, 0.76), 125);
    }
}

TEST(a_jelly_fills_any_hull_without_slivers) {
    Random random = {3};
    DVec points[100];
    for (int i = 0; i < 3; i++) {
        const double spacing = 0.25 * (1 << i);
        check_jelly(cube, 7, spacing, 5.0 / 6, 0.35);
        check_jelly(cube, 6, spacing, 0.5, 0.35);
        check_jelly(cube, 5, spacing, 1.0 / 3, 0.35);
        for (uint32_t k = 0; k < 10; k++) {
            points[k].x = random_between(&random, 0, 1);
            points[k].y = random_between(&random, 0, 1);
            points[k].z = random_between(&random, 0, 1);
        }
        check_jelly(points, 10, spacing, hull_volume(points, 10), 0.05);
    }
    for (int i = 0; i < 100; i++) {
        const double y = 1 - (2 * i + 1) / 100.0;
        const CosSin turn = trig_cos_sin(2.4 * i);
        points[i] = (DVec){sqrt(1 - y * y) * turn.c, y, sqrt(1 - y * y) * turn.s};
    }
    check_jelly(points, 100, 1, hull_volume(points, 100), 0.2);
}

TEST(what_cannot_be_made_is_refused_before_it_is_begun) {
    assert_unmade(def_of(PHYSIM_SOFT_JELLY, cube, 4, 1), PHYSIM_INVALID, "flat");
    assert_unmade(def_of(PHYSIM_SOFT_JELLY, cube, 8, 1e-3), PHYSIM_TOO_LARGE, "too fine");
    assert_unmade(def_of(PHYSIM_SOFT_JELLY, cube, 7, 1e-3), PHYSIM_TOO_LARGE, "too fine");
    assert_unmade(cloth_of(1, 1, 1e-4), PHYSIM_TOO_LARGE, "too fine");
    assert_unmade(cloth_of(1, 0, 1), PHYSIM_INVALID, "size");
    assert_unmade(cloth_of(INFINITY, 1, 1), PHYSIM_INVALID, "size");
    assert_unmade(balloon_of(cube, 8, cube_triangles, 12, 1e-3), PHYSIM_TOO_LARGE, "too fine");
    assert_unmade(balloon_of(cube, 8, cube_triangles, 11, 1), PHYSIM_INVALID, "not closed");
    assert_unmade(balloon_of(cube, 7, cube_triangles, 12, 1), PHYSIM_INVALID, "does not have");
    assert_unmade(balloon_of(cube, 8, NULL, 12, 1), PHYSIM_INVALID, "no triangles");
}

#define TETRAHEDRON(a, b, c, d) a, b, c, a, b, d, a, c, d, b, c, d

TEST(a_balloon_must_be_one_surface_with_an_inside) {
    const uint32_t flat[] = {TETRAHEDRON(0, 1, 2, 3)};
    const uint32_t apart[] = {TETRAHEDRON(0, 1, 2, 4), TETRAHEDRON(3, 5, 6, 7)};
    const uint32_t hinged[] = {TETRAHEDRON(0, 1, 2, 4), TETRAHEDRON(1, 2, 3, 7)};
    const uint32_t projective[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 1,
                                   1, 2, 4, 2, 3, 5, 3, 4, 1, 4, 5, 2, 5, 1, 3};
    // A tube whose two ends close on one vertex.
    const uint32_t pinched[] = {0, 1, 2, 0, 2, 3, 0, 3, 1, 0, 4, 5, 0, 5, 6, 0, 6, 4,
                                1, 2, 4, 2, 4, 5, 2, 3, 5, 3, 5, 6, 3, 1, 6, 1, 6, 4};
    assert_unmade(balloon_of(cube, 8, flat, 4, 1), PHYSIM_INVALID, "no volume");
    assert_unmade(balloon_of(cube, 8, apart, 8, 1), PHYSIM_INVALID, "more than one surface");
    assert_unmade(balloon_of(cube, 8, hinged, 8, 1), PHYSIM_INVALID, "more than two");
    assert_unmade(balloon_of(cube, 8, projective, 10, 1), PHYSIM_INVALID, "no inside");
    assert_unmade(balloon_of(cube, 8, pinched, 12, 1), PHYSIM_INVALID, "touches itself");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ropes_facets_have_two_corners),
        cmocka_unit_test(a_cloth_is_a_grid_of_tethers_in_compact_runs),
        cmocka_unit_test(a_balloon_is_divided_without_cracks_and_wound_outward),
        cmocka_unit_test(a_box_gets_a_grid_however_it_is_given),
        cmocka_unit_test(a_jelly_fills_any_hull_without_slivers),
        cmocka_unit_test(what_cannot_be_made_is_refused_before_it_is_begun),
        cmocka_unit_test(a_balloon_must_be_one_surface_with_an_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
