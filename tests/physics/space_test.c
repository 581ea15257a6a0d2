// What only three dimensions have, against mechanics and against the plane, through the public API.
#include "engine/common/random.h"
#include "engine/common/vec3.h"
#include "physim/physim3d.h"
#include "support/every_method.h"

static Physim3World *space_with(int method_index, double gravity, uint32_t threads,
                                PhysimSimd simd) {
    const PhysimMethod method = nth_method(method_index);
    Physim3WorldDef def = physim3_world_def();
    def.method = &method;
    def.gravity.y = -gravity;
    def.sleep = false;
    def.threads = threads;
    def.simd = simd;
    Physim3World *world = NULL;
    assert_ok(physim3_world_create(&def, &world));
    return world;
}

static Physim3World *space(int method_index, double gravity) {
    return space_with(method_index, gravity, 1, PHYSIM_SIMD_AUTO);
}

static Physim3ShapeDef block(double x, double y, double z) {
    Physim3ShapeDef shape = physim3_shape_def(PHYSIM3_SHAPE_BOX);
    shape.extent = (PhysimVec3){x, y, z};
    return shape;
}

static Physim3BodyDef moving(PhysimVec3 position, PhysimVec3 velocity, PhysimVec3 spin) {
    Physim3BodyDef def = physim3_body_def();
    def.state = (Physim3BodyState){position, QUAT_IDENTITY, velocity, spin};
    return def;
}

static PhysimBodyId add(Physim3World *world, Physim3BodyDef def, Physim3ShapeDef shape) {
    PhysimBodyId body;
    PhysimShapeId id;
    assert_ok(physim3_body_create(world, &def, &body));
    assert_ok(physim3_shape_create(world, body, &shape, &id));
    return body;
}

static void add_floor(Physim3World *world, Physim3ShapeDef shape) {
    Physim3BodyDef def = physim3_body_def();
    def.type = PHYSIM_BODY_STATIC;
    def.state.position.y = -shape.extent.y / 2;
    add(world, def, shape);
}

static Physim3BodyState state_of(const Physim3World *world, PhysimBodyId body) {
    Physim3BodyState state;
    assert_ok(physim3_body_state(world, body, &state));
    return state;
}

static void run(Physim3World *world, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(physim3_world_step(world, STAGE_DT));
    }
}

typedef struct Holdings {
    PhysimVec3 momentum; // angular, about its centre
    double energy;       // with that of its height
} Holdings;

static Holdings holdings(const Physim3World *world, PhysimBodyId body, double gravity) {
    const Physim3BodyState state = state_of(world, body);
    Physim3Mass mass;
    assert_ok(physim3_body_mass(world, body, &mass));
    const PhysimVec3 momentum =
        mat3_times(mat3_rotated(state.rotation, mass.inertia), state.angular_velocity);
    return (Holdings){momentum, vec3_dot(momentum, state.angular_velocity) / 2 +
                                    mass.mass * (vec3_dot(state.velocity, state.velocity) / 2 +
                                                 gravity * state.position.y)};
}

static void pin(Physim3World *world, PhysimJointType type, PhysimBodyId body, PhysimVec3 anchor) {
    const Physim3BodyState state = state_of(world, body);
    Physim3JointDef def = physim3_joint_def(type);
    def.b = body;
    def.anchor_a = physim3_point_to_world(&state, anchor);
    def.anchor_b = anchor;
    PhysimJointId joint;
    assert_ok(physim3_joint_create(world, &def, &joint));
}

static const PhysimVec3 still = {0, 0, 0};

TEST(a_free_body_tumbles_and_keeps_its_momentum_and_energy) {
    for (int preset = 0; preset < PRESETS; preset++) {
        for (int spin = 4; spin <= 40; spin *= 10) {
            Physim3World *world = space(preset, 0);
            const PhysimBodyId book = add(
                world, moving(still, still, (PhysimVec3){0.01 * spin, spin, 0}), block(0.2, 1, 2));
            const Holdings before = holdings(world, book, 0);
            double lowest = 1;
            for (int step = 0; step < 300; step++) {
                run(world, 1);
                lowest = dmin(lowest,
                              quat_rotate(state_of(world, book).rotation, (PhysimVec3){0, 1, 0}).y);
            }
            const Holdings after = holdings(world, book, 0);
            assert_near(vec3_distance(after.momentum, before.momentum), 0,
                        1e-4 * vec3_length(before.momentum));
            assert_near(after.energy / before.energy, 1, 1e-4);
            assert_between(lowest, -1.001, -0.99); // spun about its middle axis, it flips over
            physim3_world_destroy(world);
        }
    }
}

// A fast top precesses at m·g·l/(I·ω).
TEST(a_top_precesses) {
    const double spin = 40;
    const double lever = 0.1;
    const double rate = 10 * lever / (spin / 6);
    for (int preset = 0; preset < PRESETS; preset++) {
        Physim3World *world = space(preset, 10);
        const PhysimBodyId top =
            add(world,
                moving((PhysimVec3){lever, 0, 0}, (PhysimVec3){0, 0, -rate * lever},
                       (PhysimVec3){spin, rate, 0}),
                block(0.1, 1, 1));
        pin(world, PHYSIM_JOINT_SPHERICAL, top, (PhysimVec3){-lever, 0, 0});
        run(world, 300);
        const PhysimVec3 axis = quat_rotate(state_of(world, top).rotation, (PhysimVec3){1, 0, 0});
        assert_near(atan2(-axis.z, axis.x), 5 * rate, 0.04);
        assert_near(axis.y, 0, 0.05);
        physim3_world_destroy(world);
    }
}

TEST(a_plate_that_is_askew_on_its_axle_keeps_turning) {
    for (int preset = 0; preset < PRESETS; preset++) {
        Physim3World *world = space(preset, 0);
        Physim3ShapeDef plate = block(1, 0.6, 0.1);
        plate.rotation = physim3_rotation((PhysimVec3){1, 1, 0}, 0.6);
        const PhysimBodyId rotor = add(world, moving(still, still, (PhysimVec3){0, 0, 10}), plate);
        pin(world, PHYSIM_JOINT_REVOLUTE, rotor, still);
        run(world, 300);
        const bool soft = nth_method(preset).solver == PHYSIM_SOLVER_SOFT;
        assert_between(state_of(world, rotor).angular_velocity.z, soft ? 9.8 : 5, 10.001);
        physim3_world_destroy(world);
    }
}

// Its inertia about its length is a thousandth of that across it.
TEST(a_thin_rod_gains_no_energy_from_the_floor) {
    Random random = {3};
    for (int i = 0; i < 4 * PRESETS; i++) {
        Physim3World *world = space(i % PRESETS, 10);
        add_floor(world, block(200, 4, 200));
        const PhysimVec3 spin = {random_between(&random, -30, 30), random_between(&random, -9, 9),
                                 random_between(&random, -9, 9)};
        const PhysimBodyId rod =
            add(world, moving((PhysimVec3){0, 1.2, 0}, (PhysimVec3){1, -2, 0}, spin),
                block(2, 0.04, 0.05));
        // It is lifted out of the floor, where it has sunk in.
        const double before = holdings(world, rod, 10).energy;
        for (int step = 0; step < 150; step++) {
            run(world, 1);
            assert_between(holdings(world, rod, 10).energy / before, -0.1, 1.05);
        }
        physim3_world_destroy(world);
    }
}

// Its end whips round, and each link spins about its length.
TEST(a_chain_of_thin_links_gains_no_energy) {
    enum {
        LINKS = 6
    };
    for (int i = 0; i < 2 * PRESETS; i++) {
        Physim3World *world = space(i / 2, 10);
        PhysimBodyId links[LINKS];
        double before = 0;
        for (int k = 0; k < LINKS; k++) {
            Physim3ShapeDef shape = block(1, 0.1, 0.1);
            shape.density = 100;
            shape.filter.group = -1;
            links[k] = add(world,
                           moving((PhysimVec3){k + 0.5, 0, 0}, (PhysimVec3){0, 0, 0.6 * (k + 0.5)},
                                  (PhysimVec3){30 * (i % 2), -0.6, 0}),
                           shape);
            before += holdings(world, links[k], 10).energy;
        }
        pin(world, PHYSIM_JOINT_SPHERICAL, links[0], (PhysimVec3){-0.5, 0, 0});
        for (int k = 1; k < LINKS; k++) {
            Physim3JointDef def = physim3_joint_def(PHYSIM_JOINT_SPHERICAL);
            def.a = links[k - 1];
            def.b = links[k];
            def.anchor_a.x = 0.5;
            def.anchor_b.x = -0.5;
            PhysimJointId joint;
            assert_ok(physim3_joint_create(world, &def, &joint));
        }
        for (int step = 0; step < 360; step += 10) {
            run(world, 10);
            double energy = 0;
            for (int k = 0; k < LINKS; k++) {
                energy += holdings(world, links[k], 10).energy;
            }
            assert_between(energy - before, -180, 3); // its whole fall is 180 J
        }
        physim3_world_destroy(world);
    }
}

// Its springs are near buckling, so a solver that favours one corner topples it.
TEST(a_tower_of_small_cubes_stands_on_soft_contacts) {
    Physim3World *world = space(PHYSIM_PRESET_CLAMP, 10);
    add_floor(world, block(4, 0.1, 4));
    PhysimBodyId top;
    for (int i = 0; i < 10; i++) {
        top = add(world, moving((PhysimVec3){0, 0.1 * (i + 0.5), 0}, still, still),
                  block(0.1, 0.1, 0.1));
    }
    run(world, 300);
    assert_near(vec3_distance(state_of(world, top).position, (PhysimVec3){0, 0.95, 0}), 0, 0.035);
    physim3_world_destroy(world);
}

// A box that skids, trips over its edge and falls, and a plank that lands on one end.
TEST(what_stays_in_a_plane_goes_as_it_does_in_two_dimensions) {
    static const struct {
        double width, height, y, vx, spin;
    } cases[] = {{0.4, 1, 0.5, 3, 0}, {2, 0.3, 1, 1, -1}};
    for (int i = 0; i < 2 * PRESETS; i++) {
        const PhysimMethod method = nth_method(i / 2);
        const double y = cases[i % 2].y;
        const double vx = cases[i % 2].vx;
        PhysimWorld *plane = stage_world_with(&method, 10);
        stage_floor(plane);
        const PhysimBodyId flat = stage_body(plane, PHYSIM_BODY_DYNAMIC, 0, y,
                                             stage_box(cases[i % 2].width, cases[i % 2].height));
        assert_ok(physim_body_set_velocity(plane, flat, (PhysimVec2){vx, 0}, cases[i % 2].spin));
        Physim3World *world = space(i / 2, 10);
        add_floor(world, block(40, 1, 40));
        const PhysimBodyId solid = add(world,
                                       moving((PhysimVec3){0, y, 0}, (PhysimVec3){vx, 0, 0},
                                              (PhysimVec3){0, 0, cases[i % 2].spin}),
                                       block(cases[i % 2].width, cases[i % 2].height, 1));
        for (int step = 0; step < 120; step++) {
            stage_steps(plane, 1);
            run(world, 1);
            const PhysimBodyState expected = stage_state(plane, flat);
            const Physim3BodyState found = state_of(world, solid);
            assert_near(vec3_distance(found.position,
                                      (PhysimVec3){expected.position.x, expected.position.y, 0}),
                        0, 0.03);
            assert_near(vec3_length(quat_turn_between(
                            found.rotation, quat_from_turn((PhysimVec3){0, 0, expected.angle}))),
                        0, 0.06);
        }
        physim_world_destroy(plane);
        physim3_world_destroy(world);
    }
}

enum {
    HEAP = 40,
};

static void build_heap(Physim3World *world, PhysimBodyId bodies[HEAP]) {
    Random random = {11};
    Physim3ShapeDef belt = block(20, 1, 20);
    belt.surface_speed.x = 0.5;
    add_floor(world, belt);
    for (int i = 0; i < HEAP; i++) {
        Physim3ShapeDef shape =
            i % 3 == 0 ? physim3_shape_def(PHYSIM3_SHAPE_SPHERE) : block(0.7, 0.4, 0.5);
        shape.radius = i % 3 == 0 ? 0.3 : 0;
        shape.restitution = i % 5 == 0 ? 0.6 : 0;
        shape.rolling_resistance = i % 6 == 0 ? 0.1 : 0;
        const int level = i / 9;
        const int row = i / 3 % 3;
        // They start a little inside each other.
        Physim3BodyDef def =
            moving((PhysimVec3){0.6 * (i % 3) + 0.2 * level, 0.2 + 0.45 * level, 0.55 * row},
                   (PhysimVec3){0, random_between(&random, -5, 0), 0},
                   (PhysimVec3){0, random_between(&random, -3, 3), 0});
        def.fixed_rotation = i % 7 == 0 ? PHYSIM_AXIS_X : 0;
        bodies[i] = add(world, def, shape);
    }
}

TEST(a_heap_has_the_same_bits_for_any_lanes_and_threads) {
    for (int preset = 0; preset < PRESETS; preset++) {
        Physim3World *plain = space_with(preset, 10, 1, PHYSIM_SIMD_SCALAR);
        Physim3World *wide = space_with(preset, 10, 3, PHYSIM_SIMD_AUTO);
        PhysimBodyId bodies[HEAP];
        build_heap(plain, bodies);
        build_heap(wide, bodies);
        run(plain, 40);
        run(wide, 40);
        for (int i = 0; i < HEAP; i++) {
            const Physim3BodyState expected = state_of(plain, bodies[i]);
            const Physim3BodyState found = state_of(wide, bodies[i]);
            assert_memory_equal(&found, &expected, sizeof found);
        }
        physim3_world_destroy(plain);
        physim3_world_destroy(wide);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_body_tumbles_and_keeps_its_momentum_and_energy),
        cmocka_unit_test(a_top_precesses),
        cmocka_unit_test(a_plate_that_is_askew_on_its_axle_keeps_turning),
        cmocka_unit_test(a_thin_rod_gains_no_energy_from_the_floor),
        cmocka_unit_test(a_chain_of_thin_links_gains_no_energy),
        cmocka_unit_test(a_tower_of_small_cubes_stands_on_soft_contacts),
        cmocka_unit_test(what_stays_in_a_plane_goes_as_it_does_in_two_dimensions),
        cmocka_unit_test(a_heap_has_the_same_bits_for_any_lanes_and_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
