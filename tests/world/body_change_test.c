// Changing a body's type, mass and settings while it runs, and pushing it, under every preset.
#include "engine/common/memory.h"
#include "math/dvec.h"
#include "support/stage.h"

static bool is_awake(const PhysimWorld *world, PhysimBodyId body) {
    return physim_body_flag(world, body, PHYSIM_BODY_AWAKE);
}

static PhysimBodyId crate(PhysimWorld *world, PhysimBodyType type, double x, double y) {
    return stage_body(world, type, x, y, stage_box(1, 1));
}

static PhysimJointId hinge(PhysimWorld *world, PhysimBodyId a, PhysimBodyId b, DVec anchor) {
    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_REVOLUTE);
    def.a = a;
    def.b = b;
    PhysimBodyState states[2] = {[1] = stage_state(world, b)};
    physim_body_state(world, a, &states[0]); // the fixed world has none
    def.anchor_a = physim_point_to_local(&states[0], anchor);
    def.anchor_b = physim_point_to_local(&states[1], anchor);
    PhysimJointId joint;
    assert_ok(physim_joint_create(world, &def, &joint));
    return joint;
}

// An off-centre mesh with damping, hinged to a crate, beside a falling ball.
static PhysimBodyId run_jumble(PhysimWorld *world, PhysimBodyType made, PhysimBodyType wanted) {
    static const DVec corners[] = {{0, 0}, {2, 0}, {2, 0.5}, {0, 0.5}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    PhysimShapeDef mesh = physim_shape_def(PHYSIM_SHAPE_MESH);
    mesh.vertices = corners;
    mesh.vertex_count = COUNT_OF(corners);
    mesh.triangles = triangles;
    mesh.triangle_count = 2;
    PhysimBodyDef def = physim_body_def();
    def.type = made;
    def.state.position.y = 1;
    def.linear_damping = def.angular_damping = 0.25;
    PhysimBodyId body;
    stage_floor(world);
    assert_ok(physim_body_create(world, &def, &body));
    assert_ok(physim_shape_create(world, body, &mesh, NULL));
    hinge(world, body, crate(world, PHYSIM_BODY_DYNAMIC, 3, 1.25), (DVec){2.25, 1.25});
    stage_throw(world, stage_body(world, PHYSIM_BODY_DYNAMIC, 0.5, 3, stage_circle(0.25)), 1, -20);
    assert_ok(physim_body_set_type(world, body, wanted));
    assert_ok(physim_body_set_velocity(world, body, (DVec){0.5, 0}, 0.25));
    stage_steps(world, 60);
    return body;
}

TEST(a_changed_body_goes_on_to_the_bit_as_one_made_so) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        for (uint32_t types = 0; types < 9; types++) {
            PhysimWorld *made = stage_world(preset, 10);
            PhysimWorld *changed = stage_world(preset, 10);
            run_jumble(made, types % 3, types % 3);
            run_jumble(changed, types / 3, types % 3);
            for (PhysimBodyId body = {1, 1}; body.index < 4; body.index++) {
                const PhysimBodyState states[2] = {stage_state(made, body),
                                                   stage_state(changed, body)};
                assert_memory_equal(&states[0], &states[1], sizeof *states);
            }
            physim_world_destroy(made);
            physim_world_destroy(changed);
        }
    }
}

TEST(a_shelf_that_is_let_go_takes_its_sleeping_load_down_and_freezes_again) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 10);
        stage_floor(world);
        const PhysimBodyId shelf = crate(world, PHYSIM_BODY_STATIC, 0, 5.5);
        const PhysimBodyId load = crate(world, PHYSIM_BODY_DYNAMIC, 0, 6.5);
        const PhysimBodyId bystander = crate(world, PHYSIM_BODY_DYNAMIC, 9, 0.5);
        stage_steps(world, 90);
        assert_false(is_awake(world, load));
        assert_ok(physim_body_set_type(world, shelf, PHYSIM_BODY_DYNAMIC));
        stage_steps(world, 30);
        assert_false(is_awake(world, bystander));
        assert_near(stage_state(world, shelf).velocity.y, -5, 0.05);
        assert_near(stage_state(world, load).velocity.y, -5, 0.05);

        assert_ok(physim_body_set_type(world, shelf, PHYSIM_BODY_STATIC));
        const double height = stage_state(world, shelf).position.y;
        stage_steps(world, 120);
        assert_near(stage_state(world, shelf).position.y, height, 0);
        assert_near(stage_state(world, shelf).velocity.y, 0, 0);
        assert_near(stage_state(world, load).position.y, height + 1, 0.03);
        assert_false(is_awake(world, load));

        assert_ok(physim_body_set_type(world, shelf, PHYSIM_BODY_KINEMATIC));
        stage_throw(world, shelf, 0, 1);
        stage_steps(world, 60);
        assert_near(stage_state(world, load).position.y, height + 2, 0.03);
        physim_world_destroy(world);
    }
}

TEST(a_contact_lasts_while_one_body_is_dynamic) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    const PhysimBodyId floor = stage_floor(world);
    const PhysimBodyId box = crate(world, PHYSIM_BODY_DYNAMIC, 0, 0.5);
    stage_steps(world, 60);
    const struct {
        PhysimBodyId body;
        PhysimBodyType type;
        int begins, ends;
    } changes[] = {{floor, PHYSIM_BODY_KINEMATIC, 0, 0},
                   {box, PHYSIM_BODY_STATIC, 0, 1},
                   {box, PHYSIM_BODY_DYNAMIC, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_ok(physim_body_set_type(world, changes[i].body, changes[i].type));
        stage_steps(world, 1);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_CONTACT_BEGIN, NULL), changes[i].begins);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_CONTACT_END, NULL), changes[i].ends);
        assert_int_equal(physim_world_count(world, PHYSIM_COUNT_CONTACTS), !changes[i].ends);
    }
    physim_world_destroy(world);
}

TEST(a_gear_drives_whichever_side_of_its_hinge_is_free) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 0);
        const PhysimBodyId driver = crate(world, PHYSIM_BODY_DYNAMIC, 0, 0);
        const PhysimBodyId frame = crate(world, PHYSIM_BODY_STATIC, 5, 0);
        const PhysimBodyId wheel = crate(world, PHYSIM_BODY_DYNAMIC, 5, 0);
        PhysimJointDef gear = physim_joint_def(PHYSIM_JOINT_GEAR);
        gear.joint_a = hinge(world, (PhysimBodyId){0}, driver, (DVec){0, 0});
        gear.joint_b = hinge(world, frame, wheel, (DVec){5, 0});
        assert_ok(physim_joint_create(world, &gear, NULL));
        stage_steps(world, 60);
        assert_ok(physim_body_set_type(world, wheel, PHYSIM_BODY_STATIC));
        assert_ok(physim_body_set_type(world, frame, PHYSIM_BODY_DYNAMIC));
        stage_steps(world, 60);
        assert_ok(physim_body_set_velocity(world, driver, (DVec){0, 0}, 2));
        stage_steps(world, 30);
        assert_near(stage_state(world, driver).angular_velocity, 1, 0.01);
        assert_near(stage_state(world, frame).angular_velocity, 1, 0.01);
        physim_world_destroy(world);
    }
}

TEST(points_keep_their_places_and_velocities_when_the_centre_moves) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    PhysimShapeDef shape = stage_box(1, 1);
    shape.center.x = 2;
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 10, 0, shape);
    assert_ok(physim_body_teleport(world, body, (DVec){10, 0}, TRIG_PI / 2));
    assert_ok(physim_body_set_velocity(world, body, (DVec){1, 0}, 3));
    for (int change = 0; change < 5; change++) {
        DVec velocity;
        assert_ok(physim_body_point_velocity(world, body, (DVec){11, 4}, &velocity));
        assert_near(velocity.x, 1 - 3 * 2, 1e-5);
        assert_near(velocity.y, 3 * 1, 1e-5);
        assert_near(stage_state(world, body).position.x, 10, 0);
        assert_ok(change < 2
                      ? physim_body_set_type(world, body, PHYSIM_BODY_KINEMATIC + (uint32_t)change)
                      : physim_body_set_mass(world, body, NULL, NULL, &(DVec){change, -1}));
    }
    const PhysimBodyState state = stage_state(world, body);
    assert_near(dvec_distance(physim_point_to_world(&state, (DVec){2, 1}), (DVec){9, 2}), 0, 1e-14);
    assert_near(dvec_distance(physim_point_to_local(&state, (DVec){9, 2}), (DVec){2, 1}), 0, 1e-14);
    assert_near(dvec_distance(physim_vector_to_world(&state, (DVec){2, 1}), (DVec){-1, 2}), 0,
                1e-14);
    assert_near(dvec_distance(physim_vector_to_local(&state, (DVec){-1, 2}), (DVec){2, 1}), 0,
                1e-14);
    physim_world_destroy(world);
}

static void check_mass(const PhysimWorld *world, PhysimBodyId body, double mass, double inertia) {
    PhysimMass now;
    assert_ok(physim_body_mass(world, body, &now));
    assert_near(now.mass, mass, 1e-12);
    assert_near(now.inertia, inertia, 1e-12);
}

TEST(a_given_mass_lasts_until_it_is_taken_back) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = crate(world, PHYSIM_BODY_STATIC, 0, 0);
    assert_ok(physim_body_set_mass(world, body, &(double){6}, NULL, NULL));
    check_mass(world, body, 0, 0);
    assert_ok(physim_body_set_type(world, body, PHYSIM_BODY_DYNAMIC));
    check_mass(world, body, 6, 1);
    assert_ok(physim_body_set_mass(world, body, NULL, &(double){4}, NULL));
    check_mass(world, body, 1, 4);
    assert_ok(physim_body_apply_angular_impulse(world, body, 2));
    assert_near(stage_state(world, body).angular_velocity, 0.5, 0);
    assert_ok(physim_body_set_flag(world, body, PHYSIM_BODY_FIXED_ROTATION, true));
    assert_near(stage_state(world, body).angular_velocity, 0, 0);
    check_mass(world, body, 1, 0);
    assert_ok(physim_body_set_flag(world, body, PHYSIM_BODY_FIXED_ROTATION, false));
    assert_ok(physim_body_set_mass(world, body, NULL, NULL, NULL));
    const PhysimStatus refusals[] = {physim_body_set_mass(world, body, &(double){0}, NULL, NULL),
                                     physim_body_set_mass(world, body, NULL, &(double){NAN}, NULL),
                                     physim_body_set_damping(world, body, -1, 0),
                                     physim_body_set_gravity_scale(world, body, INFINITY),
                                     physim_body_apply_torque(world, body, NAN),
                                     physim_body_set_type(world, body, (PhysimBodyType)3)};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        assert_int_equal(refusals[i], PHYSIM_INVALID);
    }
    check_mass(world, body, 1, 1.0 / 6);
    physim_world_destroy(world);
}

// The forces that held up the old weight must not throw the new one.
TEST(a_load_that_is_made_a_thousand_times_lighter_stays_where_it_is) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 10);
        stage_floor(world);
        const PhysimBodyId bodies[] = {crate(world, PHYSIM_BODY_DYNAMIC, 0, 0.5),
                                       crate(world, PHYSIM_BODY_DYNAMIC, 5, 5)};
        hinge(world, (PhysimBodyId){0}, bodies[1], (DVec){5, 7});
        for (int lighter = 0; lighter < 2; lighter++) {
            for (size_t i = 0; i < COUNT_OF(bodies); i++) {
                assert_ok(physim_body_set_mass(world, bodies[i], &(double){lighter ? 1 : 1000},
                                               NULL, NULL));
            }
            for (int step = 0; step < 90; step++) {
                stage_steps(world, 1);
                for (size_t i = 0; i < COUNT_OF(bodies) && lighter; i++) {
                    assert_near(stage_state(world, bodies[i]).velocity.y, 0, 0.02);
                }
            }
        }
        physim_world_destroy(world);
    }
}

TEST(a_moved_centre_tips_a_sleeper_over_the_edge) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 10);
        crate(world, PHYSIM_BODY_STATIC, 0, 0);
        const PhysimBodyId plank =
            stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.6, stage_box(4, 0.2));
        for (int beyond = 0; beyond < 2; beyond++) {
            stage_steps(world, 90);
            assert_false(is_awake(world, plank));
            assert_near(stage_state(world, plank).angle, 0, 0.01);
            assert_ok(
                physim_body_set_mass(world, plank, NULL, NULL, &(DVec){beyond ? 0.6 : 0.4, 0}));
        }
        stage_steps(world, 120);
        assert_between(stage_state(world, plank).angle, -99, -0.5);
        physim_world_destroy(world);
    }
}

TEST(damping_and_gravity_scale_act_from_the_next_step) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 10);
        stage_floor(world);
        const PhysimBodyId body = crate(world, PHYSIM_BODY_DYNAMIC, 0, 0.5);
        stage_steps(world, 60);
        assert_ok(physim_body_set_gravity_scale(world, body, -0.5));
        stage_steps(world, 60);
        assert_near(stage_state(world, body).velocity.y, 5, 0.02);
        assert_ok(physim_body_set_damping(world, body, 2, 0));
        stage_steps(world, 300);
        assert_near(stage_state(world, body).velocity.y, 5.0 / 2, 0.001);
        assert_ok(physim_body_set_type(world, body, PHYSIM_BODY_KINEMATIC));
        stage_steps(world, 60);
        assert_near(stage_state(world, body).velocity.y, 5.0 / 2, 0.001);
        physim_world_destroy(world);
    }
}

TEST(applied_forces_add_up_and_last_one_step) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 0);
        const PhysimBodyId body = crate(world, PHYSIM_BODY_DYNAMIC, 7, 0);
        const PhysimBodyId doomed = crate(world, PHYSIM_BODY_DYNAMIC, 0, 0);
        stage_steps(world, 60);
        assert_ok(physim_body_apply_force(world, doomed, (DVec){60, 0}, NULL));
        assert_ok(physim_body_destroy(world, doomed));
        const PhysimBodyId heir = crate(world, PHYSIM_BODY_DYNAMIC, 0, 0);
        assert_ok(physim_body_apply_force(world, body, (DVec){0, 60}, &(DVec){7.5, 0}));
        assert_ok(physim_body_apply_force(world, body, (DVec){0, 6e8}, NULL));
        assert_ok(physim_body_apply_force(world, body, (DVec){0, -6e8}, NULL));
        assert_ok(physim_body_apply_force(world, body, (DVec){0, 56}, NULL)); // 6e8 made 60 into 64
        assert_ok(physim_body_apply_torque(world, body, -10));
        assert_ok(physim_body_set_force(world, body, (DVec){3, 0}));
        stage_steps(world, 20);
        assert_near(stage_state(world, body).velocity.x, 1, 1e-5);
        assert_near(stage_state(world, body).velocity.y, 2, 1e-5);
        assert_near(stage_state(world, body).angular_velocity, (30 - 10) * 6 * STAGE_DT, 1e-5);
        assert_near(stage_state(world, heir).velocity.x, 0, 0);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_body_goes_on_to_the_bit_as_one_made_so),
        cmocka_unit_test(a_shelf_that_is_let_go_takes_its_sleeping_load_down_and_freezes_again),
        cmocka_unit_test(a_contact_lasts_while_one_body_is_dynamic),
        cmocka_unit_test(a_gear_drives_whichever_side_of_its_hinge_is_free),
        cmocka_unit_test(points_keep_their_places_and_velocities_when_the_centre_moves),
        cmocka_unit_test(a_given_mass_lasts_until_it_is_taken_back),
        cmocka_unit_test(a_load_that_is_made_a_thousand_times_lighter_stays_where_it_is),
        cmocka_unit_test(a_moved_centre_tips_a_sleeper_over_the_edge),
        cmocka_unit_test(damping_and_gravity_scale_act_from_the_next_step),
        cmocka_unit_test(applied_forces_add_up_and_last_one_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
