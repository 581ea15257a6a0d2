// Casts, against known answers and against brute force.
#include "support/oracle.h"
#include "support/stage.h"

enum {
    PIECES = 120,
};

static PhysimShapeDef shape_of(const ShapePiece *piece) {
    const PhysimShapeType line = piece->radius > 0 ? PHYSIM_SHAPE_CAPSULE : PHYSIM_SHAPE_SEGMENT;
    PhysimShapeDef def = physim_shape_def(piece->count == 1   ? PHYSIM_SHAPE_CIRCLE
                                          : piece->count == 2 ? line
                                                              : PHYSIM_SHAPE_POLYGON);
    def.radius = piece->radius;
    def.a = piece->vertices[0];
    def.b = piece->vertices[1];
    def.vertices = piece->vertices;
    def.vertex_count = piece->count;
    return def;
}

static PhysimHit ray(PhysimWorld *world, double x, double y, double dx, double dy) {
    PhysimHit hit;
    assert_ok(physim_world_cast_ray(world, (DVec){x, y}, (DVec){dx, dy}, UINT32_MAX, &hit));
    return hit;
}

static PhysimHit slide(PhysimWorld *world, PhysimShapeDef shape, DVec from, DVec translation) {
    PhysimHit hit;
    assert_ok(physim_world_cast_shape(world, &shape, from, 0, translation, &hit));
    return hit;
}

// Moves by the distance to the nearest piece, which can never carry it into one.
static double creep(const ShapePiece *pieces, const ShapePiece *cast, DVec translation) {
    double first = INFINITY;
    for (uint32_t i = 0; i < PIECES; i++) {
        for (double fraction = 0; fraction < dmin(first, 1);) {
            const ShapePiece moved = oracle_placed(*cast, dvec_scale(fraction, translation), 0);
            const double distance = oracle_distance(&pieces[i], &moved);
            first = distance < 1e-9 ? fraction : first;
            fraction += dmax(distance, 0) / dvec_length(translation);
        }
    }
    return first;
}

static void check_hit(const ShapePiece *pieces, const ShapePiece *cast, DVec translation,
                      PhysimHit hit) {
    const double expected = creep(pieces, cast, translation);
    assert_int_equal(hit.found, expected <= 1);
    if (hit.found) {
        const ShapePiece *target = &pieces[hit.shape.index];
        const ShapePiece moved = oracle_placed(*cast, dvec_scale(hit.fraction, translation), 0);
        assert_near(hit.fraction, expected, 1e-7);
        assert_near(dvec_length(hit.normal), 1, 1e-12);
        assert_near(oracle_gap_along(target, &moved, hit.normal), oracle_distance(target, &moved),
                    1e-9);
        assert_near(oracle_point_distance(&moved, hit.point), 0, 1e-9);
        assert_between(oracle_point_distance(target, hit.point), hit.fraction > 0 ? -1e-9 : -9,
                       hit.fraction > 0 ? 1e-9 : 9);
    }
}

TEST(casts_agree_with_brute_force) {
    const DVec far = {4e4, -3e4};
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    Random random = {1};
    ShapePiece pieces[PIECES];
    for (uint32_t i = 0; i < PIECES; i++) {
        ShapePiece piece = oracle_random_piece(&random, 1);
        piece.radius = (float)piece.radius; // as the engine keeps it
        const DVec position = dvec_add(far, oracle_random_point(&random, 20));
        const double angle = random_between(&random, -4, 4);
        const PhysimBodyId body =
            stage_body(world, (PhysimBodyType)(i % 3), 0, 0, shape_of(&piece));
        assert_ok(physim_body_teleport(world, body, position, angle));
        pieces[i] = oracle_placed(piece, position, angle);
    }
    int outcomes[3] = {0};
    for (int i = 0; i < 600; i++) {
        const DVec from = dvec_add(far, oracle_random_point(&random, 24));
        const DVec translation = oracle_random_point(&random, 40);
        const double angle = random_between(&random, -4, 4);
        const ShapePiece piece =
            i % 2 ? oracle_random_piece(&random, 0.5) : (ShapePiece){.count = 1};
        const PhysimShapeDef shape = shape_of(&piece);
        PhysimHit hit;
        assert_ok(i % 2 ? physim_world_cast_shape(world, &shape, from, angle, translation, &hit)
                        : physim_world_cast_ray(world, from, translation, 1, &hit));
        const ShapePiece cast = oracle_placed(piece, from, angle);
        check_hit(pieces, &cast, translation, hit);
        outcomes[hit.found + (hit.fraction > 0)]++;
    }
    assert_true(outcomes[0] > 50 && outcomes[1] > 20 && outcomes[2] > 200);
    physim_world_destroy(world);
}

TEST(no_ray_slips_between_the_edges_of_a_chain) {
    DVec ring[37];
    for (size_t i = 0; i < COUNT_OF(ring); i++) {
        const CosSin q = trig_cos_sin(2 * TRIG_PI * (double)i / 37);
        ring[i] = (DVec){7 * q.c, 7 * q.s};
    }
    PhysimShapeDef chain = physim_shape_def(PHYSIM_SHAPE_CHAIN);
    chain.vertices = ring;
    chain.vertex_count = COUNT_OF(ring);
    chain.loop = true;
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 5e4, 0, chain);
    for (size_t i = 0; i < COUNT_OF(ring); i++) {
        assert_near(ray(world, 5e4, 0, 2 * ring[i].x, 2 * ring[i].y).fraction, 0.5, 1e-9);
    }
    physim_world_destroy(world);
}

TEST(a_one_sided_chain_is_seen_only_from_its_front) {
    const DVec vertices[] = {{2, 0}, {0, 0}, {-2, 0}};
    PhysimShapeDef chain = physim_shape_def(PHYSIM_SHAPE_CHAIN);
    chain.vertices = vertices;
    chain.vertex_count = COUNT_OF(vertices);
    chain.one_sided = true;
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, chain);
    stage_body(world, PHYSIM_BODY_STATIC, 10, 0, stage_circle(1));
    assert_near(ray(world, 1, 1, 0, -4).fraction, 0.25, 0);
    assert_near(ray(world, 1, 1, 0, -4).normal.y, 1, 0);
    assert_false(ray(world, 1, -1, 0, 4).found);
    assert_near(slide(world, stage_box(1, 1), (DVec){0, 1}, (DVec){0, -4}).fraction, 0.125, 0);
    assert_false(slide(world, stage_box(1, 1), (DVec){0, -0.2}, (DVec){0, 4}).found);
    assert_near(slide(world, chain, (DVec){10, -2}, (DVec){0, 4}).fraction, 0.25, 0);
    assert_false(slide(world, chain, (DVec){10, 2}, (DVec){0, -4}).found);
    physim_world_destroy(world);
}

TEST(filters_sensors_and_disabled_bodies_are_passed_over) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    assert_false(ray(world, 0, 0, 10, 0).found);
    PhysimShapeDef shape = stage_box(1, 1);
    shape.sensor = true;
    stage_body(world, PHYSIM_BODY_STATIC, 1, 0, shape);
    const PhysimBodyId off = stage_body(world, PHYSIM_BODY_DYNAMIC, 3, 0, stage_box(1, 1));
    assert_ok(physim_body_set_flag(world, off, PHYSIM_BODY_ENABLED, false));
    shape = stage_box(1, 1);
    shape.filter = (PhysimFilter){.category = 2, .mask = 0};
    const PhysimBodyId aloof = stage_body(world, PHYSIM_BODY_STATIC, 5, 0, shape);
    const PhysimBodyId plain = stage_body(world, PHYSIM_BODY_STATIC, 7, 0, stage_box(1, 1));

    assert_int_equal(ray(world, 0, 0, 10, 0).body.index, aloof.index);
    PhysimHit hit;
    assert_ok(physim_world_cast_ray(world, (DVec){0, 0}, (DVec){10, 0}, 1, &hit));
    assert_memory_equal(&hit.body, &plain, sizeof plain);
    assert_near(slide(world, stage_circle(0.5), (DVec){0, 0}, (DVec){10, 0}).fraction, 0.6, 1e-15);
    physim_world_destroy(world);
}

TEST(a_tie_goes_to_the_first_shape_and_the_ends_count) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    for (int i = 0; i < 60; i++) {
        stage_body(world, i % 2 ? PHYSIM_BODY_STATIC : PHYSIM_BODY_KINEMATIC, 0, 0,
                   stage_box(2, 2 + i));
    }
    assert_int_equal(ray(world, -1e6, 0, 2e6, 0).shape.index, 0);
    assert_near(ray(world, -5, 0, 4, 0).fraction, 1, 0);
    assert_true(ray(world, -1, 0, 1, 0).found);
    assert_false(ray(world, -1, 0, -1, 0).found);
    assert_true(ray(world, 0, 0, 0, 0).found);
    assert_false(ray(world, -2, 0, 0, 0).found);
    PhysimHit hit;
    assert_int_equal(physim_world_cast_ray(world, (DVec){NAN, 0}, (DVec){1, 0}, 1, &hit),
                     PHYSIM_INVALID);
    assert_int_equal(physim_world_cast_shape(world, NULL, (DVec){0, 0}, 0, (DVec){1, 0}, &hit),
                     PHYSIM_INVALID);
    physim_world_destroy(world);
}

TEST(a_concave_shape_slides_over_what_fits_in_it) {
    const DVec arch[] = {{-2, 0}, {-1, 0}, {-1, 2}, {1, 2}, {1, 0}, {2, 0}, {2, 3}, {-2, 3}};
    PhysimShapeDef shape = physim_shape_def(PHYSIM_SHAPE_POLYGON);
    shape.vertices = arch;
    shape.vertex_count = COUNT_OF(arch);
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, stage_circle(0.5));
    const PhysimHit hit = slide(world, shape, (DVec){0, 1}, (DVec){0, -10});
    assert_near(hit.fraction, 0.25, 1e-15);
    assert_near(hit.point.y, 0.5, 1e-15);
    physim_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(casts_agree_with_brute_force),
        cmocka_unit_test(no_ray_slips_between_the_edges_of_a_chain),
        cmocka_unit_test(a_one_sided_chain_is_seen_only_from_its_front),
        cmocka_unit_test(filters_sensors_and_disabled_bodies_are_passed_over),
        cmocka_unit_test(a_tie_goes_to_the_first_shape_and_the_ends_count),
        cmocka_unit_test(a_concave_shape_slides_over_what_fits_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
