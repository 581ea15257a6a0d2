// Making, reading back and changing joints in space.
#include "joints3d/rig.h"

#include <string.h>

typedef struct Bench {
    Physim3World *world;
    PhysimBodyId a, b;
} Bench;

static Bench make_bench(PhysimPreset preset) {
    Random random = {9};
    Bench bench = {.world = rig_world(preset, (PhysimVec3){0, 0, 0}, PHYSIM_SIMD_AUTO)};
    const PhysimVec3 extent = {0.4, 0.5, 0.6};
    bench.a =
        rig_box(bench.world, (Physim3BodyState){.rotation = any_rotation(&random)}, extent, 1);
    bench.b =
        rig_box(bench.world, (Physim3BodyState){.rotation = any_rotation(&random)}, extent, 1);
    return bench;
}

static Physim3JointDef between(const Bench *bench, PhysimJointType type) {
    Physim3JointDef def = physim3_joint_def(type);
    def.a = bench->a;
    def.b = bench->b;
    return def;
}

static void run(const Bench *bench, int steps) {
    for (int step = 0; step < steps; step++) {
        assert_done(physim3_world_step(bench->world, 1.0 / 60));
    }
}

static void assert_refused(const Bench *bench, const Physim3JointDef *def, const char *words) {
    assert_int_equal(physim3_joint_create(bench->world, def, NULL), PHYSIM_INVALID);
    assert_non_null(strstr(physim3_world_error(bench->world), words));
}

TEST(a_bad_definition_is_refused_with_its_cause) {
    const Bench bench = make_bench(PHYSIM_PRESET_GUARDED);
    Physim3JointDef def = between(&bench, PHYSIM_JOINT_SPHERICAL);
    def.has_cone = true;
    const double cones[] = {-0.01, TRIG_PI, NAN};
    for (int i = 0; i < 3; i++) {
        def.cone = cones[i];
        assert_refused(&bench, &def, "under pi");
    }
    def.cone = 3.14;
    rig_join(bench.world, &def);
    def.has_motor = true;
    assert_refused(&bench, &def, "motor");
    def.type = PHYSIM_JOINT_REVOLUTE;
    assert_refused(&bench, &def, "only a spherical joint has a cone");
    def = between(&bench, PHYSIM_JOINT_REVOLUTE);
    def.axis.z = 0;
    assert_refused(&bench, &def, "the axis has no length");
    def = between(&bench, PHYSIM_JOINT_WHEEL);
    def.axle.z = 0;
    assert_refused(&bench, &def, "the axle has no length");
    def = between(&bench, PHYSIM_JOINT_WELD);
    def.reference_angle = 1;
    assert_refused(&bench, &def, "reference angle");
    def = between(&bench, PHYSIM_JOINT_MOTOR);
    def.angular_offset.w = 0;
    assert_refused(&bench, &def, "out of range");
    physim3_world_destroy(bench.world);
}

static Physim3JointDef described(const Bench *bench, const Physim3JointDef *given) {
    Physim3JointDef def = physim3_joint_def(PHYSIM_JOINT_WELD);
    assert_done(physim3_joint_describe(bench->world, rig_join(bench->world, given), &def));
    assert_int_equal(def.type, given->type);
    return def;
}

TEST(a_joint_reads_back_as_it_was_given) {
    const Bench bench = make_bench(PHYSIM_PRESET_GUARDED);
    Physim3JointDef def = between(&bench, PHYSIM_JOINT_SPHERICAL);
    def.has_cone = true;
    def.cone = 1.25;
    assert_true(described(&bench, &def).has_cone);
    assert_near(described(&bench, &def).cone, 1.25, 0);
    def = between(&bench, PHYSIM_JOINT_WHEEL);
    const PhysimVec3 axles[] = {{0, 3, 4}, {-2, 0, 0}, {-1, 1e-9, 0}};
    for (int i = 0; i < 3; i++) {
        def.axle = axles[i];
        assert_near(vec3_distance(described(&bench, &def).axle, vec3_unit(def.axle)), 0, 1e-14);
    }
    def = between(&bench, PHYSIM_JOINT_MOTOR);
    def.angular_offset = (PhysimQuat){0, 3, 0, 4};
    assert_near(described(&bench, &def).angular_offset.y, 0.6, 1e-15);
    physim3_world_destroy(bench.world);
}

TEST(a_cone_that_is_narrowed_draws_its_ball_in) {
    for (PhysimPreset preset = PHYSIM_PRESET_DISCRETE; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        const Bench bench = make_bench(preset);
        const Physim3JointDef def = between(&bench, PHYSIM_JOINT_SPHERICAL);
        const PhysimJointId ball = rig_join(bench.world, &def);
        const PhysimQuat a = rig_state(bench.world, bench.a).rotation;
        const PhysimQuat turn =
            quat_mul(physim3_rotation((PhysimVec3){0, 3, 4}, 2), physim3_rotation(def.axis, -0.7));
        assert_done(physim3_body_teleport(bench.world, bench.b, (PhysimVec3){0, 0, 0},
                                          quat_mul(quat_mul(quat_mul(a, turn), quat_inverse(a)),
                                                   rig_state(bench.world, bench.b).rotation)));
        double swing;
        assert_done(physim3_joint_swing(bench.world, ball, &swing));
        assert_near(swing, 2, 1e-12);
        assert_near(rig_coordinate(bench.world, ball), -0.7, 1e-12);
        assert_int_equal(physim3_joint_set_cone(bench.world, ball, 4), PHYSIM_INVALID);
        assert_done(physim3_joint_set_cone(bench.world, ball, 0.5));
        run(&bench, 60);
        assert_done(physim3_joint_swing(bench.world, ball, &swing));
        assert_between(swing, 0.4, 0.505);
        physim3_world_destroy(bench.world);
    }
}

TEST(a_hinge_that_is_put_round_by_hand_counts_its_turns) {
    const Bench bench = make_bench(PHYSIM_PRESET_GUARDED);
    Physim3JointDef def = between(&bench, PHYSIM_JOINT_REVOLUTE);
    def.a = (PhysimBodyId){0};
    const PhysimJointId hinge = rig_join(bench.world, &def);
    for (int i = 1; i <= 5; i++) {
        const Physim3BodyState state = rig_state(bench.world, bench.b);
        assert_done(physim3_body_teleport(bench.world, bench.b, state.position,
                                          quat_mul(physim3_rotation(def.axis, 3), state.rotation)));
        assert_near(rig_coordinate(bench.world, hinge), 3.0 * i, 1e-9);
    }
    physim3_world_destroy(bench.world);
}

TEST(a_motor_joint_follows_a_new_target) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        const Bench bench = make_bench(preset);
        Physim3JointDef def = between(&bench, PHYSIM_JOINT_MOTOR);
        def.a = (PhysimBodyId){0};
        def.max_force = def.max_torque = 1000;
        const PhysimJointId joint = rig_join(bench.world, &def);
        const PhysimVec3 place = {0.3, -0.2, 0.1};
        const PhysimQuat rotation = physim3_rotation((PhysimVec3){1, 2, 3}, 3);
        assert_done(physim3_joint_set_target(bench.world, joint, place, rotation));
        run(&bench, 60);
        const Physim3BodyState state = rig_state(bench.world, bench.b);
        assert_near(vec3_distance(state.position, place), 0, 1e-4);
        assert_near(vec3_length(quat_turn_between(state.rotation, rotation)), 0, 1e-4);
        double swing;
        assert_int_equal(physim3_joint_swing(bench.world, joint, &swing), PHYSIM_INVALID);
        physim3_world_destroy(bench.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_definition_is_refused_with_its_cause),
        cmocka_unit_test(a_joint_reads_back_as_it_was_given),
        cmocka_unit_test(a_cone_that_is_narrowed_draws_its_ball_in),
        cmocka_unit_test(a_hinge_that_is_put_round_by_hand_counts_its_turns),
        cmocka_unit_test(a_motor_joint_follows_a_new_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
