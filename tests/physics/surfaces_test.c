// Conveyors and rolling resistance, under every method.
#include "support/every_method.h"

#include <math.h>

// Its top is at y = 0.
static PhysimShapeId ground(PhysimWorld *world, double speed, double resistance) {
    PhysimBodyDef def = physim_body_def();
    def.type = PHYSIM_BODY_STATIC;
    def.state.position.y = -0.5;
    PhysimShapeDef shape = stage_box(400, 1);
    shape.surface_speed = speed;
    shape.rolling_resistance = resistance;
    PhysimBodyId body;
    PhysimShapeId id;
    assert_ok(physim_body_create(world, &def, &body));
    assert_ok(physim_shape_create(world, body, &shape, &id));
    return id;
}

static PhysimBodyId crate(PhysimWorld *world, double size) {
    return stage_body(world, PHYSIM_BODY_DYNAMIC, 0, size / 2, stage_box(2 * size, size));
}

TEST(a_belt_speeds_a_box_up_by_friction_and_then_carries_it) {
    FOR_EACH_METHOD (method) {
        for (int size = 0; size < 3; size++) {
            const double speed = size == 1 ? -3 : 3;
            PhysimWorld *world = method_world(method, 10);
            // The order of creation decides which is A.
            PhysimBodyId box = size == 2 ? crate(world, 10) : (PhysimBodyId){0};
            ground(world, speed, 0);
            box = size == 2 ? box : crate(world, size == 0 ? 0.1 : 1);
            stage_steps(world, 15);
            assert_near(stage_state(world, box).velocity.x, speed / 2, 0.03);
            stage_steps(world, 105);
            assert_near(stage_state(world, box).velocity.x, speed, 1e-3);
            assert_near(stage_state(world, box).position.x, speed * 1.75, 0.04);
            physim_world_destroy(world);
        }
    }
}

// A disc takes a third of the belt's speed, and spins with the rest.
TEST(a_belt_rolls_a_ball_and_a_tread_drives_its_own_body) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        ground(world, 3, 0);
        const PhysimBodyId ball = stage_body(world, PHYSIM_BODY_DYNAMIC, 5, 0.5, stage_circle(0.5));
        PhysimShapeDef tread = stage_box(2, 0.5);
        tread.surface_speed = -1;
        const PhysimBodyId tank = stage_body(world, PHYSIM_BODY_DYNAMIC, -5, 0.25, tread);
        stage_steps(world, 60);
        assert_near(stage_state(world, ball).velocity.x, 1, 0.01);
        assert_near(stage_state(world, ball).angular_velocity, 4, 0.04);
        assert_near(stage_state(world, tank).velocity.x, 2, 1e-3);
        physim_world_destroy(world);
    }
}

TEST(an_impact_on_a_belt_is_one_on_a_floor_seen_from_the_belt) {
    FOR_EACH_METHOD (method) {
        double speeds[2];
        for (int belted = 0; belted < 2; belted++) {
            PhysimWorld *world = method_world(method, 10);
            ground(world, belted ? 2 : 0, 0);
            PhysimShapeDef shape = stage_circle(0.5);
            shape.restitution = 0.5;
            const PhysimBodyId ball = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 2, shape);
            stage_throw(world, ball, belted ? 0 : -2, method_sweeps(method) ? -100 : -25);
            stage_steps(world, 6);
            speeds[belted] = stage_state(world, ball).velocity.x;
            physim_world_destroy(world);
        }
        assert_near(speeds[1], speeds[0] + 2, 1e-3);
        assert_between(speeds[1], 0.5, 1);
    }
}

TEST(a_slow_belt_keeps_its_load_awake_and_a_stopped_one_lets_it_sleep) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        const PhysimShapeId belt = ground(world, 0.01, 0);
        const PhysimBodyId box = crate(world, 1);
        stage_steps(world, 300);
        assert_near(stage_state(world, box).position.x, 0.05, 1e-3);
        assert_ok(physim_shape_set_surface_speed(world, belt, 0));
        stage_steps(world, 60);
        assert_false(physim_body_flag(world, box, PHYSIM_BODY_AWAKE));
        assert_ok(physim_shape_set_surface_speed(world, belt, -1));
        stage_steps(world, 30);
        assert_near(stage_state(world, box).velocity.x, -1, 1e-3);
        physim_world_destroy(world);
    }
}

// A disc that rolls has 3/2 of its mass to slow, so it loses 2·c·g/3 each second.
TEST(rolling_resistance_stops_a_ball_of_any_size_in_the_same_distance) {
    FOR_EACH_METHOD (method) {
        for (int size = 0; size < 3; size++) {
            const double radius = 0.05 * pow(10, size);
            const double skin = nth_method(method).skin;
            PhysimWorld *world = method_world(method, 10);
            ground(world, 0, size == 1 ? 0.15 : 0.01);
            PhysimShapeDef shape = stage_circle(radius);
            shape.rolling_resistance = size == 1 ? 0.01 : 0.15;
            const PhysimBodyId ball =
                stage_body(world, PHYSIM_BODY_DYNAMIC, 0, radius + skin, shape);
            assert_ok(physim_body_set_velocity(world, ball, (PhysimVec2){2, 0}, -2 / radius));
            stage_steps(world, 60);
            assert_near(stage_state(world, ball).velocity.x, 1, 0.01);
            stage_steps(world, 120);
            assert_near(stage_state(world, ball).position.x, 2, 0.03);
            assert_false(physim_body_flag(world, ball, PHYSIM_BODY_AWAKE));
            physim_world_destroy(world);
        }
    }
}

TEST(a_ball_holds_on_a_slope_whose_tangent_is_under_the_coefficient) {
    FOR_EACH_METHOD (method) {
        for (int steep = 0; steep < 2; steep++) {
            const double slope = steep ? 0.23 : 0.19;
            PhysimWorld *world = method_world(method, 10);
            ground(world, 0, 0.2);
            const PhysimBodyId ball = stage_body(world, PHYSIM_BODY_DYNAMIC, 0,
                                                 0.5 + nth_method(method).skin, stage_circle(0.5));
            assert_ok(physim_world_set_gravity(world, (PhysimVec2){10 * slope, -10}));
            stage_steps(world, 120);
            assert_near(stage_state(world, ball).velocity.x, steep ? 0.4 : 0, 0.01);
            assert_near(stage_state(world, ball).position.x, steep ? 0.4 : 0, steep ? 0.02 : 0.002);
            physim_world_destroy(world);
        }
    }
}

// `guarded` solves these again rigidly, which counts as sub-steps beyond the solver's four.
static void step_rigidly(PhysimWorld *world, int steps) {
    int redone = 0;
    for (int step = 0; step < steps; step++) {
        stage_steps(world, 1);
        redone += physim_world_count(world, PHYSIM_COUNT_SUBSTEPS) > 4;
    }
    assert_true(redone > steps / 2);
}

TEST(a_rigid_solve_carries_a_heavy_load_on_a_light_pallet) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    ground(world, 3, 0);
    stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.05, stage_box(3, 0.1));
    PhysimShapeDef shape = stage_box(2, 0.5);
    shape.density = 1000;
    shape.friction = 1;
    const PhysimBodyId load = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.35, shape);
    step_rigidly(world, 15);
    assert_near(stage_state(world, load).velocity.x, 1.5, 0.01);
    step_rigidly(world, 45);
    assert_near(stage_state(world, load).velocity.x, 3, 1e-3);
    physim_world_destroy(world);
}

// Its wheels weigh next to nothing, so it loses c·g each second.
TEST(a_rigid_solve_slows_a_heavy_cart_on_light_wheels) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    PhysimShapeDef shape = stage_box(3, 0.2);
    shape.density = 5000;
    const PhysimBodyId cart = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.3, shape);
    stage_throw(world, cart, 2, 0);
    for (int side = -1; side <= 1; side += 2) {
        PhysimJointDef axle = physim_joint_def(PHYSIM_JOINT_REVOLUTE);
        axle.a = cart;
        axle.b = stage_body(world, PHYSIM_BODY_DYNAMIC, side, 0.3, stage_circle(0.3));
        axle.anchor_a.x = side;
        assert_ok(physim_joint_create(world, &axle, NULL));
        if (side < 0) { // so that it is A to one wheel and B to the other
            ground(world, 0, 0.1);
        }
    }
    step_rigidly(world, 60);
    assert_near(stage_state(world, cart).velocity.x, 1, 0.01);
    stage_steps(world, 120);
    assert_near(stage_state(world, cart).position.x, 2, 0.02);
    physim_world_destroy(world);
}

TEST(friction_and_restitution_can_be_changed_under_a_contact) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        const PhysimShapeId floor = ground(world, 0, 0);
        const PhysimBodyId box = crate(world, 1);
        assert_ok(physim_world_set_gravity(world, (PhysimVec2){2, -10}));
        stage_steps(world, 60);
        assert_false(physim_body_flag(world, box, PHYSIM_BODY_AWAKE));
        assert_ok(physim_shape_set_friction(world, floor, 0.01 / 0.6));
        stage_steps(world, 60);
        assert_near(stage_state(world, box).velocity.x, 1, 0.02);
        assert_ok(physim_shape_set_restitution(world, floor, 0.5));
        stage_throw(world, box, 0, -8);
        stage_steps(world, 1);
        assert_near(stage_state(world, box).velocity.y, 4, 0.2);
        assert_int_equal(physim_shape_set_friction(world, floor, -1), PHYSIM_INVALID);
        assert_int_equal(physim_shape_set_rolling_resistance(world, floor, NAN), PHYSIM_INVALID);
        assert_int_equal(physim_shape_set_restitution(world, (PhysimShapeId){0}, 0),
                         PHYSIM_UNKNOWN_ID);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        METHOD_TEST(a_belt_speeds_a_box_up_by_friction_and_then_carries_it),
        METHOD_TEST(a_belt_rolls_a_ball_and_a_tread_drives_its_own_body),
        METHOD_TEST(an_impact_on_a_belt_is_one_on_a_floor_seen_from_the_belt),
        METHOD_TEST(a_slow_belt_keeps_its_load_awake_and_a_stopped_one_lets_it_sleep),
        METHOD_TEST(rolling_resistance_stops_a_ball_of_any_size_in_the_same_distance),
        METHOD_TEST(a_ball_holds_on_a_slope_whose_tangent_is_under_the_coefficient),
        cmocka_unit_test(a_rigid_solve_carries_a_heavy_load_on_a_light_pallet),
        cmocka_unit_test(a_rigid_solve_slows_a_heavy_cart_on_light_wheels),
        METHOD_TEST(friction_and_restitution_can_be_changed_under_a_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
