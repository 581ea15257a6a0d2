// Under `guarded`, limits hold at any speed, joints stay whole, and no stop gives energy back.
#include "joints3d/rig.h"

typedef enum Stop {
    STOP_HINGE,
    STOP_SLIDER,
    STOP_CONE,
    STOP_WIDE_CONE,
    STOP_CONE_AND_TWIST,
    STOP_WIDE_CONE_AND_TWIST,
    STOPS,
} Stop;

static const double step_time = 1.0 / 60;
static const PhysimVec3 nothing = {0, 0, 0};

typedef struct Throw {
    Physim3World *world;
    Physim3JointDef def;
    PhysimJointId joint;
} Throw;

// A box of any proportions, thrown round a joint to the world or to a loose body. A wide cone is
// only reached by going nearly straight at it.
static Throw throw_at(Stop stop, double speed, bool loose, Random *random) {
    Physim3World *world = rig_world(PHYSIM_PRESET_GUARDED, nothing, PHYSIM_SIMD_AUTO);
    const bool wide = stop == STOP_WIDE_CONE || stop == STOP_WIDE_CONE_AND_TWIST;
    const PhysimVec3 axis = any_direction(random);
    const PhysimVec3 arm = vec3_scale(0.5, wide ? axis : any_direction(random));
    PhysimVec3 spin = vec3_scale(speed, stop == STOP_HINGE ? axis : any_direction(random));
    spin = wide ? vec3_add_scaled(spin, -0.97 * vec3_dot(spin, axis), axis) : spin;
    Physim3BodyState state = {.position = arm, .rotation = any_rotation(random)};
    const PhysimBodyId a =
        loose ? rig_box(world, state, (PhysimVec3){0.5, 0.7, 0.9}, 8) : (PhysimBodyId){0};
    state.rotation = any_rotation(random);
    state.velocity = stop == STOP_SLIDER ? vec3_scale(speed, axis) : vec3_cross(spin, arm);
    state.angular_velocity = stop == STOP_SLIDER ? nothing : spin;
    const PhysimVec3 extent =
        vec3_add_scaled((PhysimVec3){0.5, 0.5, 0.5}, 0.45, any_direction(random));
    const PhysimBodyId b = rig_box(world, state, extent, 2);
    const PhysimJointType line =
        stop == STOP_HINGE ? PHYSIM_JOINT_REVOLUTE : PHYSIM_JOINT_PRISMATIC;
    Physim3JointDef def =
        rig_joint(world, stop < STOP_CONE ? line : PHYSIM_JOINT_SPHERICAL, a, b, nothing, axis);
    def.has_limits = stop != STOP_CONE && stop != STOP_WIDE_CONE;
    def.lower = -random_between(random, 0, 1.5);
    def.upper = random_between(random, 0.1, stop == STOP_HINGE ? 15 : 1.5);
    def.has_cone = stop >= STOP_CONE;
    def.cone = wide ? random_between(random, 2.5, 3.12) : random_between(random, 0.02, 1.6);
    return (Throw){world, def, rig_join(world, &def)};
}

static double energy_of(const Throw *throw) {
    return rig_kinetic_energy(throw->world, throw->def.a) +
           rig_kinetic_energy(throw->world, throw->def.b);
}

static double swing_of(const Throw *throw) {
    double swing;
    assert_done(physim3_joint_swing(throw->world, throw->joint, &swing));
    return swing;
}

static void watch(const Throw *throw, int steps) {
    const Physim3JointDef *def = &throw->def;
    const double first = energy_of(throw);
    for (int step = 0; step < steps; step++) {
        assert_done(physim3_world_step(throw->world, step_time));
        if (def->has_limits && !(def->type == PHYSIM_JOINT_SPHERICAL && swing_of(throw) > 3.13)) {
            assert_between(rig_coordinate(throw->world, throw->joint), def->lower - 0.005,
                           def->upper + 0.005);
        }
        if (def->has_cone) {
            assert_between(swing_of(throw), 0, def->cone + 0.005);
        }
        if (def->type != PHYSIM_JOINT_PRISMATIC) {
            assert_between(vec3_length(rig_gap(throw->world, def)), 0, 0.002);
        }
        assert_between(energy_of(throw), 0, 1.002 * first);
    }
}

TEST(limits_hold_at_any_speed) {
    const double speeds[] = {10, 100, 1000};
    Random random = {3};
    for (Stop stop = 0; stop < STOPS; stop++) {
        for (int trial = 0; trial < 18; trial++) {
            const Throw throw = throw_at(stop, speeds[trial % 3], trial % 2, &random);
            watch(&throw, trial % 3 == 0 ? 40 : 8);
            physim3_world_destroy(throw.world);
        }
    }
}

TEST(a_hinge_or_a_slider_stays_on_its_stop) {
    Random random = {4};
    for (int trial = 0; trial < 20; trial++) {
        const Throw throw =
            throw_at(trial % 2 ? STOP_SLIDER : STOP_HINGE, 60.0 * (1 + trial), false, &random);
        watch(&throw, 20);
        assert_near(rig_coordinate(throw.world, throw.joint), throw.def.upper, 0.002);
        assert_between(energy_of(&throw), 0, 1e-4);
        physim3_world_destroy(throw.world);
    }
}

// A swing of half a turn has no twist, and nothing to stop it. One that would pass beside that
// glances off a limit.
TEST(a_ball_with_twist_limits_swings_right_round) {
    Random random = {5};
    for (int trial = 0; trial < 12; trial++) {
        Physim3World *world = rig_world(PHYSIM_PRESET_GUARDED, nothing, PHYSIM_SIMD_AUTO);
        const PhysimVec3 axis = any_direction(&random);
        const PhysimVec3 spin =
            vec3_add_scaled(vec3_scale(9.0 + 4 * trial, vec3_across(axis)), trial % 3 * 0.05, axis);
        const PhysimBodyId b =
            rig_box(world, (Physim3BodyState){.rotation = QUAT_IDENTITY, .angular_velocity = spin},
                    (PhysimVec3){1, 1, 1}, 1);
        Throw throw = {
            .world = world,
            .def = rig_joint(world, PHYSIM_JOINT_SPHERICAL, (PhysimBodyId){0}, b, nothing, axis)};
        throw.def.has_limits = true;
        throw.def.lower = -0.5;
        throw.def.upper = 0.7;
        throw.joint = rig_join(world, &throw.def);
        const double first = energy_of(&throw);
        watch(&throw, 60);
        assert_between(energy_of(&throw), 0.75 * first, 1.002 * first);
        physim3_world_destroy(world);
    }
}

TEST(a_hinge_counts_its_turns_at_any_speed) {
    const double turns[] = {0.5, 3.1, 3.2, 2 * TRIG_PI, -7, 4 * TRIG_PI, 50}; // in a step
    Random random = {6};
    for (size_t i = 0; i < 2 * sizeof turns / sizeof *turns; i++) {
        Physim3World *world = rig_world(i % 2 ? PHYSIM_PRESET_GUARDED : PHYSIM_PRESET_CLAMP,
                                        nothing, PHYSIM_SIMD_AUTO);
        const PhysimQuat rotation = any_rotation(&random);
        const PhysimVec3 axis = quat_rotate(rotation, (PhysimVec3){0, 1, 0});
        const PhysimBodyId b = rig_box(
            world,
            (Physim3BodyState){.rotation = rotation,
                               .angular_velocity = vec3_scale(turns[i / 2] / step_time, axis)},
            (PhysimVec3){1, 0.2, 1}, 1);
        const Physim3JointDef def =
            rig_joint(world, PHYSIM_JOINT_REVOLUTE, (PhysimBodyId){0}, b, nothing, axis);
        const PhysimJointId joint = rig_join(world, &def);
        for (int step = 1; step <= 20; step++) {
            assert_done(physim3_world_step(world, step_time));
            assert_near(rig_coordinate(world, joint), step * turns[i / 2], 0.1);
        }
        physim3_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_hold_at_any_speed),
        cmocka_unit_test(a_hinge_or_a_slider_stays_on_its_stop),
        cmocka_unit_test(a_ball_with_twist_limits_swings_right_round),
        cmocka_unit_test(a_hinge_counts_its_turns_at_any_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
