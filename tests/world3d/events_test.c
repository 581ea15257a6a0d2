// What a 3D step reports: events, contacts and sleep.
#include "world3d/space.h"

// Steps until there is an event of that type, and returns it.
static Physim3Event await(Physim3World *world, PhysimEventType type) {
    Physim3Event event = {0};
    for (int step = 0; step < 90; step++) {
        stage_steps(world, 1);
        if (stage_events(world, type, &event) > 0) {
            return event;
        }
    }
    fail_msg("no event of type %d came", type);
    return event;
}

TEST(a_ball_begins_a_contact_with_a_hit_and_ends_it) {
    FOR_EACH_PRESET(preset) {
        const PhysimMethod method = physim_method(preset);
        Physim3World *world = stage_game_world(&method, 0);
        const PhysimBodyId wall = stage_body(world, PHYSIM_BODY_STATIC, 0, 0, space_box(9, 9, 1));
        const PhysimBodyId ball = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(0.5));
        assert_ok(physim3_body_teleport(world, ball, (PhysimVec3){1, 2, 1.5}, QUAT_IDENTITY));
        assert_ok(physim3_body_set_velocity(world, ball, (PhysimVec3){0, 0, -3}, (PhysimVec3){0}));
        Physim3Event events[2] = {await(world, PHYSIM_EVENT_CONTACT_BEGIN)};
        assert_int_equal(stage_events(world, PHYSIM_EVENT_HIT, &events[1]), 1);
        for (int i = 0; i < 2; i++) {
            assert_true(physim_same_body(events[i].body_a, wall));
            assert_vec(events[i].normal, 0, 0, 1, 1e-5);
            assert_vec(events[i].point, 1, 2, 0.5, 0.06);
            assert_near(events[i].size, 3, 1e-3);
        }
        assert_ok(physim3_body_set_velocity(world, ball, (PhysimVec3){0, 0, 3}, (PhysimVec3){0}));
        assert_true(physim_same_body(await(world, PHYSIM_EVENT_CONTACT_END).body_b, ball));
        physim3_world_destroy(world);
    }
}

TEST(a_sensor_is_told_of_a_crossing_or_that_it_missed_one) {
    static const PhysimPreset presets[] = {PHYSIM_PRESET_DISCRETE, PHYSIM_PRESET_GUARDED};
    for (int swept = 0; swept < 2; swept++) {
        Physim3World *world = stage_world(presets[swept], 0);
        Physim3ShapeDef gate = space_box(0.1, 1, 1);
        gate.sensor = true;
        stage_body(world, PHYSIM_BODY_STATIC, 2, 0, gate);
        stage_throw(world, stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(0.1)), 300, 0);
        stage_throw(world, stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.7, stage_circle(0.1)), 300,
                    0);
        stage_steps(world, 1);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_SENSOR_BEGIN, NULL), swept);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_SENSOR_MISSED, NULL), !swept);
        stage_steps(world, 1);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_SENSOR_END, NULL), swept);
        physim3_world_destroy(world);
    }
}

// The arm ends the step as it began it.
TEST(a_whole_turn_within_a_step_crosses_a_sensor) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    Physim3ShapeDef gate = stage_circle(0.1);
    gate.sensor = true;
    stage_body(world, PHYSIM_BODY_STATIC, -1, 0, gate);
    Physim3ShapeDef arm = stage_circle(0.1);
    arm.center.x = 1;
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_KINEMATIC, 0, 0, arm);
    assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){0},
                                        (PhysimVec3){0, 2 * TRIG_PI / STAGE_DT, 0}));
    stage_steps(world, 1);
    assert_int_equal(stage_events(world, PHYSIM_EVENT_SENSOR_BEGIN, NULL), 1);
    physim3_world_destroy(world);
}

TEST(a_box_on_a_slope_sleeps_with_the_forces_that_hold_it) {
    FOR_EACH_PRESET(preset) {
        Physim3World *world = stage_world(preset, 10);
        assert_ok(physim3_world_set_gravity(world, (PhysimVec3){1, -10, 2}));
        const PhysimBodyId bodies[] = {
            stage_floor(world), stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.51, stage_box(1, 1))};
        stage_steps(world, 90);
        assert_false(physim3_body_flag(world, bodies[1], PHYSIM_BODY_AWAKE));
        for (int asked = 0; asked < 2; asked++) {
            const double sign = asked ? -1 : 1;
            Physim3Contact contact;
            assert_int_equal(physim3_body_contacts(world, bodies[asked], &contact, 1), 1);
            assert_int_equal(contact.point_count, 4);
            assert_vec(contact.normal, 0, sign, 0, 0.01);
            assert_vec(contact.friction, -sign, 0, -2 * sign, 0.1);
            assert_near(contact.impulse, 10 * STAGE_DT, 0.002);
            PhysimVec3 moment = {0};
            for (int i = 0; i < 4; i++) {
                moment = vec3_add_scaled(
                    moment, contact.forces[i],
                    vec3_sub(contact.points[i], stage_state(world, bodies[1]).position));
            }
            assert_vec(moment, 0.5, -5, 1, 0.2); // the centre of pressure is under the weight
        }
        assert_ok(physim3_body_destroy(world, bodies[0]));
        assert_true(physim3_body_flag(world, bodies[1], PHYSIM_BODY_AWAKE));
        physim3_world_destroy(world);
    }
}

TEST(a_spin_about_any_axis_keeps_a_body_awake) {
    static const PhysimVec3 spins[] = {{0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}, {0.02, 0.02, 0.02}};
    for (int i = 0; i < 4; i++) {
        Physim3World *world = stage_world(PHYSIM_PRESET_CLAMP, 0);
        const PhysimBodyId ball = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
        assert_ok(physim3_body_set_velocity(world, ball, (PhysimVec3){0}, spins[i]));
        stage_steps(world, 40);
        assert_int_equal(physim3_body_flag(world, ball, PHYSIM_BODY_AWAKE), i < 3);
        physim3_world_destroy(world);
    }
}

TEST(a_surface_rests_on_a_solid_and_falls_through_another_surface) {
    for (int solid = 0; solid < 2; solid++) {
        Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
        stage_body(world, PHYSIM_BODY_STATIC, 0, 0, solid ? stage_box(3, 1) : space_mesh_cube());
        const PhysimBodyId cube = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 1, space_mesh_cube());
        stage_steps(world, 60);
        assert_near(stage_state(world, cube).position.y, solid ? 1 : -4, solid ? 0.02 : 0.1);
        physim3_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_begins_a_contact_with_a_hit_and_ends_it),
        cmocka_unit_test(a_sensor_is_told_of_a_crossing_or_that_it_missed_one),
        cmocka_unit_test(a_whole_turn_within_a_step_crosses_a_sensor),
        cmocka_unit_test(a_box_on_a_slope_sleeps_with_the_forces_that_hold_it),
        cmocka_unit_test(a_spin_about_any_axis_keeps_a_body_awake),
        cmocka_unit_test(a_surface_rests_on_a_solid_and_falls_through_another_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
