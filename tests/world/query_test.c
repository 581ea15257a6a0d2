// Casts and overlaps, against known answers and against brute force.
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
static double creep(const ShapePiece *pieces, uint32_t count, const ShapePiece *cast,
                    DVec translation) {
    double first = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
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
    const double expected = creep(pieces, PIECES, cast, translation);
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

static const DVec far = {4e4, -3e4};

// One piece a body, so that both have its index. With `sensors`, every fifth is one.
static PhysimWorld *scatter(ShapePiece pieces[PIECES], bool sensors) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    Random random = {1};
    for (uint32_t i = 0; i < PIECES; i++) {
        ShapePiece piece = oracle_random_piece(&random, 1);
        piece.radius = (float)piece.radius; // as the engine keeps it
        const DVec position = dvec_add(far, oracle_random_point(&random, 20));
        const double angle = random_between(&random, -4, 4);
        PhysimShapeDef shape = shape_of(&piece);
        shape.sensor = sensors && i % 5 == 0;
        shape.filter.category = sensors && i % 7 == 0 ? 2 : 1;
        const PhysimBodyId body = stage_body(world, (PhysimBodyType)(i % 3), 0, 0, shape);
        assert_ok(physim_body_teleport(world, body, position, angle));
        pieces[i] = oracle_placed(piece, position, angle);
    }
    return world;
}

TEST(casts_agree_with_brute_force) {
    ShapePiece pieces[PIECES];
    PhysimWorld *world = scatter(pieces, false);
    Random random = {2};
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

static PhysimQuery any_query(Random *random) {
    PhysimQuery query = physim_query();
    query.sensors = random_below(random, 2);
    query.solids = random_below(random, 8) > 0;
    query.mask = random_below(random, 3) ? UINT32_MAX : 1;
    query.except = (PhysimBodyId){random_below(random, PIECES), 1};
    return query;
}

static bool is_seen(const PhysimQuery *query, uint32_t index) {
    return (index % 5 == 0 ? query->sensors : query->solids) && index != query->except.index &&
           (index % 7 != 0 || query->mask != 1);
}

TEST(every_hit_agrees_with_brute_force) {
    ShapePiece pieces[PIECES];
    PhysimWorld *world = scatter(pieces, true);
    Random random = {3};
    size_t total = 0;
    for (int i = 0; i < 200; i++) {
        const DVec from = dvec_add(far, oracle_random_point(&random, 20));
        const DVec way = oracle_random_point(&random, 40);
        const ShapePiece piece = i % 2 ? oracle_random_piece(&random, 1) : (ShapePiece){.count = 1};
        const ShapePiece cast = oracle_placed(piece, from, 2);
        const PhysimShapeDef shape = shape_of(&piece);
        const PhysimQuery query = any_query(&random);
        PhysimHit hits[3][PIECES];
        const size_t capacities[] = {PIECES, 2, 1, 0};
        size_t counts[4];
        for (size_t k = 0; k < 4; k++) {
            PhysimHit *into = k < 3 ? hits[k] : NULL;
            assert_ok(i % 2 ? physim_world_cast_shape_all(world, &shape, from, 2, way, &query, into,
                                                          capacities[k], &counts[k])
                            : physim_world_cast_ray_all(world, from, way, &query, into,
                                                        capacities[k], &counts[k]));
            assert_int_equal(counts[k],
                             into && capacities[k] < counts[0] ? capacities[k] : counts[0]);
            for (size_t n = 0; into && n < counts[k]; n++) {
                assert_true(physim_same_shape(into[n].shape, hits[0][n].shape));
                assert_near(into[n].fraction, hits[0][n].fraction, 0);
            }
        }
        size_t expected = 0;
        for (uint32_t k = 0; k < PIECES; k++) {
            expected += is_seen(&query, k) && creep(&pieces[k], 1, &cast, way) <= 1;
        }
        assert_int_equal(counts[0], expected);
        for (size_t n = 0; n < expected; n++) {
            const PhysimHit *hit = &hits[0][n];
            assert_true(is_seen(&query, hit->shape.index));
            assert_near(hit->fraction, creep(&pieces[hit->shape.index], 1, &cast, way), 1e-7);
            assert_between(hit->fraction, n > 0 ? hit[-1].fraction : 0, 1);
        }
        total += expected;
    }
    assert_true(total > 300);
    physim_world_destroy(world);
}

TEST(overlaps_agree_with_brute_force) {
    ShapePiece pieces[PIECES];
    PhysimWorld *world = scatter(pieces, true);
    Random random = {4};
    size_t totals[3] = {0};
    for (int i = 0; i < 1500; i++) {
        const DVec at = dvec_add(pieces[i % PIECES].vertices[0], oracle_random_point(&random, 0.5));
        const DVec size = {random_between(&random, 0, 9), random_between(&random, 0, 4)};
        const ShapePiece probes[] = {{.count = 1},
                                     {{{0, 0}, {size.x, 0}, size, {0, size.y}}, 4, 0},
                                     oracle_random_piece(&random, 3)};
        const PhysimShapeDef shape = shape_of(&probes[2]);
        const PhysimQuery query = any_query(&random);
        const uint32_t kind = random_below(&random, 3);
        PhysimShapeId found[PIECES];
        size_t count = 0;
        assert_ok(kind == 0   ? physim_world_overlap_point(world, at, &query, found, PIECES, &count)
                  : kind == 1 ? physim_world_overlap_box(world, at, dvec_add(at, size), &query,
                                                         found, PIECES, &count)
                              : physim_world_overlap_shape(world, &shape, at, 1, &query, found,
                                                           PIECES, &count));
        const ShapePiece placed = oracle_placed(probes[kind], at, kind == 2);
        size_t expected = 0;
        for (uint32_t k = 0; k < PIECES; k++) {
            if (is_seen(&query, k) && oracle_distance(&pieces[k], &placed) <= 0) {
                assert_true(expected < count);
                assert_int_equal(found[expected++].index, k);
            }
        }
        assert_int_equal(count, expected);
        totals[kind] += count;
    }
    assert_true(totals[0] > 50 && totals[1] > 300 && totals[2] > 300);
    physim_world_destroy(world);
}

static size_t shapes_at(PhysimWorld *world, double x, double y) {
    size_t count = 0;
    assert_ok(physim_world_overlap_point(world, (DVec){x, y}, NULL, NULL, 0, &count));
    return count;
}

static size_t shapes_in(PhysimWorld *world, DVec lower, DVec upper) {
    size_t count = 0;
    assert_ok(physim_world_overlap_box(world, lower, upper, NULL, NULL, 0, &count));
    return count;
}

static PhysimShapeDef arch_shape(void) {
    static const DVec arch[] = {{-2, 0}, {-1, 0}, {-1, 2}, {1, 2}, {1, 0}, {2, 0}, {2, 3}, {-2, 3}};
    PhysimShapeDef shape = physim_shape_def(PHYSIM_SHAPE_POLYGON);
    shape.vertices = arch;
    shape.vertex_count = COUNT_OF(arch);
    return shape;
}

TEST(a_shape_of_many_pieces_is_found_once_and_not_in_its_hollow) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, arch_shape());
    for (int column = -10; column <= 10; column++) { // these lie on its edges and its seams too
        for (int row = -2; row <= 14; row++) {
            const double x = column / 4.0;
            const double y = row / 4.0;
            const bool inside = fabs(x) <= 2 && y >= 0 && y <= 3 && (fabs(x) >= 1 || y >= 2);
            assert_int_equal(shapes_at(world, x, y), inside);
        }
    }
    assert_int_equal(shapes_in(world, (DVec){-0.9, -5}, (DVec){0.9, 1.9}), 0);
    assert_int_equal(shapes_in(world, (DVec){-1e15, -1e15}, (DVec){1e15, 1e15}), 1);
    assert_int_equal(shapes_in(world, (DVec){2.001, -1e15}, (DVec){1e15, 1e15}), 0);
    assert_int_equal(shapes_in(world, (DVec){0, 2.5}, (DVec){0, 2.5}), 1);
    assert_int_equal(shapes_in(world, (DVec){0, 0}, (DVec){0, 1.9}), 0);
    PhysimHit hits[4];
    size_t count = 0;
    assert_ok(physim_world_cast_ray_all(world, (DVec){-4, 1}, (DVec){8, 0}, NULL, hits, 4, &count));
    assert_int_equal(count, 1);
    assert_near(hits[0].fraction, 0.25, 1e-15);
    physim_world_destroy(world);
}

TEST(a_one_way_shape_is_hit_only_from_its_solid_side) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    PhysimShapeDef ledge = stage_box(4, 1);
    ledge.one_way = (DVec){0, 3};
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_STATIC, 0, 0, ledge);
    assert_near(ray(world, 0, 2.5, 0, -4).fraction, 0.5, 0);
    assert_false(ray(world, 0, -2, 0, 4).found);
    assert_false(ray(world, -4, 0, 8, 0).found);
    assert_false(ray(world, 0, 0.3, 0, -4).found);
    assert_true(slide(world, stage_box(1, 1), (DVec){0, 0.998}, (DVec){0, -1}).found);
    assert_int_equal(shapes_at(world, 0, 0), 1);
    assert_ok(physim_body_teleport(world, body, (DVec){0, 0}, TRIG_PI));
    assert_true(ray(world, 0, -2, 0, 4).found);
    physim_world_destroy(world);
}

TEST(a_bad_query_is_refused_and_finds_nothing) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_floor(world);
    const DVec zero = {0, 0};
    const PhysimQuery unsized = {0};
    const PhysimShapeDef dot = stage_circle(0);
    size_t counts[] = {9, 9, 9, 9, 9, 9};
    const PhysimStatus statuses[] = {
        physim_world_overlap_point(world, (DVec){NAN, 0}, NULL, NULL, 0, &counts[0]),
        physim_world_overlap_point(world, zero, &unsized, NULL, 0, &counts[1]),
        physim_world_overlap_box(world, (DVec){1, 0}, zero, NULL, NULL, 0, &counts[2]),
        physim_world_overlap_box(world, zero, (DVec){INFINITY, 0}, NULL, NULL, 0, &counts[3]),
        physim_world_overlap_shape(world, &dot, zero, 0, NULL, NULL, 0, &counts[4]),
        physim_world_cast_ray_all(world, zero, (DVec){0, NAN}, NULL, NULL, 0, &counts[5])};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_int_equal(statuses[i], PHYSIM_INVALID);
        assert_int_equal(counts[i], 0);
    }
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
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, stage_circle(0.5));
    const PhysimHit hit = slide(world, arch_shape(), (DVec){0, 1}, (DVec){0, -10});
    assert_near(hit.fraction, 0.25, 1e-15);
    assert_near(hit.point.y, 0.5, 1e-15);
    physim_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(casts_agree_with_brute_force),
        cmocka_unit_test(every_hit_agrees_with_brute_force),
        cmocka_unit_test(overlaps_agree_with_brute_force),
        cmocka_unit_test(a_shape_of_many_pieces_is_found_once_and_not_in_its_hollow),
        cmocka_unit_test(a_one_way_shape_is_hit_only_from_its_solid_side),
        cmocka_unit_test(a_bad_query_is_refused_and_finds_nothing),
        cmocka_unit_test(no_ray_slips_between_the_edges_of_a_chain),
        cmocka_unit_test(a_one_sided_chain_is_seen_only_from_its_front),
        cmocka_unit_test(filters_sensors_and_disabled_bodies_are_passed_over),
        cmocka_unit_test(a_tie_goes_to_the_first_shape_and_the_ends_count),
        cmocka_unit_test(a_concave_shape_slides_over_what_fits_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
