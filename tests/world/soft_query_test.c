// What queries, explosions and sensors make of soft bodies.
#include "world/soft_stage.h"

static PhysimHit ray_down(PhysimWorld *world, DVec from) {
    PhysimHit hit;
    assert_ok(physim_world_cast_ray(world, from, planar(0, -10), UINT32_MAX, &hit));
    return hit;
}

TEST(a_ray_finds_no_gap_in_a_surface) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    PhysimSoftDef def = soft_def_at(SHEET, 1000, 1);
    for (int pass = 0; pass < 4; pass++) {
        def.radius = pass % 2 ? 0 : 0.02;
        const Soft sheet = stage_soft(world, def);
        stage_steps(world, pass / 2);
        for (int i = 0; i <= 32; i++) {
            const PhysimHit hit =
                ray_down(world, with_depth(planar(999 + i / 16.0, 5), i % 5 / 8.0));
            assert_true(hit.found && hit.shape.generation == 0 && soft_has(&sheet, hit.body));
            assert_near(hit.point.y, 1 + def.radius, 1e-6);
            assert_near(hit.normal.y, 1, 1e-6);
            assert_between(dvec_distance(stage_state(world, hit.body).position, hit.point), 0,
                           0.36);
        }
        assert_false(ray_down(world, planar(1001.03, 5)).found);
        assert_ok(physim_soft_destroy(world, sheet.id));
    }
    physim_world_destroy(world);
}

TEST(a_query_follows_changes_to_particles) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    const Soft rope = stage_soft(world, soft_def_at(PHYSIM_SOFT_ROPE, 0, 0));
    stage_steps(world, 1);
    assert_ok(physim_body_teleport(world, rope.particles[4], planar(3, 0), some_attitude(0)));
    assert_true(physim_same_body(ray_down(world, planar(2.5, 1)).body, rope.particles[4]));
    assert_ok(physim_body_teleport(world, rope.particles[4], planar(0.5, 0), some_attitude(0)));
    assert_near(ray_down(world, planar(0.5, 1)).point.y, 0.02, 1e-6);
    assert_ok(physim_body_set_flag(world, rope.particles[1], PHYSIM_BODY_ENABLED, false));
    assert_false(ray_down(world, planar(-0.25, 1)).found);
    assert_true(ray_down(world, planar(0.25, 1)).found);
    assert_ok(physim_body_destroy(world, rope.particles[2]));
    assert_false(ray_down(world, planar(0.25, 1)).found);
    physim_world_destroy(world);
}

TEST(lists_have_each_soft_body_once_and_heed_the_query) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    const PhysimBodyId floor = stage_floor(world);
    const Soft jelly = stage_soft(world, soft_def_at(PHYSIM_SOFT_JELLY, 0, 2));
    PhysimSoftDef def = soft_def_at(PHYSIM_SOFT_BALLOON, 0, 4);
    def.filter.category = 2;
    const Soft balloon = stage_soft(world, def);
    const PhysimShapeDef ball = stage_circle(0.25);
    PhysimQuery query = physim_query();
    PhysimHit hits[4];
    size_t count = 0;
    assert_ok(physim_world_cast_shape_all(world, &ball, planar(0.1, 6), some_attitude(0),
                                          planar(0, -10), NULL, hits, 4, &count));
    assert_int_equal(count, 3);
    assert_true(soft_has(&balloon, hits[0].body) && soft_has(&jelly, hits[1].body) &&
                physim_same_body(hits[2].body, floor));
    assert_near(hits[0].fraction, (1.5 - 0.27) / 10, 1e-6);

    PhysimShapeId shapes[4];
    const DVec lower = with_depth(planar(-9, -1), -9);
    const DVec upper = with_depth(planar(9, 9), 9);
    assert_ok(physim_world_overlap_box(world, lower, upper, &query, shapes, 4, &count));
    assert_true(count == 3 && shapes[0].generation == 1 && shapes[1].generation == 0);
    query.except = jelly.particles[3];
    assert_ok(physim_world_overlap_box(world, lower, upper, &query, NULL, 0, &count));
    assert_int_equal(count, 2);
    query.mask = 2;
    assert_ok(physim_world_overlap_box(world, lower, upper, &query, NULL, 0, &count));
    assert_int_equal(count, 1);
    query.solids = false;
    assert_ok(physim_world_overlap_box(world, lower, upper, &query, NULL, 0, &count));
    assert_int_equal(count, 0);
    for (int i = 0; i < 2; i++) {
        assert_ok(
            physim_world_overlap_point(world, planar(0.51 + 0.02 * i, 2.1), NULL, NULL, 0, &count));
        assert_int_equal(count, 1 - i);
    }
    assert_ok(
        physim_world_cast_ray_all(world, planar(0.51, 2.1), (DVec){0}, NULL, hits, 4, &count));
    assert_true(count == 1 && soft_has(&jelly, hits[0].body));
    physim_world_destroy(world);
}

TEST(a_blast_pushes_a_soft_box_as_it_does_a_rigid_one) {
    for (PhysimSoftType type = PHYSIM_SOFT_BALLOON; type <= PHYSIM_SOFT_JELLY; type++) {
        PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
        const PhysimBodyId box = stage_body(world, PHYSIM_BODY_DYNAMIC, -8, 0, stage_box(1, 1));
        const Soft soft = stage_soft(world, soft_def_at(type, 8, 0));
        assert_ok(physim_world_explode(world, (DVec){0}, 15, 2, 2));
        assert_true(dvec_is_zero(soft_momentum(world, &soft)));
        assert_ok(physim_world_explode(world, (DVec){0}, 15, 2, UINT32_MAX));
        PhysimMass mass;
        assert_ok(physim_body_mass(world, box, &mass));
        assert_near(soft_momentum(world, &soft).x, -mass.mass * stage_state(world, box).velocity.x,
                    0.01);
        for (size_t i = 0; i < soft.count; i++) {
            const PhysimBodyState state = stage_state(world, soft.particles[i]);
            assert_int_equal(state.velocity.x > 0, state.position.x < 7.6);
        }
        physim_world_destroy(world);
    }
}

TEST(a_blast_within_a_balloon_swells_it) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    const Soft balloon = stage_soft(world, soft_def_at(PHYSIM_SOFT_BALLOON, 0, 0));
    assert_ok(physim_world_explode(world, (DVec){0}, 2, 1, UINT32_MAX));
    for (size_t i = 0; i < balloon.count; i++) {
        const PhysimBodyState state = stage_state(world, balloon.particles[i]);
        assert_true(dvec_dot(state.velocity, state.position) > 0.1);
    }
    physim_world_destroy(world);
}

TEST(a_sensor_sees_a_soft_body_come_and_go_once_at_any_speed) {
    for (int fast = 0; fast < 2; fast++) {
        PhysimWorld *world = stage_game_world(NULL, 0);
        PhysimShapeDef gate = stage_box(0.1, 0.1);
        gate.sensor = true;
        const PhysimBodyId post = stage_body(world, PHYSIM_BODY_STATIC, 0.2, 0, gate);
        PhysimSoftDef def = soft_def_at(SHEET, 0, 0.3);
        def.velocity.y = fast ? -60 : -3;
        const Soft sheet = stage_soft(world, def);
        PhysimEvent begin = {0};
        PhysimEvent end = {0};
        int begins = 0;
        int ends = 0;
        for (int step = 0; step < 12; step++) {
            stage_steps(world, 1);
            begins += stage_events(world, PHYSIM_EVENT_SENSOR_BEGIN, &begin);
            ends += stage_events(world, PHYSIM_EVENT_SENSOR_END, &end);
        }
        assert_true(begins == 1 && ends == 1 && soft_has(&sheet, begin.body_b));
        assert_true(physim_same_body(physim_shape_body(world, end.shape_a), post));
        assert_true(physim_same_body(begin.body_b, end.body_b) && end.shape_b.generation == 0);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_finds_no_gap_in_a_surface),
        cmocka_unit_test(a_query_follows_changes_to_particles),
        cmocka_unit_test(lists_have_each_soft_body_once_and_heed_the_query),
        cmocka_unit_test(a_blast_pushes_a_soft_box_as_it_does_a_rigid_one),
        cmocka_unit_test(a_blast_within_a_balloon_swells_it),
        cmocka_unit_test(a_sensor_sees_a_soft_body_come_and_go_once_at_any_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
