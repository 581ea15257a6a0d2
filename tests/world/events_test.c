// What a step reports: contacts, sensors, waypoints and lost time.
#include "support/stage.h"

typedef struct Log {
    int counts[PHYSIM_EVENT_LOST_TIME + 1];
    PhysimEvent last[PHYSIM_EVENT_LOST_TIME + 1];
} Log;

static Log watch(PhysimWorld *world, int steps) {
    Log log = {0};
    for (int step = 0; step < steps; step++) {
        stage_steps(world, 1);
        for (PhysimEventType type = 0; type <= PHYSIM_EVENT_LOST_TIME; type++) {
            log.counts[type] += stage_events(world, type, &log.last[type]);
        }
    }
    return log;
}

static PhysimBodyId gate(PhysimWorld *world, PhysimBodyType type) {
    PhysimShapeDef shape = stage_box(0.1, 4);
    shape.sensor = true;
    return stage_body(world, type, 0, 0, shape);
}

static PhysimBodyId shot(PhysimWorld *world, double speed) {
    const PhysimBodyId ball = stage_body(world, PHYSIM_BODY_DYNAMIC, -1, 0, stage_circle(0.1));
    stage_throw(world, ball, speed, 0);
    return ball;
}

TEST(a_contact_begins_once_with_its_place_and_speed_and_ends_once) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 10);
        const PhysimBodyId floor = stage_floor(world);
        const PhysimBodyId ball = stage_body(world, PHYSIM_BODY_DYNAMIC, 3, 1.3, stage_circle(0.5));
        Log log = watch(world, 120);
        const PhysimEvent landing = log.last[PHYSIM_EVENT_CONTACT_BEGIN];
        assert_int_equal(log.counts[PHYSIM_EVENT_CONTACT_BEGIN], 1);
        assert_int_equal(log.counts[PHYSIM_EVENT_CONTACT_END], 0);
        assert_memory_equal(&landing.body_a, &floor, sizeof floor);
        assert_memory_equal(&landing.body_b, &ball, sizeof ball);
        assert_near(landing.point.x, 3, 1e-3);
        assert_near(landing.point.y, 0, 0.07);
        assert_near(landing.normal.y, 1, 1e-6);
        assert_near(landing.size, 4, 0.2);

        stage_throw(world, ball, 0, 5);
        log = watch(world, 10);
        assert_int_equal(log.counts[PHYSIM_EVENT_CONTACT_BEGIN], 0);
        assert_int_equal(log.counts[PHYSIM_EVENT_CONTACT_END], 1);
        physim_world_destroy(world);
    }
}

TEST(a_bounce_inside_a_step_is_a_contact_and_a_waypoint) {
    const PhysimPreset presets[] = {PHYSIM_PRESET_TOI, PHYSIM_PRESET_GUARDED};
    for (int i = 0; i < 2; i++) {
        PhysimWorld *world = stage_world(presets[i], 0);
        PhysimShapeDef wall = stage_box(0.2, 4);
        wall.restitution = 1;
        stage_body(world, PHYSIM_BODY_STATIC, 0, 0, wall);
        const PhysimBodyId ball = shot(world, 120);
        const Log log = watch(world, 1);
        assert_int_equal(log.counts[PHYSIM_EVENT_CONTACT_BEGIN], 1);
        assert_near(log.last[PHYSIM_EVENT_CONTACT_BEGIN].size, 120, 1e-3);
        assert_near(log.last[PHYSIM_EVENT_CONTACT_BEGIN].normal.x, -1, 1e-6);
        size_t count = 0;
        const PhysimWaypoint *waypoint = physim_world_waypoints(world, &count);
        assert_int_equal(count, 1);
        assert_near(waypoint->fraction, 0.4, 0.004);
        assert_near(waypoint->state.position.x, -0.2, 0.008);
        assert_near(waypoint->state.velocity.x, -120, 1e-3);
        assert_near(stage_state(world, ball).position.x, -1.4, 0.016);
        assert_int_equal(watch(world, 1).counts[PHYSIM_EVENT_CONTACT_END], 1);
        physim_world_destroy(world);
    }
}

TEST(a_sensor_sees_a_visitor_come_and_go_and_pushes_nothing) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 0);
        const PhysimBodyId ball = shot(world, 3);
        const PhysimBodyId sensor = gate(world, PHYSIM_BODY_STATIC);
        assert_int_equal(watch(world, 16).counts[PHYSIM_EVENT_SENSOR_BEGIN], 0);
        Log log = watch(world, 5);
        assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_BEGIN], 1);
        assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_END], 0);
        assert_int_equal(log.last[PHYSIM_EVENT_SENSOR_BEGIN].body_a.index, sensor.index);
        log = watch(world, 9);
        assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_END], 1);
        assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_MISSED], 0);
        assert_near(stage_state(world, ball).velocity.x, 3, 0);
        physim_world_destroy(world);
    }
}

static void check_crossing(PhysimPreset preset, PhysimBodyType type, bool bullet, bool seen) {
    PhysimWorld *world = stage_world(preset, 0);
    gate(world, type);
    assert_ok(physim_body_set_flag(world, shot(world, 200), PHYSIM_BODY_BULLET, bullet));
    const Log log = watch(world, 3);
    assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_BEGIN], seen);
    assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_END], seen);
    assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_MISSED], !seen);
    physim_world_destroy(world);
}

TEST(a_fast_crossing_is_seen_where_the_method_sweeps_and_is_otherwise_missed) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        const PhysimCcd ccd = physim_method(preset).ccd;
        check_crossing(preset, PHYSIM_BODY_STATIC, false, ccd != PHYSIM_CCD_NONE);
        check_crossing(preset, PHYSIM_BODY_DYNAMIC, true, ccd != PHYSIM_CCD_NONE);
        check_crossing(preset, PHYSIM_BODY_DYNAMIC, false,
                       ccd == PHYSIM_CCD_SPECULATIVE || ccd == PHYSIM_CCD_GUARDED);
    }
}

TEST(a_teleport_crosses_nothing_and_disabling_ends_an_overlap) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    gate(world, PHYSIM_BODY_STATIC);
    const PhysimBodyId ball = shot(world, 0);
    stage_steps(world, 1);
    assert_ok(physim_body_teleport(world, ball, (PhysimVec2){1, 0}, 0));
    Log log = watch(world, 1);
    assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_BEGIN] + log.counts[PHYSIM_EVENT_SENSOR_MISSED],
                     0);
    assert_ok(physim_body_teleport(world, ball, (PhysimVec2){0, 0}, 0));
    log = watch(world, 90); // it falls asleep there
    assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_BEGIN], 1);
    assert_int_equal(log.counts[PHYSIM_EVENT_SENSOR_END], 0);
    assert_ok(physim_body_set_flag(world, ball, PHYSIM_BODY_ENABLED, false));
    assert_int_equal(watch(world, 1).counts[PHYSIM_EVENT_SENSOR_END], 1);
    physim_world_destroy(world);
}

TEST(clamp_stops_a_body_with_its_velocity_untouched_and_reports_the_loss) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, stage_box(0.2, 4));
    const PhysimBodyId ball = shot(world, 120);
    const Log log = watch(world, 1);
    assert_near(stage_state(world, ball).position.x, -0.2, 0.003);
    assert_near(stage_state(world, ball).velocity.x, 120, 0);
    assert_int_equal(log.last[PHYSIM_EVENT_LOST_TIME].body_b.index, ball.index);
    assert_near(log.last[PHYSIM_EVENT_LOST_TIME].size, 0.6 * STAGE_DT, 1e-4);
    physim_world_destroy(world);
}

TEST(being_a_bullet_and_being_fast_are_separate_facts) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
    const PhysimBodyId ball = shot(world, 2.9); // half its radius a step is 3 m/s
    assert_ok(physim_body_set_flag(world, ball, PHYSIM_BODY_BULLET, true));
    stage_steps(world, 1);
    assert_true(physim_body_flag(world, ball, PHYSIM_BODY_BULLET));
    assert_false(physim_body_flag(world, ball, PHYSIM_BODY_CCD_ACTIVE));
    assert_ok(physim_body_set_flag(world, ball, PHYSIM_BODY_BULLET, false));
    stage_throw(world, ball, 3.1, 0);
    stage_steps(world, 1);
    assert_false(physim_body_flag(world, ball, PHYSIM_BODY_BULLET));
    assert_true(physim_body_flag(world, ball, PHYSIM_BODY_CCD_ACTIVE));
    assert_int_equal(physim_world_count(world, PHYSIM_COUNT_CCD_ACTIVE), 1);
    physim_world_destroy(world);
}

static bool collides(PhysimFilter a, PhysimFilter b, bool jointed) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    PhysimShapeDef shape = stage_circle(0.1);
    PhysimJointDef rope = physim_joint_def(PHYSIM_JOINT_DISTANCE);
    rope.has_limits = true;
    rope.upper = 99;
    shape.filter = a;
    rope.a = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, shape);
    shape.filter = b;
    rope.b = stage_body(world, PHYSIM_BODY_DYNAMIC, 1, 0, shape);
    stage_throw(world, rope.a, 30, 0);
    stage_steps(world, 1);
    if (jointed) {
        assert_ok(physim_joint_create(world, &rope, NULL));
    }
    const bool met = watch(world, 4).counts[PHYSIM_EVENT_CONTACT_BEGIN] > 0;
    assert_int_equal(met, stage_state(world, rope.b).velocity.x > 0);
    physim_world_destroy(world);
    return met;
}

TEST(filters_and_joints_choose_what_collides) {
    assert_true(collides((PhysimFilter){1, 2, 0}, (PhysimFilter){2, 1, 0}, false));
    assert_false(collides((PhysimFilter){1, 2, 0}, (PhysimFilter){2, 1, 0}, true));
    assert_false(collides((PhysimFilter){1, 2, 0}, (PhysimFilter){2, 2, 0}, false));
    assert_true(collides((PhysimFilter){1, 0, 7}, (PhysimFilter){1, 0, 7}, false));
    assert_false(collides((PhysimFilter){1, 1, -7}, (PhysimFilter){1, 1, -7}, false));
    assert_true(collides((PhysimFilter){1, 1, -7}, (PhysimFilter){1, 1, -8}, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_begins_once_with_its_place_and_speed_and_ends_once),
        cmocka_unit_test(a_bounce_inside_a_step_is_a_contact_and_a_waypoint),
        cmocka_unit_test(a_sensor_sees_a_visitor_come_and_go_and_pushes_nothing),
        cmocka_unit_test(a_fast_crossing_is_seen_where_the_method_sweeps_and_is_otherwise_missed),
        cmocka_unit_test(a_teleport_crosses_nothing_and_disabling_ends_an_overlap),
        cmocka_unit_test(clamp_stops_a_body_with_its_velocity_untouched_and_reports_the_loss),
        cmocka_unit_test(being_a_bullet_and_being_fast_are_separate_facts),
        cmocka_unit_test(filters_and_joints_choose_what_collides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
