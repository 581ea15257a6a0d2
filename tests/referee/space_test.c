// What only 3D has: short traces on both sides of each threshold, and bodies that tumble.
#include "engine/common/vec3.h"
#include "support/check.h"
#include "support/figures.h"
#include "tool/support/text.h"

#include <stdio.h>

#define SPACE "'dimensions': 3, 'bodies': ["
#define BALL "'shapes': [{'type': 'sphere', 'radius': 0.05}]"
#define BRICK "'mass': 1, 'shapes': [{'type': 'box', 'size': [0.2, 0.6, 1]}]"
// It faces up, and its four triangles meet over the origin at that height.
#define ROOF(height, more)                                                                         \
    "{'type': 'static', 'shapes': [{'type': 'mesh', " more "'vertices': [[0, " #height ", 0], "    \
    "[-2, 0, -2], [-2, 0, 2], [2, 0, 2], [2, 0, -2]], 'triangles': [[0, 1, 2], [0, 2, 3], "        \
    "[0, 3, 4], [0, 4, 1]]}]}"
#define UNTURNED ",0,0,0,1"
#define STILL UNTURNED ",0,0,0,0,0,0;"

// A row of step 1, for a body that has turned about its origin.
static const char *turned(uint32_t body, PhysimQuat q, PhysimVec3 spin) {
    static char row[400];
    snprintf(row, sizeof row, "1,%u,0,0,0,%.17g,%.17g,%.17g,%.17g,0,0,0,%.17g,%.17g,%.17g", body,
             q.x, q.y, q.z, q.w, spin.x, spin.y, spin.z);
    return row;
}

static const char *turned_by(double x, double y, double z) {
    return turned(0, quat_from_turn((PhysimVec3){x, y, z}), (PhysimVec3){0});
}

TEST(a_mesh_is_crossed_at_a_face_an_edge_or_a_corner) {
    const char *keys = SPACE ROOF(0, "") ", {'position': [0, 1, 0], " BALL "}]";
    assert_figure(TUNNELING, 1, 1, keys, "1,1,0,-1e6,0" STILL);
    assert_figure(TUNNELING, 1, 1, keys, "1,1,1,-1,1" STILL);
    assert_figure(TUNNELING, 1, 1, keys, "1,1,0,-1,1" STILL);
    assert_near(last_incident.place.z, 0.5125, 1e-3);
    assert_figure(TUNNELING, 0, 1, keys, "1,1,0,-1,4.2" STILL);
    assert_figure(TUNNELING, 0, 2, keys, "1,1,0,-0.024,1" STILL "2,1,0,1,1" STILL);
    assert_figure(TUNNELING, 2, 2, keys, "1,1,0,-0.026,1" STILL "2,1,0,1,1" STILL);
    assert_figure(DEEP_OVERLAPS, 0, 9, keys, "1,1,0,0.031,0" STILL);
    assert_figure(DEEP_OVERLAPS, 1, 9, keys, "1,1,0,0.029,0" STILL);
    assert_figure(MAX_PENETRATION, 0.021, 9, keys, "1,1,0,0.029,0" STILL);
}

TEST(a_heightfield_is_cut_along_its_rising_diagonal) {
#define FIELD                                                                                      \
    SPACE "{'type': 'static', 'shapes': [{'type': 'heightfield', 'spacing': [2, 4], 'origin': "    \
          "[1, 0, 0], 'heights': [[1, 0], [0, 1]]}]}, {'position': [2, 3, 2], " BALL "}]"
    assert_figure(MAX_PENETRATION, 0.01, 1, FIELD, "1,1,2,1.04,2" STILL);
}

TEST(scenery_may_move_and_have_many_shapes) {
    const char *keys =
        SPACE "{'type': 'kinematic', 'shapes': [{'type': 'heightfield', 'spacing': [1, 1], "
              "'heights': [[0, 0], [0, 0]]}, "
              "{'type': 'sphere', 'radius': 1, 'center': [9, 0, 0]}, {'type': 'mesh', 'vertices': "
              "[[-9, 0, 0], [-5, 0, 0], [-5, 0, 4], [-7, 0, 0], [-1, 0, 0]], 'triangles': [[0, 3, "
              "4], [0, 1, 2]]}]}, " ROOF(-1, "") ", {'position': [0.5, 1, 0.5], " BALL "}]";
    assert_figure(TUNNELING, 1, 1, keys, "1,0,0,2,0" STILL);
    assert_figure(TUNNELING, 1, 2, keys, "1,0,6,0,0" STILL "2,0,6,2,0" STILL);
    assert_figure(TUNNELING, 1, 2, keys, "1,0,-8.5,-1,0" STILL "2,0,-8.5,3,0" STILL);
    // Only the triangle with no area passes through the ball.
    assert_figure(TUNNELING, 0, 2, keys, "1,0,3,0,0.5" STILL "2,0,3,2,0.5" STILL);
    assert_figure(TUNNELING, 2, 1, keys, "1,2,0.5,-2,0.5" STILL);
}

TEST(two_surfaces_pass_through_each_other) {
    const char *keys =
        SPACE ROOF(0, "") ", {'position': [0, 1, 0], 'velocity': [0, -20, 0], 'shapes': [{'type': "
                          "'heightfield', 'spacing': [1, 1], 'heights': [[0, 0], [0, 0.1]]}]}]";
    assert_near(faults_in(1, keys, "1,1,0,-1,0" UNTURNED ",0,-20,0,0,0,0"), 0, 0);
    assert_figure(GHOSTS, 1, 1, keys, "1,1,0,0,0" STILL);
}

TEST(a_one_sided_mesh_excuses_only_what_comes_from_behind) {
#define SIDED(height, y)                                                                           \
    SPACE ROOF(height, "'one_sided': true, ") ", {'position': [0, " #y ", 0], " BALL "}]"
    assert_figure(TUNNELING, 0, 1, SIDED(0, -1), "1,1,0,1,0.5" STILL);
    assert_figure(TUNNELING, 1, 2, SIDED(0, -1), "1,1,0,1,0.5" STILL "2,1,0,-1,0" STILL);
    // Slantwise at a sharp tip, it is behind some of the triangles and before others.
    const char *rows = "0.5,1,1,5.2,0" STILL "1,1,-0.1,4.9,0" STILL;
    assert_true(figure(METRIC_MAX_PENETRATION, 1, SIDED(5, 9),
                       "0.5,1,1,5.2,0" STILL "1,1,0,5,0" STILL) > 0.04);
    assert_figure(MAX_PENETRATION, 0, 1, SIDED(-5, -9), "0.5,1,1,-5.2,0" STILL "1,1,0,-5,0" STILL);
    assert_figure(TUNNELING, 1, 1, SIDED(5, 9), rows);
}

TEST(a_one_way_shape_is_solid_only_to_what_lands_on_it) {
#define LEDGE(place)                                                                               \
    SPACE "{'type': 'static', 'shapes': [{'type': 'box', 'size': [2, 2, 0.2], 'one_way': [0, 0, "  \
          "1]}]}, {'position': [" place "], " BALL "}]"
    assert_figure(TUNNELING, 1, 1, LEDGE("0, 0, 1"), "1,1,0,0,-1" STILL);
    assert_figure(TUNNELING, 0, 1, LEDGE("0, 0, -1"), "1,1,0,0,1" STILL);
    assert_figure(TUNNELING, 0, 1, LEDGE("0, 2, 0"), "1,1,0,-2,0" STILL);
}

TEST(the_spin_settles_a_trace_s_whole_turns) {
#define BLADE(spin)                                                                                \
    SPACE "{'type': 'kinematic', 'angular_velocity': [0, " #spin ", 0], 'shapes': [{'type': "      \
          "'capsule', 'a': [0, 0, 0], 'b': [1, 0, 0], 'radius': 0.01}]}, {'position': [0, 0, "     \
          "0.9], " BALL "}]"
    const PhysimQuat q = quat_from_turn((PhysimVec3){0, 0.1, 0});
    assert_figure(TUNNELING, 0, 1, BLADE(1), turned(0, q, (PhysimVec3){0, 1, 0}));
    assert_figure(TUNNELING, 1, 1, BLADE(63.83), turned(0, q, (PhysimVec3){0, 63.83, 0}));
    assert_figure(JUMPS, 0, 1, BLADE(63.83), turned(0, q, (PhysimVec3){0, 63.83, 0}));
    assert_figure(TUNNELING, 0, 1, BLADE(63.83), turned(0, q, (PhysimVec3){0}));
    assert_figure(TUNNELING, 1, 1, BLADE(62.83),
                  turned(0, QUAT_IDENTITY, (PhysimVec3){0, 62.83, 0}));
}

TEST(a_ghost_is_told_by_the_centre_of_mass) {
    const char *keys =
        SPACE ROOF(0, "") ", {'position': [0, 1, 0], 'velocity': [0, -5, 0], " BALL "}]";
    assert_figure(GHOSTS, 0, 1, keys, "1,1,0,0.5,0" UNTURNED ",0,-5,0.054,9,9,9");
    assert_figure(GHOSTS, 1, 1, keys, "1,1,0,0.5,0" UNTURNED ",0,-5,0.056,0,0,0");
    assert_figure(GHOSTS, 0, 1, keys, "1,1,0,0.074,0" STILL);
    assert_figure(GHOSTS, 1, 1, keys, "1,1,0,0.076,0" STILL);
}

#define JOINT(keys) SPACE "{" BRICK "}], 'joints': [{'b': 0, " keys "}]"

TEST(the_worse_of_a_cone_and_a_twist_counts) {
    const char *keys =
        JOINT("'type': 'spherical', 'axis': [0, 2, 0], 'cone': 0.5, 'limits': [-0.2, 0.3]");
    assert_figure(LIMIT_VIOLATIONS, 0, 1, keys, turned_by(0.3054, 0, 0.4072));
    assert_figure(LIMIT_VIOLATIONS, 1, 1, keys, turned_by(0.3066, 0, 0.4088));
    assert_figure(LIMIT_VIOLATIONS, 0, 1, keys, turned_by(0, -0.209, 0));
    assert_figure(LIMIT_VIOLATIONS, 1, 1, keys, turned_by(0, -0.211, 0));
    for (int i = 0; i < 2; i++) {
        const PhysimQuat q = quat_mul(quat_from_turn((PhysimVec3){0.7, 0, 0}),
                                      quat_from_turn((PhysimVec3){0, i ? 0.6 : 0.4, 0}));
        assert_figure(LIMIT_VIOLATIONS, 1, 1, keys, turned(0, q, (PhysimVec3){0}));
        assert_figure(MAX_LIMIT_ANGULAR, (i ? 0.3 : 0.2), 1, keys, turned(0, q, (PhysimVec3){0}));
    }
}

TEST(a_hinge_keeps_its_whole_turns) {
    const char *keys = JOINT("'type': 'revolute', 'limits': [-1, 7], 'reference_angle': 0.5");
    const char *rows = "1,0,0,0,0,0,0,0.8414709848,0.5403023059,0,0,0,0,0,0;"
                       "2,0,0,0,0,0,0,0.9092974268,-0.4161468365,0,0,0,0,0,0;"
                       "3,0,0,0,0,0,0,-0.1411200081,0.9899924966,0,0,0,0,0,0;"
                       "4,0,0,0,0,0,0,0.7568024953,0.6536436209,0,0,0,0,0,0";
    assert_figure(LIMIT_VIOLATIONS, 1, 4, keys, rows);
    assert_figure(MAX_LIMIT_ANGULAR, 0.5, 4, keys, rows);
}

// The pair turns nearly twice about an axis that swings away from the hinge, which opens by 1 rad.
TEST(a_hinge_gains_no_whole_turn_from_tumbling) {
    const char *keys =
        SPACE "{}, {}], 'joints': [{'type': 'revolute', 'a': 0, 'b': 1, 'limits': [0, 0.9]}]";
    Text rows = {0};
    for (int i = 2; i < 18; i++) {
        const int knot = i / 2;
        const PhysimQuat frame = quat_mul(quat_from_turn((PhysimVec3){0, 0, 1.4 * knot}),
                                          quat_from_turn((PhysimVec3){0.2 * knot, 0, 0}));
        const PhysimQuat q =
            quat_mul(frame, quat_from_turn((PhysimVec3){0, 0, i % 2 * knot / 8.0}));
        text_printf(&rows, "%g%s;", knot / 8.0, turned((uint32_t)i % 2, q, (PhysimVec3){0}) + 1);
    }
    assert_figure(MAX_LIMIT_ANGULAR, 0.1, 1, keys, rows.at);
    text_free(&rows);
}

// The brick reaches 0.592 m, so a bend of 0.0338 rad opens a gap.
TEST(a_joint_stands_open_when_it_bends_where_it_should_not) {
    const char *const types[] = {JOINT("'type': 'revolute'"), JOINT("'type': 'wheel'"),
                                 JOINT("'type': 'weld'"), JOINT("'type': 'prismatic'"),
                                 JOINT("'type': 'spherical'")};
    for (int i = 0; i < 5; i++) {
        assert_figure(JOINT_GAPS, 0, 1, types[i], turned_by(0.033, 0, 0));
        assert_figure(JOINT_GAPS, (i < 4), 1, types[i], turned_by(0.035, 0, 0));
        assert_figure(JOINT_GAPS, (i == 2 || i == 3), 1, types[i], turned_by(0, 0, 1));
        assert_figure(JOINT_GAPS, 0, 1, types[i], "1,0,0,0,0.019" STILL);
        assert_figure(JOINT_GAPS, 1, 1, types[i], "1,0,0,0,0.021" STILL);
        assert_figure(MAX_JOINT_ERROR, 0.021, 1, types[i], "1,0,0,0,0.021" STILL);
    }
    const char *slider = JOINT("'type': 'prismatic', 'axis': [0, 0, -3], 'limits': [0, 1]");
    assert_figure(LIMIT_VIOLATIONS, 0, 1, slider, "1,0,0,0,-1.004" STILL);
    assert_figure(LIMIT_VIOLATIONS, 1, 1, slider, "1,0,0,0,-1.006" STILL);
}

TEST(a_turn_that_no_spin_explains_is_a_jump) {
    assert_figure(JUMPS, 0, 1, SPACE "{" BRICK "}]", turned_by(0, 0.084, 0));
    assert_figure(JUMPS, 1, 1, SPACE "{" BRICK "}]", turned_by(0, 0.085, 0));
}

// About x the brick's moment is 1.36/12, and about z it is 0.4/12.
TEST(events_act_through_the_inertia_tensor) {
#define KICKED(more)                                                                               \
    SPACE "{" more BRICK "}], 'events': [{'step': 0, 'body': 0, 'angular_impulse': [0.34, 0, 0]}]"
    const PhysimQuat q = quat_from_turn((PhysimVec3){0.3, 0, 0});
    assert_near(faults_in(1, KICKED(""), turned(0, q, (PhysimVec3){3, 0, 0})), 0, 0);
    assert_figure(ENERGY_SPIKES, 0, 1, KICKED(""), turned(0, q, (PhysimVec3){3.07, 0, 0}));
    assert_figure(ENERGY_SPIKES, 1, 1, KICKED(""), turned(0, q, (PhysimVec3){3.09, 0, 0}));
    assert_figure(ENERGY_LEAKS, 0, 1, KICKED(""), turned(0, q, (PhysimVec3){2.93, 0, 0}));
    assert_figure(ENERGY_LEAKS, 1, 1, KICKED(""), turned(0, q, (PhysimVec3){2.91, 0, 0}));
    assert_figure(MOMENTUM_ERRORS, 0, 1, KICKED(""), turned(0, q, (PhysimVec3){3.3, 0, 0}));
    assert_figure(MOMENTUM_ERRORS, 1, 1, KICKED(""), turned(0, q, (PhysimVec3){3.35, 0, 0}));
    const char *locked = KICKED("'fixed_rotation': [true, true, false], ");
    assert_near(faults_in(1, locked, turned_by(0, 0, 0)), 0, 0);
    assert_figure(MOMENTUM_ERRORS, 1, 1, locked, turned(0, QUAT_IDENTITY, (PhysimVec3){0, 0, 1}));
}

TEST(a_slanting_bounce_follows_newton_s_law) {
    const char *keys =
        SPACE "{'type': 'static', 'shapes': [{'type': 'box', 'size': [9, 9, 1], 'center': [0, 0, "
              "-0.5]}]}, {'position': [0, 0, 0.55], 'velocity': [3, 4, -10], 'shapes': [{'type': "
              "'sphere', 'radius': 0.05, 'friction': 0, 'restitution': 0.5}]}]";
    assert_near(faults_in(1, keys, "1,1,0.3,0.4,0.3" UNTURNED ",3,4,5,0,0,0"), 0, 0);
    assert_figure(BOUNCE_ERRORS, 0, 1, keys, "1,1,0.3,0.4,0.3" UNTURNED ",3,4,5.54,0,0,0");
    assert_figure(BOUNCE_ERRORS, 1, 1, keys, "1,1,0.3,0.4,0.3" UNTURNED ",3,4,5.56,0,0,0");
}

typedef enum Law {
    LAW_EULER,    // Euler's equations, integrated finely
    LAW_STEADY,   // no gyroscopic term
    LAW_EXPLICIT, // one explicit step of it
} Law;

static PhysimVec3 spin_of(PhysimQuat q, PhysimMat3 inertia, PhysimVec3 momentum) {
    return mat3_times(mat3_rotated(q, mat3_inverse(inertia)), momentum);
}

static void tumble(Law law, PhysimMat3 inertia, double dt, Physim3BodyState *state) {
    const PhysimVec3 momentum =
        mat3_times(mat3_rotated(state->rotation, inertia), state->angular_velocity);
    PhysimQuat q = state->rotation;
    PhysimVec3 spin = state->angular_velocity;
    if (law == LAW_EULER) {
        const int parts = 1 + (int)(20 * vec3_length(spin) * dt);
        for (int i = 0; i < parts; i++) {
            const PhysimQuat halfway = quat_turned(q, vec3_scale(dt / parts / 2, spin));
            q = quat_turned(q, vec3_scale(dt / parts, spin_of(halfway, inertia, momentum)));
            spin = spin_of(q, inertia, momentum);
        }
    } else {
        const PhysimVec3 torque = vec3_cross(momentum, spin);
        spin = vec3_add_scaled(spin, law == LAW_EXPLICIT ? dt : 0, spin_of(q, inertia, torque));
        q = quat_turned(q, vec3_scale(dt, spin));
    }
    state->rotation = q;
    state->angular_velocity = spin;
}

static Metrics judge_tumble(Law law, double size, double hz, PhysimVec3 spin) {
    char keys[400];
    snprintf(keys, sizeof keys,
             "'hz': %g, 'gravity': [0, 0, 0], " SPACE "{'mass': 12, 'angular_velocity': [%g, %g, "
             "%g], 'shapes': [{'type': 'box', 'size': [%g, %g, %g]}]}]",
             hz, spin.x, spin.y, spin.z, size, 3 * size, 5 * size);
    Scenario *scenario = scenario_of((uint32_t)(2 * hz), keys);
    Physim3BodyState state = scenario->bodies.at[0].def3.state;
    Frame frame = {.body_count = 1, .dimensions = 3, .states3 = &state};
    Referee *referee = NULL;
    Error error = {0};
    Verdict verdict;
    assert_true(referee_create(scenario, NULL, &referee, &error));
    for (; frame.step <= scenario->steps; frame.step++) {
        assert_true(referee_step(referee, &frame, &verdict, &error));
        tumble(law, mat3_diagonal((PhysimVec3){34, 26, 10}), 1 / hz, &state);
    }
    const Metrics totals = referee_totals(referee);
    referee_destroy(referee);
    scenario_destroy(scenario);
    return totals;
}

TEST(a_body_that_tumbles_by_euler_s_equations_has_no_fault) {
    static const double sizes[] = {0.02, 0.2, 2, 20}, rates[] = {30, 60, 240};
    static const PhysimVec3 spins[] = {{0.1, 6, 0.1}, {5, 4, 9}, {2, 60, 1}, {40, 30, 90}};
    for (int i = 0; i < 48; i++) {
        const Metrics found =
            judge_tumble(LAW_EULER, sizes[i % 4], rates[i / 4 % 3], spins[i / 12]);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            if (metric_is_fault(metric) && found.values[metric] != 0) {
                fail_msg("case %d: %s is %g", i, metric_names[metric], found.values[metric]);
            }
        }
    }
}

TEST(a_missing_or_explicit_gyroscopic_term_is_caught) {
    const PhysimVec3 spin = {5, 4, 9};
    assert_true(judge_tumble(LAW_STEADY, 0.2, 60, spin).values[METRIC_MOMENTUM_ERRORS] > 0);
    assert_true(judge_tumble(LAW_STEADY, 0.2, 60, spin).values[METRIC_ENERGY_SPIKES] == 0);
    assert_true(judge_tumble(LAW_EXPLICIT, 0.2, 60, spin).values[METRIC_ENERGY_SPIKES] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_crossed_at_a_face_an_edge_or_a_corner),
        cmocka_unit_test(a_heightfield_is_cut_along_its_rising_diagonal),
        cmocka_unit_test(scenery_may_move_and_have_many_shapes),
        cmocka_unit_test(two_surfaces_pass_through_each_other),
        cmocka_unit_test(a_one_sided_mesh_excuses_only_what_comes_from_behind),
        cmocka_unit_test(a_one_way_shape_is_solid_only_to_what_lands_on_it),
        cmocka_unit_test(the_spin_settles_a_trace_s_whole_turns),
        cmocka_unit_test(a_ghost_is_told_by_the_centre_of_mass),
        cmocka_unit_test(the_worse_of_a_cone_and_a_twist_counts),
        cmocka_unit_test(a_hinge_keeps_its_whole_turns),
        cmocka_unit_test(a_hinge_gains_no_whole_turn_from_tumbling),
        cmocka_unit_test(a_joint_stands_open_when_it_bends_where_it_should_not),
        cmocka_unit_test(a_turn_that_no_spin_explains_is_a_jump),
        cmocka_unit_test(events_act_through_the_inertia_tensor),
        cmocka_unit_test(a_slanting_bounce_follows_newton_s_law),
        cmocka_unit_test(a_body_that_tumbles_by_euler_s_equations_has_no_fault),
        cmocka_unit_test(a_missing_or_explicit_gyroscopic_term_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
