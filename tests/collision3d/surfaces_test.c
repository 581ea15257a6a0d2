// One-sided and one-way shapes, conveyors, and friction within an impact.
#include "collision3d/stage.h"

static const PhysimVec3 origin = {0};

// A body is thrown up from under a platform, to a height of `peak`. Returns where it is much later.
static double height_after_jump(const PhysimMethod *method, Physim3ShapeDef platform,
                                Physim3ShapeDef jumper, double peak) {
    const Stage stage = stage_of(method, 10, 1);
    stage_add(&stage, fixed_at(origin), platform);
    const PhysimBodyId body = stage_add(
        &stage, moving_from((PhysimVec3){0, -1, 0}, (PhysimVec3){0.1, sqrt(20 * (peak + 1)), 0}),
        jumper);
    stage_run(&stage, 100);
    const double height = stage_state(&stage, body).position.y;
    physim3_world_destroy(stage.world);
    return height;
}

TEST(a_one_sided_mesh_stops_only_what_comes_from_its_front) {
    Physim3ShapeDef one_sided = sheet();
    one_sided.one_sided = true;
    FOR_EACH_METHOD (method) {
        assert_between(height_after_jump(&method, one_sided, ball_of(0.2), 1), 0.19, 0.221);
        assert_between(height_after_jump(&method, one_sided, box_of(0.4, 0.4, 0.4), 1), 0.19,
                       0.221);
        assert_between(height_after_jump(&method, sheet(), ball_of(0.2), 1), -20, -1);
    }
}

TEST(a_one_way_shape_bears_only_what_has_cleared_it) {
    Physim3ShapeDef platforms[] = {box_of(4, 0.2, 4), sheet()};
    platforms[0].center.y = -0.1;
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < 4; i++) {
            const Physim3ShapeDef jumper = i < 2 ? ball_of(0.2) : box_of(0.4, 0.4, 0.4);
            platforms[i % 2].one_way = (PhysimVec3){0, 1, 0};
            assert_between(height_after_jump(&method, platforms[i % 2], jumper, 0.4), 0.19, 0.221);
            assert_between(height_after_jump(&method, platforms[i % 2], jumper, 0.15), -20, -1);
        }
    }
}

TEST(a_one_way_shape_bears_what_skims_onto_it_upside_down) {
    Physim3ShapeDef platform = box_of(40, 0.2, 4);
    platform.one_way = (PhysimVec3){0.5, 1, 0};
    platform.friction = 0;
    Physim3BodyDef start = moving_from((PhysimVec3){-15, 0.4, 0}, (PhysimVec3){10, 0, 0});
    start.state.rotation = (PhysimQuat){1, 0, 0, 0};
    FOR_EACH_METHOD (method) {
        const Stage stage = stage_of(&method, 10, 1);
        stage_add(&stage, fixed_at(origin), platform);
        const PhysimBodyId crate = stage_add(&stage, start, box_of(0.4, 0.4, 0.4));
        stage_run(&stage, 60);
        assert_between(stage_state(&stage, crate).position.y, 0.29, 0.321);
        physim3_world_destroy(stage.world);
    }
}

// The belt's body turns a quarter, and only the part of the speed along the surface acts.
TEST(a_conveyor_runs_in_its_body_s_frame) {
    Physim3ShapeDef belt = box_of(20, 1, 20);
    belt.surface_speed = (PhysimVec3){1, 5, 0};
    Physim3BodyDef table = fixed_at((PhysimVec3){0, -0.5, 0});
    table.state.rotation = physim3_rotation((PhysimVec3){0, 1, 0}, 1.5707963267948966);
    FOR_EACH_METHOD (method) {
        for (int first = 0; first < 2; first++) {
            const Stage stage = stage_of(&method, 10, 1);
            const Physim3BodyDef start = moving_from((PhysimVec3){0, 0.22, 0}, origin);
            PhysimBodyId crate =
                stage_add(&stage, first ? start : table, first ? box_of(1, 0.4, 1) : belt);
            const PhysimBodyId second =
                stage_add(&stage, first ? table : start, first ? belt : box_of(1, 0.4, 1));
            crate = first ? crate : second;
            stage_run(&stage, 60);
            assert_near(vec3_distance(stage_state(&stage, crate).velocity, (PhysimVec3){0, 0, -1}),
                        0, 0.01);
            physim3_world_destroy(stage.world);
        }
    }
}

// A ball strikes a sheet at 100 m/s, and slides across it in the direction (0.6, 0, 0.8).
static Physim3BodyState after_glance(PhysimPreset preset, double friction, double resistance) {
    PhysimMethod method = physim_method(preset);
    method.ccd_substeps = 4;
    const Stage stage = stage_of(&method, 0, 1);
    Physim3ShapeDef floor = sheet();
    Physim3ShapeDef ball = ball_of(1);
    floor.friction = ball.friction = friction;
    ball.rolling_resistance = resistance;
    stage_add(&stage, fixed_at(origin), floor);
    const PhysimBodyId body =
        stage_add(&stage, moving_from((PhysimVec3){2, 2, -3}, (PhysimVec3){42, -100, 56}), ball);
    stage_run(&stage, 1);
    const Physim3BodyState state = stage_state(&stage, body);
    physim3_world_destroy(stage.world);
    return state;
}

// It loses μ·100 m/s of its 70, until it rolls at 5/7 of that. Rolling resistance takes c·100·5/7.
TEST(friction_in_an_impact_is_the_same_in_every_direction) {
    const double cases[][3] = {
        {0.1, 0, 60}, {0.19, 0, 51}, {0.21, 0, 50}, {1, 0, 50}, {1, 0.14, 40}};
    for (int i = 0; i < 10; i++) {
        const double *given = cases[i / 2];
        const Physim3BodyState state =
            after_glance(i % 2 ? PHYSIM_PRESET_TOI : PHYSIM_PRESET_CLAMP, given[0], given[1]);
        assert_near(vec3_distance(state.velocity, vec3_scale(given[2], (PhysimVec3){0.6, 0, 0.8})),
                    0, 0.1);
    }
}

TEST(two_surfaces_pass_through_each_other) {
    FOR_EACH_METHOD (method) {
        const Stage stage = stage_of(&method, 10, 1);
        stage_add(&stage, fixed_at(origin), sheet());
        Physim3BodyDef def = moving_from((PhysimVec3){0, 0.1, 0}, origin);
        def.has_mass = true;
        def.mass.mass = 1;
        const PhysimBodyId body = stage_add(&stage, def, sheet());
        stage_run(&stage, 30);
        assert_near(stage_state(&stage, body).velocity.y, -5, 1e-3);
        physim3_world_destroy(stage.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_one_sided_mesh_stops_only_what_comes_from_its_front),
        cmocka_unit_test(a_one_way_shape_bears_only_what_has_cleared_it),
        cmocka_unit_test(a_one_way_shape_bears_what_skims_onto_it_upside_down),
        cmocka_unit_test(a_conveyor_runs_in_its_body_s_frame),
        cmocka_unit_test(friction_in_an_impact_is_the_same_in_every_direction),
        cmocka_unit_test(two_surfaces_pass_through_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
