// Making, weighing, describing and destroying bodies and shapes in 3D.
#include "world/world.h"
#include "world3d/space.h"

static Physim3Mass mass_of(const Physim3World *world, PhysimBodyId body) {
    Physim3Mass mass;
    assert_ok(physim3_body_mass(world, body, &mass));
    return mass;
}

static void assert_matrix(PhysimMat3 value, PhysimMat3 expected, double tolerance) {
    assert_near(vec3_distance(value.x, expected.x), 0, tolerance);
    assert_near(vec3_distance(value.y, expected.y), 0, tolerance);
    assert_near(vec3_distance(value.z, expected.z), 0, tolerance);
}

TEST(a_rotation_may_have_any_length_but_zero) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    Physim3BodyDef def = physim3_body_def();
    PhysimBodyId body;
    def.state.rotation = (PhysimQuat){0, 0, 30, 40};
    assert_ok(physim3_body_create(world, &def, &body));
    const Physim3ShapeDef ball = stage_circle(1);
    const PhysimQuat bad[] = {{0, 0, 0, 0}, {NAN, 0, 0, 1}, {0, 0, 0, INFINITY}, {1e-200, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const PhysimVec3 place = {1, 2, 3};
        Physim3ShapeDef box = space_box(1, 1, 1);
        Physim3Hit hit;
        def.state.rotation = box.rotation = bad[i];
        assert_refused(world, physim3_body_create(world, &def, &(PhysimBodyId){0}), "rotation");
        assert_refused(world, physim3_body_teleport(world, body, place, bad[i]), "rotation");
        assert_refused(world, physim3_body_set_velocity_to_reach(world, body, place, bad[i], 1),
                       "rotation");
        assert_refused(world, physim3_world_cast_shape(world, &ball, place, bad[i], place, &hit),
                       "rotation");
        assert_int_equal(physim3_shape_create(world, body, &box, NULL), PHYSIM_INVALID);
    }
    const Physim3BodyState state = stage_state(world, body);
    assert_near(state.rotation.z, 0.6, 1e-15);
    assert_near(state.rotation.w, 0.8, 1e-15);
    assert_vec(state.position, 0, 0, 0, 0);
    assert_int_equal(physim3_world_bodies(world, NULL, 0), 1);
    assert_int_equal(physim3_world_shapes(world, NULL, 0), 0);
    physim3_world_destroy(world);
}

TEST(an_inertia_is_symmetric_and_positive_definite) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
    const PhysimMat3 bad[] = {{{1, 0.1, 0}, {0, 1, 0}, {0, 0, 1}},
                              {{1, 1.001, 0}, {1.001, 1, 0}, {0, 0, 1}},
                              {{1, 0, 0}, {0, 1, 0}, {0, 0, 0}},
                              {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                              {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                              {{1, 0, 0}, {0, NAN, 0}, {0, 0, 1}},
                              {{1, 0, 0}, {0, 1, 0}, {0, 0, INFINITY}},
                              {{1, -0.6, -0.6}, {-0.6, 1, -0.6}, {-0.6, -0.6, 1}}};
    const PhysimMat3 good[] = {{{1, 0.999, 0}, {0.999, 1, 0}, {0, 0, 1}},
                               mat3_rotated(physim3_rotation((PhysimVec3){1, 2, 3}, 1),
                                            mat3_diagonal((PhysimVec3){1, 2, 3})),
                               {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}};
    for (int power = -120; power <= 120; power += 60) {
        const double scale = pow(10, power);
        for (size_t i = 0; i < COUNT_OF(bad); i++) {
            const PhysimMat3 inertia = mat3_scale(scale, bad[i]);
            assert_refused(world, physim3_body_set_mass(world, body, NULL, &inertia, NULL),
                           "positive definite");
        }
        for (size_t i = 0; i < COUNT_OF(good); i++) {
            const PhysimMat3 inertia = mat3_scale(scale, good[i]);
            assert_ok(physim3_body_set_mass(world, body, NULL, &inertia, NULL));
            assert_ok(
                physim3_body_set_velocity(world, body, (PhysimVec3){0}, (PhysimVec3){1, 2, 3}));
            stage_steps(world, 1);
            assert_matrix(mass_of(world, body).inertia, inertia, 0);
        }
    }
    assert_refused(world, physim3_body_set_fixed_rotation(world, body, 8), "axis");
    Physim3BodyDef def = physim3_body_def();
    def.fixed_rotation = 256;
    assert_refused(world, physim3_body_create(world, &def, &(PhysimBodyId){0}), "axis");
    physim3_world_destroy(world);
}

TEST(a_bad_shape_is_refused_and_adds_nothing) {
    static const PhysimVec3 square[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}};
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
    Physim3ShapeDef bad[] = {physim3_shape_def(PHYSIM3_SHAPE_HULL),
                             space_mesh_cube(),
                             space_box(1, 1, 0),
                             physim3_shape_def(PHYSIM3_SHAPE_HEIGHTFIELD),
                             physim3_shape_def((Physim3ShapeType)7),
                             stage_circle(1)};
    const char *words[] = {"flat", "vertex", "size", "heightfield", "type", "size"};
    bad[0].vertices = square;
    bad[0].vertex_count = COUNT_OF(square);
    bad[1].vertex_count--;
    bad[5].size--;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_refused(world, physim3_shape_create(world, body, &bad[i], NULL), words[i]);
    }
    assert_refused(world, physim3_shape_create(world, body, NULL, NULL), "NULL");
    assert_int_equal(physim3_world_shapes(world, NULL, 0), 1);
    assert_near(mass_of(world, body).mass, 4 * TRIG_PI / 3, 1e-12);
    physim3_world_destroy(world);
}

TEST(a_compound_has_the_tensor_of_its_parts) {
    Physim3World *world = stage_world(PHYSIM_PRESET_TOI, 0);
    Physim3ShapeDef cube = space_mesh_cube();
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, cube);
    cube = space_box(1, 1, 1);
    cube.center = (PhysimVec3){2, 4, 0};
    assert_ok(physim3_body_set_velocity(world, body, (PhysimVec3){0}, (PhysimVec3){0, 0, 1}));
    PhysimShapeId second;
    assert_ok(physim3_shape_create(world, body, &cube, &second));
    const double own = 1.0 / 3;
    const PhysimMat3 both = {{own + 8, -4, 0}, {-4, own + 2, 0}, {0, 0, own + 10}};
    assert_near(mass_of(world, body).mass, 2, 1e-12);
    assert_vec(mass_of(world, body).center, 1, 2, 0, 1e-12);
    assert_matrix(mass_of(world, body).inertia, both, 1e-12);
    assert_vec(stage_state(world, body).velocity, -2, 1, 0, 1e-6);
    assert_ok(physim3_body_set_mass(world, body, &(double){6}, NULL, NULL));
    assert_matrix(mass_of(world, body).inertia, mat3_scale(3, both), 1e-11);
    assert_ok(physim3_shape_destroy(world, second));
    assert_matrix(mass_of(world, body).inertia, mat3_diagonal((PhysimVec3){1, 1, 1}), 1e-12);
    assert_vec(stage_state(world, body).velocity, 0, 0, 0, 1e-6);
    assert_int_equal(physim3_shape_destroy(world, second), PHYSIM_UNKNOWN_ID);
    physim3_world_destroy(world);
}

// By the divergence theorem, so it is right only if the skin is closed and faces out.
static double enclosed_volume(const Physim3World *world, PhysimShapeId shape) {
    Physim3Triangle skin[64];
    const size_t count = physim3_shape_triangles(world, shape, skin, COUNT_OF(skin));
    assert_int_equal(physim3_shape_triangles(world, shape, NULL, 0), count);
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        volume +=
            vec3_dot(skin[i].corners[0], vec3_cross(skin[i].corners[1], skin[i].corners[2])) / 6;
    }
    return volume;
}

TEST(a_shape_is_read_back_as_it_was_made) {
    Physim3World *world = stage_world(PHYSIM_PRESET_TOI, 0);
    Physim3ShapeDef defs[] = {space_box(1, 2, 3), physim3_shape_def(PHYSIM3_SHAPE_CYLINDER),
                              space_mesh_cube()};
    const double volumes[] = {6, 2 * 0.5 * 0.5 * 3, 1};
    defs[0].center = (PhysimVec3){5, 6, 7};
    defs[0].rotation = physim3_rotation((PhysimVec3){1, 1, 0}, 2);
    defs[0].surface_speed = (PhysimVec3){1, 2, 3};
    defs[1].b = (PhysimVec3){1, 2, 2};
    defs[1].radius = 0.5;
    defs[1].sides = 4;
    defs[2].one_sided = true;
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        const PhysimShapeId shape =
            first_shape(world, stage_body(world, PHYSIM_BODY_STATIC, 9, 9, defs[i]));
        assert_near(enclosed_volume(world, shape), volumes[i], 1e-9);
        Physim3ShapeDef read = physim3_shape_def(PHYSIM3_SHAPE_SPHERE);
        assert_ok(physim3_shape_describe(world, shape, &read));
        assert_memory_equal(&read, &defs[i], offsetof(Physim3ShapeDef, spacing_x));
        assert_int_equal(read.sides, defs[i].sides);
        assert_int_equal(read.one_sided, defs[i].one_sided);
        assert_near(read.surface_speed.z, defs[i].surface_speed.z, 0);
        assert_null(read.vertices);
    }
    physim3_world_destroy(world);
}

TEST(equal_hulls_are_shared_and_unused_ones_make_room) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, space_box(1, 2, 3));
    const uint32_t one = world->scene.hulls.count;
    for (int i = 1; i < 50; i++) {
        stage_body(world, PHYSIM_BODY_STATIC, 5 * i, 0, space_box(1, 2, 3));
    }
    assert_int_equal(world->scene.hulls.count, one);
    PhysimBodyId boxes[7] = {0};
    double widths[7] = {0};
    for (int i = 0; i < 1000; i++) {
        const int slot = i * i % 7;
        physim3_body_destroy(world, boxes[slot]);
        widths[slot] = 2 + i;
        boxes[slot] = stage_body(world, PHYSIM_BODY_STATIC, 0, 9, space_box(widths[slot], 1, 1));
        for (int k = 0; k < 7; k++) {
            if (widths[k] > 0) {
                assert_near(enclosed_volume(world, first_shape(world, boxes[k])), widths[k], 1e-9);
            }
        }
        assert_in_range(world->scene.hulls.count, one, 20 * one);
    }
    assert_near(enclosed_volume(world, (PhysimShapeId){49, 1}), 6, 1e-9);
    physim3_world_destroy(world);
}

TEST(points_go_between_a_body_and_the_world) {
    Physim3World *world = stage_world(PHYSIM_PRESET_GUARDED, 0);
    Physim3BodyDef def = physim3_body_def();
    def.state = (Physim3BodyState){
        {1, 2, 3}, physim3_rotation((PhysimVec3){0, 7, 0}, TRIG_PI / 2), {1, 0, 0}, {0, 0, 2}};
    assert_vec(physim3_point_to_world(&def.state, (PhysimVec3){1, 0, 0}), 1, 2, 2, 1e-14);
    assert_vec(physim3_point_to_local(&def.state, (PhysimVec3){1, 2, 2}), 1, 0, 0, 1e-14);
    PhysimBodyId body;
    PhysimVec3 velocity;
    assert_ok(physim3_body_create(world, &def, &body));
    assert_ok(physim3_body_point_velocity(world, body, (PhysimVec3){4, 2, 9}, &velocity));
    assert_vec(velocity, 1, 6, 0, 0);
    assert_near(physim3_rotation((PhysimVec3){0}, 1).w, 1, 0);
    physim3_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rotation_may_have_any_length_but_zero),
        cmocka_unit_test(an_inertia_is_symmetric_and_positive_definite),
        cmocka_unit_test(a_bad_shape_is_refused_and_adds_nothing),
        cmocka_unit_test(a_compound_has_the_tensor_of_its_parts),
        cmocka_unit_test(a_shape_is_read_back_as_it_was_made),
        cmocka_unit_test(equal_hulls_are_shared_and_unused_ones_make_room),
        cmocka_unit_test(points_go_between_a_body_and_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
