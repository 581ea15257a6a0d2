// Joints' reactions, breaking, slack pulleys and changes while running, under every method.
#include "support/every_method.h"

#include <math.h>

// A square with sides of 0.2 m.
static PhysimBodyId weight(PhysimWorld *world, double x, double y, double mass) {
    PhysimShapeDef shape = stage_box(0.2, 0.2);
    shape.density = mass / 0.04;
    return stage_body(world, PHYSIM_BODY_DYNAMIC, x, y, shape);
}

// From the world's origin to a body.
static PhysimJointDef mount(const PhysimWorld *world, PhysimJointType type, PhysimBodyId body) {
    const PhysimVec2 at = stage_state(world, body).position;
    PhysimJointDef def = physim_joint_def(type);
    def.b = body;
    if (type == PHYSIM_JOINT_DISTANCE) {
        def.length = hypot(at.x, at.y);
    } else {
        def.anchor_b = (PhysimVec2){-at.x, -at.y};
    }
    return def;
}

static PhysimJointId join(PhysimWorld *world, PhysimJointDef def) {
    PhysimJointId joint;
    assert_ok(physim_joint_create(world, &def, &joint));
    return joint;
}

static PhysimReaction reaction(const PhysimWorld *world, PhysimJointId joint) {
    PhysimReaction result;
    assert_ok(physim_joint_reaction(world, joint, &result));
    return result;
}

static PhysimJointDef holder(const PhysimWorld *world, int kind, PhysimBodyId body) {
    static const PhysimJointType types[] = {PHYSIM_JOINT_WELD,     PHYSIM_JOINT_PRISMATIC,
                                            PHYSIM_JOINT_REVOLUTE, PHYSIM_JOINT_REVOLUTE,
                                            PHYSIM_JOINT_WHEEL,    PHYSIM_JOINT_PRISMATIC};
    PhysimJointDef def = mount(world, types[kind], body);
    def.has_motor = kind == 2 || kind == 4;
    def.motor_max = 1e9;
    def.has_limits = kind == 3 || kind == 5;
    def.axis = kind == 5 ? (PhysimVec2){0, 1} : def.axis;
    return def;
}

TEST(a_cantilever_bears_its_weight_and_its_moment_awake_and_asleep) {
    FOR_EACH_METHOD (method) {
        for (int kind = 0; kind < 6; kind++) {
            const double mass = kind % 2 ? 0.02 : 300;
            PhysimWorld *world = method_world(method, 10);
            const PhysimBodyId body = weight(world, 0.1, 0, mass);
            const PhysimJointId joint = join(world, holder(world, kind, body));
            // A discrete limit lets go whenever a step begins just inside it.
            const bool steady =
                nth_method(method).limits == PHYSIM_LIMITS_PREDICTIVE || (kind != 3 && kind != 5);
            for (int look = 0; look < 2 && steady; look++) {
                stage_steps(world, look == 0 ? 25 : 100);
                assert_near(reaction(world, joint).force.y / mass, 10, 0.1);
                assert_near(reaction(world, joint).force.x / mass, 0, 0.1);
                assert_near(reaction(world, joint).torque / mass, 1, 0.01);
            }
            assert_ok(physim_joint_set_enabled(world, joint, false));
            assert_true(reaction(world, joint).force.y == 0);
            physim_world_destroy(world);
        }
    }
}

// Whatever a method does within a step, the joint is all that acts beside gravity.
TEST(a_reaction_is_the_momentum_that_the_joint_gave) {
    FOR_EACH_METHOD (method) {
        for (int kind = 0; kind < 4; kind++) {
            PhysimWorld *world = method_world(method, 10);
            const PhysimBodyId body = weight(world, 1, 0, 2);
            PhysimJointDef def =
                mount(world, kind == 0 ? PHYSIM_JOINT_REVOLUTE : PHYSIM_JOINT_DISTANCE, body);
            def.has_limits = kind == 2;
            def.upper = 1.5;
            def.has_spring = kind == 3;
            def.spring_hz = def.spring_target = 1;
            const PhysimJointId joint = join(world, def);
            stage_throw(world, body, 0, -6);
            for (int step = 0; step < 60; step++) {
                const PhysimVec2 before = stage_state(world, body).velocity;
                stage_steps(world, 1);
                const PhysimVec2 after = stage_state(world, body).velocity;
                const PhysimVec2 force = reaction(world, joint).force;
                // Under `soft` the direction of a rod is that of the end of each sub-step.
                const double tolerance = 0.05 + 0.05 * hypot(force.x, force.y);
                assert_near(force.x, 2 * (after.x - before.x) / STAGE_DT, tolerance);
                assert_near(force.y, 2 * ((after.y - before.y) / STAGE_DT + 10), tolerance);
            }
            physim_world_destroy(world);
        }
    }
}

TEST(a_shot_that_lands_within_a_step_counts_in_the_reaction) {
    PhysimWorld *world = method_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId plate = weight(world, 0, 0, 1);
    const PhysimJointId joint = join(world, mount(world, PHYSIM_JOINT_WELD, plate));
    PhysimShapeDef ball = stage_circle(0.05);
    ball.restitution = 0.5;
    const PhysimBodyId shot = stage_body(world, PHYSIM_BODY_DYNAMIC, -1, 0, ball);
    PhysimMass mass;
    assert_ok(physim_body_mass(world, shot, &mass));
    stage_throw(world, shot, 100, 0);
    stage_steps(world, 1);
    assert_near(reaction(world, joint).force.x * STAGE_DT / mass.mass, -150, 0.1);
    physim_world_destroy(world);
}

// Each half of a V of rods pulls across with W·span/(4·sag), whatever the length of a step.
TEST(guarded_reads_a_shallow_span_the_same_at_any_rate) {
    for (int rate = 60; rate <= 3840; rate *= 4) {
        PhysimWorld *world = method_world(PHYSIM_PRESET_GUARDED, 10);
        const PhysimBodyId load = weight(world, 5, -0.1, 2);
        PhysimJointDef def = mount(world, PHYSIM_JOINT_DISTANCE, load);
        join(world, def);
        def.anchor_a.x = 10;
        const PhysimJointId rod = join(world, def);
        for (int step = 0; step < 20; step++) {
            assert_ok(physim_world_step(world, 1.0 / rate));
            assert_near(reaction(world, rod).force.x, 500, 10);
        }
        physim_world_destroy(world);
    }
}

TEST(guarded_hangs_a_chain_from_a_joint_that_only_just_bears_it) {
    for (int links = 3; links <= 300; links *= 10) {
        PhysimWorld *world = method_world(PHYSIM_PRESET_GUARDED, 10);
        PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_DISTANCE);
        def.length = 0.5;
        def.break_force = 1.02 * 10 * links;
        for (int i = 1; i <= links; i++) {
            def.a = def.b;
            def.b = weight(world, 0, -0.5 * i, 1);
            join(world, def);
        }
        stage_steps(world, 60);
        assert_near(reaction(world, (PhysimJointId){0, 1}).force.y / links, 10, 0.2);
        physim_world_destroy(world);
    }
}

TEST(a_gear_tells_what_it_does_to_the_body_of_its_second_joint) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        const PhysimBodyId pinion = weight(world, 0, 0, 5);
        PhysimJointDef brake = holder(world, 2, pinion);
        PhysimJointDef slide = mount(world, PHYSIM_JOINT_PRISMATIC, weight(world, 1, 0, 0.01));
        slide.axis = (PhysimVec2){0, 1};
        slide.anchor_b = (PhysimVec2){0, 0};
        slide.anchor_a = (PhysimVec2){1, 0};
        PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_GEAR);
        def.joint_a = join(world, brake);
        def.joint_b = join(world, slide);
        def.ratio = 2;
        const PhysimJointId gear = join(world, def);
        stage_steps(world, 25);
        assert_near(reaction(world, gear).force.y, 0.1, 1e-3);
        assert_near(fabs(reaction(world, def.joint_a).torque), 0.05, 1e-3);
        physim_world_destroy(world);
    }
}

static void check_breaking(int method, double mass, bool by_torque, double strength) {
    PhysimWorld *world = method_world(method, 10);
    const PhysimBodyId body = weight(world, by_torque ? 0.1 : 0, by_torque ? 0 : -1, mass);
    PhysimJointDef def = mount(world, by_torque ? PHYSIM_JOINT_WELD : PHYSIM_JOINT_DISTANCE, body);
    const double load = by_torque ? mass : 10 * mass;
    *(by_torque ? &def.break_torque : &def.break_force) = strength * load;
    const PhysimJointId joint = join(world, def);
    PhysimEvent event;
    stage_steps(world, 1);
    assert_int_equal(stage_events(world, PHYSIM_EVENT_JOINT_BREAK, &event), strength < 1);
    if (strength < 1) {
        assert_memory_equal(&event.joint, &joint, sizeof joint);
        assert_memory_equal(&event.body_b, &body, sizeof body);
        assert_int_equal(event.body_a.generation, 0);
        assert_near(event.size / load, 1, 0.01);
        assert_near(event.normal.y, 1, 1e-3);
        assert_near(reaction(world, joint).force.y / mass, 10, 0.1);
        assert_ok(physim_joint_set_enabled(world, joint, true));
    }
    for (int step = 0; step < 60; step++) {
        stage_steps(world, 1);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_JOINT_BREAK, NULL), 0);
        assert_near(reaction(world, joint).force.y / mass, strength < 1 ? 0 : 10, 0.1);
    }
    assert_int_equal(physim_joint_is_broken(world, joint), strength < 1);
    assert_near(stage_state(world, body).velocity.y, strength < 1 ? -10 : 0, 0.01);
    physim_world_destroy(world);
}

TEST(a_joint_breaks_just_under_its_load_and_holds_just_over) {
    FOR_EACH_METHOD (method) {
        for (int size = 0; size < 6; size++) {
            check_breaking(method, pow(100, size % 3 - 1), size >= 3, 0.98);
            check_breaking(method, pow(100, size % 3 - 1), size >= 3, 1.02);
        }
    }
}

static PhysimJointId hang(PhysimWorld *world, PhysimBodyId a, PhysimBodyId b, double ratio) {
    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_PULLEY);
    def.a = a;
    def.b = b;
    def.ground_a = (PhysimVec2){stage_state(world, a).position.x, 20};
    def.ground_b = (PhysimVec2){stage_state(world, b).position.x, 20};
    def.ratio = ratio;
    def.slack = true;
    return join(world, def);
}

// Atwood's machine: T = m₁·(g − a₁) and ratio·T = m₂·(g + a₁/ratio).
TEST(a_slack_pulley_that_is_taut_is_a_pulley) {
    FOR_EACH_METHOD (method) {
        for (int ratio = 1; ratio <= 2; ratio++) {
            PhysimWorld *world = method_world(method, 10);
            const PhysimBodyId heavy = weight(world, -1, 10, 3);
            const PhysimJointId rope = hang(world, heavy, weight(world, 1, 10, 1), ratio);
            const double fall = 10 * (3.0 * ratio - 1) / (3.0 * ratio + 1.0 / ratio);
            stage_steps(world, 60);
            assert_near(stage_state(world, heavy).velocity.y, -fall, 0.01);
            assert_near(reaction(world, rope).force.y, ratio * 3 * (10 - fall), 0.05);
            physim_world_destroy(world);
        }
    }
}

TEST(a_slack_rope_never_pushes_and_catches_what_falls_back) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        stage_floor(world);
        const PhysimBodyId heavy = weight(world, -1, 0.1, 20);
        const PhysimBodyId light = weight(world, 1, 5, 1);
        const PhysimJointId rope = hang(world, heavy, light, 1);
        stage_throw(world, light, 0, 3);
        for (int step = 1; step <= 30; step++) {
            stage_steps(world, 1);
            assert_near(stage_state(world, light).velocity.y, 3 - step / 6.0, 1e-4);
            assert_true(reaction(world, rope).force.y == 0);
        }
        stage_steps(world, 90);
        assert_near(stage_state(world, light).position.y, 5, 0.025);
        assert_near(reaction(world, rope).force.y, 10, 0.1);
        physim_world_destroy(world);
    }
}

TEST(a_motor_a_spring_and_a_length_can_be_changed_while_asleep) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        const PhysimBodyId wheel = weight(world, 0, 0, 3); // of inertia 0.02
        const PhysimBodyId bob = weight(world, 0, -2, 1);
        const PhysimJointId axle = join(world, mount(world, PHYSIM_JOINT_REVOLUTE, wheel));
        const PhysimJointId rod = join(world, mount(world, PHYSIM_JOINT_DISTANCE, bob));
        stage_steps(world, 60);
        assert_ok(physim_joint_set_motor(world, axle, 100, 0.1));
        assert_ok(physim_joint_set_length(world, rod, 2.1));
        stage_steps(world, 60);
        assert_near(stage_state(world, wheel).angular_velocity, 5, 0.01);
        assert_near(stage_state(world, bob).position.y, -2.1, 0.002);
        assert_ok(physim_joint_set_motor(world, axle, 0, 0));
        assert_ok(physim_joint_set_spring(world, rod, 2, 1, 3));
        stage_steps(world, 120);
        assert_near(stage_state(world, wheel).angular_velocity, 5, 0.01);
        assert_near(stage_state(world, bob).position.y, -3 - 10 / pow(4 * acos(-1), 2), 0.003);
        assert_int_equal(physim_joint_set_length(world, rod, 1), PHYSIM_INVALID);
        assert_int_equal(physim_joint_set_motor(world, rod, 1, 1), PHYSIM_INVALID);
        assert_int_equal(physim_joint_set_spring(world, axle, -1, 0, 0), PHYSIM_INVALID);
        assert_int_equal(physim_joint_set_target(world, axle, (PhysimVec2){0}, 0), PHYSIM_INVALID);
        assert_ok(physim_joint_set_break(world, rod, 9, 0));
        stage_steps(world, 1);
        assert_true(physim_joint_is_broken(world, rod));
        physim_world_destroy(world);
    }
}

TEST(a_motor_joint_drags_a_body_by_a_point) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        const PhysimBodyId crate = weight(world, 0, 0, 1);
        PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_MOTOR);
        def.b = crate;
        def.max_force = 1000;
        def.max_torque = 100;
        def.angular_offset = acos(0);
        const PhysimJointId mouse = join(world, def);
        assert_ok(
            physim_joint_set_anchors(world, mouse, (PhysimVec2){0.1, 0}, (PhysimVec2){0.1, 0}));
        for (int step = 1; step <= 120; step++) {
            const double way = fmin(step / 60.0, 1);
            assert_ok(physim_joint_set_target(world, mouse, (PhysimVec2){3 * way, way}, acos(0)));
            stage_steps(world, 1);
        }
        assert_near(stage_state(world, crate).position.x, 3, 0.01);
        assert_near(stage_state(world, crate).position.y, 0.9, 0.01);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        METHOD_TEST(a_cantilever_bears_its_weight_and_its_moment_awake_and_asleep),
        METHOD_TEST(a_reaction_is_the_momentum_that_the_joint_gave),
        cmocka_unit_test(a_shot_that_lands_within_a_step_counts_in_the_reaction),
        cmocka_unit_test(guarded_reads_a_shallow_span_the_same_at_any_rate),
        cmocka_unit_test(guarded_hangs_a_chain_from_a_joint_that_only_just_bears_it),
        METHOD_TEST(a_gear_tells_what_it_does_to_the_body_of_its_second_joint),
        METHOD_TEST(a_joint_breaks_just_under_its_load_and_holds_just_over),
        METHOD_TEST(a_slack_pulley_that_is_taut_is_a_pulley),
        METHOD_TEST(a_slack_rope_never_pushes_and_catches_what_falls_back),
        METHOD_TEST(a_motor_a_spring_and_a_length_can_be_changed_while_asleep),
        METHOD_TEST(a_motor_joint_drags_a_body_by_a_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
