// Convex hulls, meshes and masses, against brute force and known answers.
#include "geometry3d/subjects.h"

#include <stdlib.h>

static Physim3Mass mass_of(Physim3ShapeDef def) {
    ShapePieces pieces = {0};
    Physim3Mass mass;
    split(&def, &pieces);
    assert_true(shape_mass(&default_allocator, &def, &pieces, &mass));
    ARRAY_FREE(&default_allocator, pieces);
    return mass;
}

static void check_mass(Physim3Mass mass, Physim3Mass due, double tolerance) {
    const double scale = dvec_length(due.inertia.x) + dvec_length(due.inertia.y);
    assert_near(mass.mass, due.mass, tolerance * due.mass);
    assert_near(dvec_distance(mass.center, due.center), 0, tolerance * sqrt(scale / due.mass));
    assert_near(dvec_distance(mass.inertia.x, due.inertia.x), 0, tolerance * scale);
    assert_near(dvec_distance(mass.inertia.y, due.inertia.y), 0, tolerance * scale);
    assert_near(dvec_distance(mass.inertia.z, due.inertia.z), 0, tolerance * scale);
}

// The hull is a closed skin that holds every point, and comes back from its bytes unchanged.
static Convex check_hull(const DVec *points, uint32_t count, double tolerance) {
    const Physim3ShapeDef def = hull_def(points, count);
    ShapePieces pieces = {0};
    split(&def, &pieces);
    const Hull *hull = pieces.at[0].polyhedron;
    const Convex *convex = &hull->convex;
    assert_int_equal(convex->count + convex->face_count, convex->edge_count + 2);
    for (uint32_t face = 0; face < convex->face_count; face += 1U + convex->face_count / 200U) {
        const DVec normal = convex_exact_normal(convex, face);
        const DVec corner =
            dvec_add(pieces.at[0].vertices[0],
                     hull_vertex(hull, convex_face(convex, face).corners[0].vertex));
        double highest = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            highest = dmax(highest, dvec_dot(normal, dvec_sub(points[i], corner)));
        }
        assert_near(highest, 0, tolerance);
    }
    double volume = 0;
    for (uint32_t i = 0; i < hull_triangle_count(hull); i++) {
        DVec p[3];
        hull_triangle(hull, i, p);
        volume += dvec_dot(p[0], dvec_cross(p[1], p[2])) / 6;
    }
    assert_near(hull_moments(hull, 0).volume, volume, 1e-7 * volume);
    Hull *copy = memory_allocate(&default_allocator, hull_size(hull));
    memcpy(copy, hull, hull_size(hull));
    copy->convex.core_extent = 0;
    assert_true(hull_restore(copy, hull_size(hull)));
    assert_memory_equal(copy, hull, hull_size(hull));
    memory_release(&default_allocator, copy);
    const Convex header = *convex;
    ARRAY_FREE(&default_allocator, pieces);
    return header;
}

TEST(a_hull_holds_its_points) {
    static DVec points[6000];
    Random random = {1};
    for (int i = 0; i < 300; i++) {
        const uint32_t count = 4 + random_below(&random, i % 10 ? 30 : 500);
        const DVec size = {(double[]){1e-3, 1, 100}[i % 3], 1, i % 7 ? 1 : 1e-5};
        for (uint32_t k = 0; k < count; k++) {
            const DVec point = random_point(&random, 1);
            points[k] = vec3_product(size, i % 2 ? dvec_unit(point) : point);
        }
        check_hull(points, count, 1e-3);
    }
    for (size_t k = 0; k < COUNT_OF(points); k++) {
        points[k] = dvec_scale(100, dvec_unit(random_point(&random, 1)));
    }
    assert_in_range(check_hull(points, COUNT_OF(points), 0.2).count, 4000, HULL_MAX_VERTICES);
}

TEST(a_lattice_that_was_rounded_off_wraps_as_a_box) {
    static const double noises[] = {0, 1e-13, 1e-9, 1e-7, 1e-5};
    Random random = {2};
    for (int i = 0; i < 100; i++) {
        const DRot rotation = i % 4 ? random_rotation(&random) : DROT_IDENTITY;
        const DVec place = random_point(&random, i % 3 ? 1 : 1e4);
        DVec points[250];
        for (int k = 0; k < 250; k++) {
            const int cell[] = {k % 5, k / 5 % 5, k / 25 % 5};
            const DVec point =
                dvec_rotate(rotation, (DVec){cell[0] / 4.0, cell[1] / 2.0, cell[2] / 3.0});
            points[k] = dvec_add(dvec_add(place, point), random_point(&random, noises[i % 5]));
        }
        const Convex convex = check_hull(points, 250, 1e-4);
        assert_int_equal(convex.face_count, 6);
        assert_int_equal(convex.count, 8);
    }
}

TEST(a_flat_hull_is_refused) {
    DVec points[] = {{0, 0, 0}, {1, 1, 0}, {0, 1, 1}, {1, 2, 1}, {1, 2, 1}};
    const Physim3ShapeDef def = hull_def(points, 5);
    assert_non_null(strstr(shape_problem(&def), "flat"));
    points[4].y += 1e-6;
    check_hull(points, 5, 1e-9);
}

TEST(damaged_bytes_are_refused_or_make_a_hull) {
    Random random = {3};
    int refused = 0;
    for (int i = 0; i < 10000; i++) {
        DVec points[12];
        Subject subject;
        make_subject(&subject, random_def(&random, 1, points), (DVec){0}, DROT_IDENTITY);
        const uint32_t size = hull_size(&subject.hull);
        const uint32_t at = random_below(&random, size);
        subject.bytes[at] = (char)random_below(&random, 16);
        if (!hull_restore(&subject.hull, size)) {
            refused++;
            continue;
        }
        const PlacedHull placed = mover_at(&subject.mover, 0);
        assert_true(isfinite(hull_separation(&placed, &placed, INFINITY)));
    }
    assert_in_range(refused, 1000, 5000);
}

static Physim3Mass box_mass(DVec size, DVec center) {
    const double mass = size.x * size.y * size.z;
    const DVec s = dvec_scale(mass / 12, vec3_product(size, size));
    return (Physim3Mass){mass, mat3_diagonal((DVec){s.y + s.z, s.x + s.z, s.x + s.y}), center};
}

TEST(simple_solids_have_their_known_masses) {
    Physim3ShapeDef box = box_def((DVec){1, 2, 3});
    box.center = (DVec){1e4, 2, 3};
    box.rotation = quat_from_turn((DVec){1, 2, 3});
    Physim3Mass due = box_mass(box.extent, box.center);
    due.inertia = mat3_rotated(box.rotation, due.inertia);
    check_mass(mass_of(box), due, 1e-11);
    Subject subject;
    make_subject(&subject, box, (DVec){0}, DROT_IDENTITY);
    assert_int_equal(subject.hull.convex.kind, CORE_BOX);

    const DVec end = {0, 2, 0};
    const double ball = 4 * TRIG_PI / 3;
    const double rod = 4 * TRIG_PI;
    check_mass(mass_of(rod_def(PHYSIM3_SHAPE_SPHERE, end, end, 1)),
               (Physim3Mass){.mass = ball, mat3_diagonal(dvec_scale(0.4 * ball, (DVec){1, 1, 1}))},
               1e-14);
    const double across = rod * (16.0 / 12 + 0.25);
    const double capped = across + ball * (0.4 + 4 + 1.5);
    check_mass(mass_of(rod_def(PHYSIM3_SHAPE_CAPSULE, dvec_neg(end), end, 1)),
               (Physim3Mass){.mass = rod + ball,
                             mat3_diagonal((DVec){capped, rod / 2 + 0.4 * ball, capped})},
               1e-14);
    Physim3ShapeDef drum = rod_def(PHYSIM3_SHAPE_CYLINDER, dvec_neg(end), end, 1);
    drum.sides = 2048;
    check_mass(mass_of(drum),
               (Physim3Mass){.mass = rod, mat3_diagonal((DVec){across, rod / 2, across})}, 1e-5);
}

TEST(rounded_masses_agree_with_counting_cells) {
    const DVec points[] = {
        {0, 0, 0}, {1, 0.1, 0}, {0.2, 0.9, 0.1}, {0.1, 0.3, 0.6}, {0.8, 0.8, 0.5}};
    Physim3ShapeDef def = hull_def(points, 5);
    def.radius = 0.4;
    Subject subject;
    make_subject(&subject, def, (DVec){0}, DROT_IDENTITY);
    const PlacedHull placed = mover_at(&subject.mover, 0);
    const int cells = 40;
    const double cell = 2.0 / cells;
    Physim3Mass counted = {0};
    for (int k = 0; k < cells * cells * cells; k++) {
        const int at[] = {k % cells, k / cells % cells, k / cells / cells};
        const DVec point = {at[0] * cell - 0.5, at[1] * cell - 0.5, at[2] * cell - 0.5};
        const double distance =
            hull_separation(&placed, &(PlacedHull){hull_point(), point, {.w = 1}}, 0.1F);
        const double covered = cell * cell * dclamp(cell / 2 - distance, 0, cell);
        counted = mass_sum(counted, (Physim3Mass){.mass = covered, .center = point});
    }
    check_mass(mass_of(def), counted, 3e-3);
}

// Every triangle has vertices of its own.
typedef struct Soup {
    DVec vertices[300];
    uint32_t indices[300];
    uint32_t count;
} Soup;

static void add_triangle(Soup *soup, const DVec corners[3], bool flipped) {
    for (int i = 0; i < 3; i++) {
        soup->indices[soup->count] = soup->count;
        soup->vertices[soup->count++] = corners[flipped ? 2 - i : i];
    }
}

// Each bit of `flips` turns a triangle over.
static void add_box(Soup *soup, DVec size, DVec center, uint32_t flips) {
    Subject box;
    make_subject(&box, box_def(size), (DVec){0}, DROT_IDENTITY);
    for (uint32_t i = 0; i < 12; i++) {
        DVec p[3];
        hull_triangle(&box.hull, i, p);
        add_triangle(
            soup, (DVec[]){dvec_add(p[0], center), dvec_add(p[1], center), dvec_add(p[2], center)},
            flips >> i & 1);
    }
}

static Physim3ShapeDef soup_def(const Soup *soup) {
    Physim3ShapeDef def = hull_def(soup->vertices, soup->count);
    def.type = PHYSIM3_SHAPE_MESH;
    def.triangles = soup->indices;
    def.triangle_count = soup->count / 3;
    return def;
}

TEST(a_closed_mesh_has_the_mass_of_its_volume_however_untidy) {
    const DVec size = {1, 2, 3};
    const DVec center = {1024, 2, 0};
    for (uint32_t flips = 0; flips < 4096; flips += 273) {
        Soup soup = {0};
        add_box(&soup, size, center, flips);
        const DVec *p = soup.vertices;
        add_triangle(&soup, p, flips & 2);
        add_triangle(&soup, (DVec[]){p[0], p[0], p[1]}, false);
        add_triangle(&soup, (DVec[]){p[0], dvec_lerp(p[0], p[1], 0.5), p[1]}, false);
        const Physim3ShapeDef def = soup_def(&soup);
        check_mass(mass_of(def), box_mass(size, center), 1e-12);
        ShapePieces pieces = {0};
        split(&def, &pieces);
        assert_int_equal(pieces.count, 13);
        ARRAY_FREE(&default_allocator, pieces);
        soup.count = 33;
        assert_true(mass_of(soup_def(&soup)).mass == 0);
    }
}

TEST(shells_add_up_unless_one_is_a_cavity) {
    const DVec size = {2, 2, 2};
    const struct {
        DVec size, center;
        uint32_t flips;
        double mass;
    } seconds[] = {{{1, 1, 1}, {0.25, 0, 0}, 4095, 7},
                   {{1, 1, 1}, {5, 0, 0}, 4095, 9},
                   {size, {2, 2, 0}, 0, 16},
                   {size, {2, 0, 0}, 0, 16}};
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        Soup soup = {0};
        add_box(&soup, size, (DVec){0}, 0);
        add_box(&soup, seconds[i].size, seconds[i].center, seconds[i].flips);
        assert_near(mass_of(soup_def(&soup)).mass, seconds[i].mass, 1e-12);
    }
}

TEST(a_quad_is_one_piece_only_if_flat_and_convex) {
    const DVec lasts[] = {{0, 0, 1}, {0, 0.01, 1}, {0.9, 0, 0.5}};
    ShapePieces pieces = {0};
    for (int i = 0; i < 3; i++) {
        const DVec points[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, lasts[i]};
        Physim3ShapeDef def = hull_def(points, 4);
        def.type = PHYSIM3_SHAPE_MESH;
        def.quads = (const uint32_t[]){0, 1, 2, 3};
        def.quad_count = 1;
        split(&def, &pieces);
        assert_int_equal(pieces.count, i == 0 ? 1 : 2);
    }
    ARRAY_FREE(&default_allocator, pieces);
    assert_true(hull_flat_size(FLAT_MAX_VERTICES) <= sizeof(FlatHull));
    FlatHull point;
    hull_write_flat(&point.hull, &(DVec){0}, 1, 0);
    assert_memory_equal(&point, hull_point(), hull_flat_size(1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_holds_its_points),
        cmocka_unit_test(a_lattice_that_was_rounded_off_wraps_as_a_box),
        cmocka_unit_test(a_flat_hull_is_refused),
        cmocka_unit_test(damaged_bytes_are_refused_or_make_a_hull),
        cmocka_unit_test(simple_solids_have_their_known_masses),
        cmocka_unit_test(rounded_masses_agree_with_counting_cells),
        cmocka_unit_test(a_closed_mesh_has_the_mass_of_its_volume_however_untidy),
        cmocka_unit_test(shells_add_up_unless_one_is_a_cavity),
        cmocka_unit_test(a_quad_is_one_piece_only_if_flat_and_convex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
