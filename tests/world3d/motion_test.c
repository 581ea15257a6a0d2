// Pushing and steering bodies in 3D, and the waypoints of those that spin.
#include "world3d/space.h"

TEST(an_impulse_turns_a_body_by_its_tensor_in_the_world) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, space_box(1, 2, 3));
    // Its moments are 6.5, 5 and 2.5, and this lays its own z along the world's x.
    assert_ok(physim3_body_teleport(world, body, (PhysimVec3){0},
                                    physim3_rotation((PhysimVec3){0, 1, 0}, TRIG_PI / 2)));
    assert_ok(
        physim3_body_apply_impulse(world, body, (PhysimVec3){0, 6, 0}, &(PhysimVec3){1, 0, -1}));
    assert_vec(stage_state(world, body).velocity, 0, 1, 0, 1e-6);
    assert_vec(stage_state(world, body).angular_velocity, 6 / 2.5, 0, 6 / 6.5, 1e-6);
    assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){0}, (PhysimVec3){0}));
    assert_ok(physim3_body_apply_torque(world, body, (PhysimVec3){150, 0, 0}));
    stage_steps(world, 2);
    assert_vec(stage_state(world, body).angular_velocity, 1, 0, 0, 1e-5);
    physim3_world_destroy(world);
}

TEST(a_locked_axis_takes_no_spin) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, space_box(1, 2, 3));
    assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){0}, (PhysimVec3){1, 2, 3}));
    assert_ok(physim3_body_set_fixed_rotation(world, body, PHYSIM_AXIS_X | PHYSIM_AXIS_Z));
    assert_false(physim3_body_flag(world, body, PHYSIM_BODY_FIXED_ROTATION));
    assert_ok(physim3_body_apply_angular_impulse(world, body, (PhysimVec3){9, 5, 9}));
    stage_steps(world, 10);
    assert_vec(stage_state(world, body).angular_velocity, 0, 3, 0, 1e-5);
    assert_ok(physim3_body_set_flag(world, body, PHYSIM_BODY_FIXED_ROTATION, true));
    assert_ok(physim3_body_apply_angular_impulse(world, body, (PhysimVec3){9, 5, 9}));
    assert_vec(stage_state(world, body).angular_velocity, 0, 0, 0, 0);
    assert_ok(physim3_body_set_flag(world, body, PHYSIM_BODY_FIXED_ROTATION, false));
    assert_ok(physim3_body_apply_angular_impulse(world, body, (PhysimVec3){0, 5, 0}));
    assert_vec(stage_state(world, body).angular_velocity, 0, 1, 0, 1e-5);
    physim3_world_destroy(world);
}

TEST(a_kinematic_body_reaches_a_pose_the_short_way) {
    FOR_EACH_PRESET(preset) {
        Physim3World *world = stage_world(preset, 10);
        const PhysimBodyId body =
            stage_body(world, PHYSIM_BODY_KINEMATIC, 0, 0, space_box(1, 2, 3));
        const PhysimQuat goal = physim3_rotation((PhysimVec3){1, 2, 2}, 2 * TRIG_PI - 1.5);
        assert_ok(
            physim3_body_set_velocity_to_reach(world, body, (PhysimVec3){1, 2, 3}, goal, 0.5));
        assert_vec(stage_state(world, body).angular_velocity, -1, -2, -2, 1e-6);
        stage_steps(world, 30);
        assert_vec(stage_state(world, body).position, 1, 2, 3, 1e-5);
        assert_vec(quat_turn_between(stage_state(world, body).rotation, goal), 0, 0, 0, 1e-5);
        physim3_world_destroy(world);
    }
}

// Steps the world, checks the legs of its one moving body, and returns the sum of their turns.
static PhysimVec3 step_and_follow(Physim3World *world, PhysimBodyId body) {
    PhysimQuat rotation = stage_state(world, body).rotation;
    stage_steps(world, 1);
    size_t count = 0;
    const Physim3Waypoint *waypoints = physim3_world_waypoints(world, &count);
    PhysimVec3 sum = {0};
    for (size_t i = 0; i <= count; i++) {
        const PhysimQuat next =
            (i < count ? waypoints[i].state : stage_state(world, body)).rotation;
        const PhysimVec3 turn = quat_turn_between(rotation, next);
        assert_between(vec3_length(turn), 0, TRIG_PI / 2);
        assert_between((i < count ? waypoints[i].fraction : 1) -
                           (i > 0 ? waypoints[i - 1].fraction : 0),
                       0x1p-21, 1);
        sum = vec3_add(sum, turn);
        rotation = next;
    }
    return sum;
}

TEST(waypoints_tell_the_whole_turns_of_a_step) {
    static const double turns[] = {1.5, 1.6, TRIG_PI, 2 * TRIG_PI, 7, 4 * TRIG_PI, 100};
    FOR_EACH_PRESET(preset) {
        for (size_t i = 0; i < 2 * sizeof turns / sizeof *turns; i++) {
            Physim3World *world = stage_world(preset, 0);
            const PhysimBodyId body = stage_body(
                world, i % 2 ? PHYSIM_BODY_DYNAMIC : PHYSIM_BODY_KINEMATIC, 0, 0, stage_circle(1));
            const PhysimVec3 turn = vec3_scale(turns[i / 2] / 3, (PhysimVec3){1, -2, 2});
            assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){1, 0, 0},
                                                vec3_scale(1 / STAGE_DT, turn)));
            assert_vec(step_and_follow(world, body), turn.x, turn.y, turn.z, 1e-4);
            size_t count = 0;
            physim3_world_waypoints(world, &count);
            assert_int_equal(count > 0, turns[i / 2] > TRIG_PI / 2);
            physim3_world_destroy(world);
        }
    }
}

// With no friction the ball keeps its spin through each bounce. `clamp` stops it at the first.
TEST(they_do_so_between_impacts_too) {
    static const PhysimPreset presets[] = {PHYSIM_PRESET_TOI, PHYSIM_PRESET_GUARDED,
                                           PHYSIM_PRESET_CLAMP};
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
        Physim3World *world = stage_world(presets[i], 0);
        Physim3ShapeDef ball = stage_circle(0.1);
        ball.friction = 0;
        ball.restitution = 1;
        stage_body(world, PHYSIM_BODY_STATIC, -1.2, 0, space_box(0.2, 9, 9));
        stage_body(world, PHYSIM_BODY_STATIC, 1.2, 0, space_box(0.2, 9, 9));
        const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, ball);
        assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){4 / STAGE_DT, 0, 0},
                                            (PhysimVec3){0, 24 / STAGE_DT, 32 / STAGE_DT}));
        const double share = presets[i] == PHYSIM_PRESET_CLAMP ? 0.25 : 1;
        assert_vec(step_and_follow(world, body), 0, 24 * share, 32 * share, 0.3);
        physim3_world_destroy(world);
    }
}

// Friction changes the axis of its spin at each impact.
TEST(no_leg_of_a_tumbling_brick_turns_far) {
    FOR_EACH_PRESET(preset) {
        Physim3World *world = stage_world(preset, 10);
        Physim3ShapeDef brick = space_box(0.1, 0.2, 0.3);
        brick.restitution = 0.9;
        stage_body(world, PHYSIM_BODY_STATIC, 0, 0, space_mesh_cube());
        const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, brick);
        for (int step = 0; step < 20; step++) {
            assert_ok(physim3_body_teleport(world, body, (PhysimVec3){0},
                                            stage_state(world, body).rotation));
            assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){70, 5 * step, -30},
                                                (PhysimVec3){40 * step, 200, -300}));
            step_and_follow(world, body);
        }
        physim3_world_destroy(world);
    }
}

TEST(the_waypoints_of_a_wild_spin_are_bounded) {
    Physim3World *world = stage_world(PHYSIM_PRESET_DISCRETE, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_KINEMATIC, 0, 0, stage_circle(1));
    assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){0}, (PhysimVec3){1e9, 0, 0}));
    stage_steps(world, 1);
    size_t count = 0;
    physim3_world_waypoints(world, &count);
    assert_in_range(count, 1, 1024);
    physim3_world_destroy(world);
}

// The impulse that a far body takes from a blast of 2 N·s/m² that hardly fades.
static PhysimVec3 blast_on(Physim3ShapeDef shape, PhysimQuat rotation) {
    Physim3World *world = stage_world(PHYSIM_PRESET_TOI, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, shape);
    assert_ok(physim3_body_set_mass(world, body, &(double){1}, NULL, NULL));
    assert_ok(physim3_body_teleport(world, body, (PhysimVec3){100, 0, 0}, rotation));
    assert_ok(physim3_world_explode(world, (PhysimVec3){0}, 90, 2, UINT32_MAX));
    assert_ok(physim3_world_explode(world, (PhysimVec3){0}, 1e6, 2, 2));
    assert_vec(stage_state(world, body).velocity, 0, 0, 0, 0);
    assert_ok(physim3_world_explode(world, (PhysimVec3){0}, 1e6, 2, UINT32_MAX));
    const Physim3BodyState state = stage_state(world, body);
    assert_vec(state.angular_velocity, 0, 0, 0, 0.05);
    physim3_world_destroy(world);
    return state.velocity;
}

TEST(an_explosion_pushes_by_the_area_that_faces_it) {
    const PhysimQuat rolled = physim3_rotation((PhysimVec3){1, 0, 0}, 0.4);
    const PhysimQuat corner_on = physim3_rotation((PhysimVec3){0, 0, 1}, TRIG_PI / 4);
    assert_vec(blast_on(space_box(1, 2, 3), rolled), 12, 0, 0, 0.002);
    assert_vec(blast_on(space_box(1, 1, 3), corner_on), 6 * sqrt(2), 0, 0, 0.002);
    assert_vec(blast_on(stage_circle(2), rolled), 8 * TRIG_PI, 0, 0, 0.25);
    assert_vec(blast_on(space_mesh_cube(), rolled), 2, 0, 0, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impulse_turns_a_body_by_its_tensor_in_the_world),
        cmocka_unit_test(a_locked_axis_takes_no_spin),
        cmocka_unit_test(a_kinematic_body_reaches_a_pose_the_short_way),
        cmocka_unit_test(waypoints_tell_the_whole_turns_of_a_step),
        cmocka_unit_test(they_do_so_between_impacts_too),
        cmocka_unit_test(no_leg_of_a_tumbling_brick_turns_far),
        cmocka_unit_test(the_waypoints_of_a_wild_spin_are_bounded),
        cmocka_unit_test(an_explosion_pushes_by_the_area_that_faces_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
