// Short traces whose figures are known.
#include "engine/common/trig.h"
#include "support/check.h"
#include "support/figures.h"
#include "tool/referee/generic/model.h"
#include "tool/referee/referee.h"
#include "tool/referee/reference.h"
#include "tool/run/simulation.h"
#include <stdio.h>

#define WALL "{'type': 'static', 'shapes': [{'type': 'box', 'size': [0.01, 10]}]}"
#define BALL "'shapes': [{'type': 'circle', 'radius': 0.05}]"
#define SHOT "{'position': [-1, 0], " BALL "}"
#define PLATFORM                                                                                   \
    "{'type': 'static', 'shapes': [{'type': 'chain', 'one_sided': true, 'vertices': [[2, 0], "     \
    "[0, 0], [-2, 0]]}]}"

#define LEDGE "{'type': 'static', 'shapes': [{'type': 'box', 'size': [2, 0.2], 'one_way': [0, 1]}]}"

TEST(a_crossing_counts_at_any_speed) {
    const char *keys = "'bodies': [" WALL ", " SHOT "]";
    assert_figure(TUNNELING, 1, 1, keys, "1,1,99,0,0,0,0,0");
    assert_int_equal(last_incident.body_a, 1);
    assert_int_equal(last_incident.body_b, 0);
    assert_near(last_incident.size, 1000, 1e-6);
    assert_near(last_incident.place.x, 0.035, 1e-3);
    assert_figure(TUNNELING, 1, 1, keys, "1,1,1e9,0,0,0,0,0");
    assert_figure(TUNNELING, 1, 3, keys, "1,1,-0.01,0,0,0,0,0;2,1,0.01,0,0,0,0,0;3,1,1,0,0,0,0,0");
    assert_figure(TUNNELING, 0, 2, keys, "1,1,0.01,0,0,0,0,0;2,1,-1,0,0,0,0,0");
    assert_figure(TUNNELING, 0, 1, keys, "1,1,1,20,0,0,0,0");
}

TEST(waypoints_bend_the_path) {
    const char *keys = "'bodies': [" WALL ", " SHOT "]";
    assert_figure(TUNNELING, 0, 1, keys, "0.5,1,0,6,0,0,0,0;1,1,1,0,0,0,0,0");
    assert_figure(TUNNELING, 1, 1, keys, "0.5,1,1,0,0,0,0,0;1,1,-1,0,0,0,0,0");
}

TEST(a_rod_that_turns_right_round_meets_the_pin) {
    const char *keys = "'bodies': [{'position': [0, 0.9], " BALL "}, {'type': 'kinematic', "
                       "'shapes': [{'type': 'segment', 'a': [0, 0], 'b': [1, 0]}]}]";
    assert_figure(TUNNELING, 1, 1, keys, "1,1,0,0,6.4,0,0,0");
    assert_figure(TUNNELING, 0, 1, keys, "1,1,0,0,-4,0,0,0");
    assert_between(figure(METRIC_TUNNELING, 1, keys, "1,1,0,0,1e15,0,0,0"), 0, 1);
}

TEST(an_enormous_ground_is_as_exact_as_a_small_one) {
    const char *keys = "'bodies': [{'type': 'static', 'shapes': [{'type': 'box', 'size': [2e8, 2], "
                       "'center': [0, -1]}]}, {'position': [5e7, 1], " BALL "}]";
    assert_figure(MAX_PENETRATION, 0.001, 1, keys, "1,1,5e7,0.049,0,0,0,0");
    assert_figure(TUNNELING, 1, 1, keys, "1,1,-5e7,-3,0,0,0,0");
}

TEST(pieces_that_start_deep_are_excused_until_they_part) {
    const char *inside = "'bodies': [" WALL ", {" BALL "}]";
    assert_figure(MAX_PENETRATION, 0, 2, inside, "1,1,-0.01,0,0,0,0,0;2,1,0.05,0,0,0,0,0");
    assert_figure(TUNNELING, 0, 2, inside, "1,1,-0.05,0,0,0,0,0;2,1,1,0,0,0,0,0");
    assert_figure(TUNNELING, 1, 2, inside, "1,1,-0.06,0,0,0,0,0;2,1,1,0,0,0,0,0");
    assert_figure(TUNNELING, 0, 1,
                  "'bodies': [" WALL ", " SHOT "], 'events': [{'step': 0, 'body': 1, "
                  "'position': [-0.01, 0]}]",
                  "1,1,1,0,0,0,0,0");
    assert_figure(TUNNELING, 0, 2,
                  "'bodies': [" WALL ", " SHOT "], 'joints': [{'type': 'weld', 'a': 0, 'b': 1}], "
                  "'events': [{'step': 1, 'joint': 0, 'enabled': false}]",
                  "1,1,-0.01,0,0,0,0,0;2,1,1,0,0,0,0,0");
    assert_figure(TUNNELING, 1, 3,
                  "'bodies': [" WALL ", " SHOT "], 'events': [{'step': 0, 'body': 0, 'enabled': "
                  "false}, {'step': 2, 'body': 0, 'enabled': true}]",
                  "1,1,1,0,0,0,0,0;2,1,-0.06,0,0,0,0,0;3,1,1,0,0,0,0,0");
}

TEST(only_pieces_that_may_collide_count) {
    const char *const shapes[] = {"'sensor': true", "'mask': 2", "'group': -1", "'group': 1"};
    for (int i = 0; i < 4; i++) {
        char keys[300];
        snprintf(keys, sizeof keys,
                 "'bodies': [{'shapes': [{'type': 'box', 'size': [1, 1], %s}]}, {'position': [-1, "
                 "0], 'shapes': [{'type': 'circle', 'radius': 0.1, %s}]}]",
                 shapes[i], shapes[i]);
        assert_figure(TUNNELING, i == 3, 1, keys, "1,1,1,0,0,0,0,0");
    }
}

TEST(geared_bodies_pass_through_each_other) {
#define GEARED(collide)                                                                            \
    "'bodies': [{" BALL "}, " SHOT "], 'joints': [{'type': 'revolute', 'b': 0}, {'type': "         \
    "'prismatic', 'b': 1}, {'type': 'gear', 'joint_a': 0, 'joint_b': 1, 'collide': " #collide "}]"
    assert_figure(TUNNELING, 0, 1, GEARED(false), "1,1,1,0,0,0,0,0");
    assert_figure(TUNNELING, 1, 1, GEARED(true), "1,1,1,0,0,0,0,0");
}

TEST(a_one_sided_chain_entered_from_behind_is_excused_whole) {
    const char *below = "'bodies': [" PLATFORM ", {'position': [-1, -1], " BALL "}]";
    assert_figure(TUNNELING, 0, 1, below, "1,1,-1,1,0,0,0,0");
    assert_figure(TUNNELING, 1, 2, below, "1,1,-1,1,0,0,0,0;2,1,-1,-1,0,0,0,0");
    const char *sidling = "1,1,-1,0.01,0,0,0,0;2,1,1,0.01,0,0,0,0;3,1,1,-1,0,0,0,0";
    assert_figure(TUNNELING, 0, 3, below, sidling);
    assert_figure(MAX_PENETRATION, 0, 3, below, sidling);
    assert_figure(MAX_PENETRATION, 0.04, 3,
                  "'bodies': [" PLATFORM ", {'position': [-1, 1], " BALL "}]", sidling);
    // Within one step it leaves its first segment, and comes back while it is still in the second.
    assert_figure(
        TUNNELING, 0, 2, below,
        "1,1,-1,0.01,0,0,0,0;1.3,1,1,0.01,0,0,0,0;1.6,1,-1,0.01,0,0,0,0;2,1,-1,-1,0,0,0,0");
}

// A gallows rises until its arm is clear and its post is not, and sinks again.
TEST(the_pieces_of_a_solid_share_an_excuse) {
    const char *keys = "'bodies': [" PLATFORM ", {'position': [-1.5, -3], 'shapes': [{'type': "
                       "'polygon', 'vertices': [[0, 0], [0.2, 0], [0.2, 1.8], [1, 1.8], [1, 2], "
                       "[0, 2]]}]}]";
    assert_figure(TUNNELING, 0, 2, keys, "1,1,-1.5,-1,0,0,0,0;2,1,-1.5,-3,0,0,0,0");
    assert_figure(TUNNELING, 1, 2, keys, "1,1,-1.5,1,0,0,0,0;2,1,-1.5,-3,0,0,0,0");
}

TEST(a_one_way_shape_is_solid_only_to_what_lands_on_it) {
    const char *below = "'bodies': [" LEDGE ", {'position': [0, -1], " BALL "}]";
    const char *above = "'bodies': [" LEDGE ", {'position': [0, 1], " BALL "}]";
    const char *beside = "'bodies': [" LEDGE ", {'position': [-2, 0.14], " BALL "}]";
    const char *resting = "'bodies': [" LEDGE ", {'position': [0, 0.15], " BALL "}]";
    assert_figure(TUNNELING, 0, 1, below, "1,1,0,1,0,0,0,0");
    assert_figure(TUNNELING, 1, 1, above, "1,1,0,-1,0,0,0,0");
    assert_figure(TUNNELING, 1, 1, resting, "1,1,0,-1,0,0,0,0");
    assert_figure(TUNNELING, 1, 2, below, "1,1,0,0.2,0,0,0,0;2,1,0,-1,0,0,0,0");
    assert_figure(TUNNELING, 0, 2, below, "1,1,0,0.151,0,0,0,0;2,1,0,-1,0,0,0,0");
    assert_figure(TUNNELING, 0, 2, beside, "1,1,0,0.14,0,0,0,0;2,1,0,-1,0,0,0,0");
    // It slides off the end, and comes back in from the side.
    assert_figure(TUNNELING, 0, 3, above,
                  "1,1,0,0.14,0,0,0,0;1.5,1,1,0.14,0,0,0,0;2,1,1.04,0.1,0,0,0,0;3,1,0,-1,0,0,0,0");
    assert_figure(DEEP_OVERLAPS, 0, 9, below, "1,1,0,0,0,0,0,0");
    assert_figure(MAX_PENETRATION, 0, 9, below, "1,1,0,0,0,0,0,0");
    assert_figure(DEEP_OVERLAPS, 1, 9, above, "1,1,0,0.12,0,0,0,0");
}

TEST(a_stay_too_deep_counts_once_and_not_if_it_was_put_there) {
    const char *apart = "'bodies': [" WALL ", " SHOT "]";
    assert_figure(DEEP_OVERLAPS, 1, 9, apart, "1,1,-0.034,0,0,0,0,0");
    assert_near(last_incident.size, 0.021, 1e-9);
    assert_figure(DEEP_OVERLAPS, 0, 9, apart, "1,1,-0.036,0,0,0,0,0");
    assert_figure(DEEP_OVERLAPS, 0, 9, apart, "1,1,-0.034,0,0,0,0,0;2,1,-0.05,0,0,0,0,0");
    assert_figure(DEEP_OVERLAPS, 0, 9, "'bodies': [" WALL ", {'position': [-0.034, 0], " BALL "}]",
                  "0,1,-0.034,0,0,0,0,0");
}

TEST(a_joint_that_may_break_or_go_slack_is_no_gap) {
    const char *away =
        "1,0,0.5,0,0,10,0,0;2,0,1.5,0,0,10,0,0;3,0,2.5,0,0,10,0,0;4,0,3.5,0,0,20,0,0";
    const char *whole = "'bodies': [{" BALL "}], 'joints': [{'type': 'weld', 'b': 0}]";
    const char *weak =
        "'bodies': [{" BALL "}], 'joints': [{'type': 'weld', 'b': 0, 'break_force': 1}]";
    assert_figure(JOINT_GAPS, 4, 4, whole, away);
    assert_figure(GHOSTS, 0, 4, whole, away);
    assert_figure(JOINT_GAPS, 0, 4, weak, away);
    assert_figure(MAX_JOINT_ERROR, 0, 4, weak, away);
    assert_figure(GHOSTS, 1, 4, weak, away); // once it is known to be free
    const char *pulley = "'bodies': [{" BALL "}], 'joints': [{'type': 'pulley', 'b': 0, 'slack': "
                         "true, 'anchor_a': [1, 0], 'ground_a': [1, 1], 'ground_b': [0, 1]}]";
    assert_figure(JOINT_GAPS, 0, 1, pulley, "1,0,0,0.5,0,0,0,0");
    assert_figure(JOINT_GAPS, 1, 1, pulley, "1,0,0,-0.5,0,0,0,0");
}

TEST(a_spin_that_nothing_can_slow_is_a_source_of_energy) {
#define CRANK(spin)                                                                                \
    "'bodies': [{'angular_velocity': " #spin "}, {" BALL "}], 'joints': [{'type': 'weld', 'a': "   \
    "0, 'b': 1}]"
    assert_figure(ENERGY_SPIKES, 0, 1, CRANK(500), "1,0,0,0,50,0,0,500;1,1,0,0,50,0,0,500");
    assert_figure(ENERGY_SPIKES, 1, 1, CRANK(0), "1,1,0,0,0,0,0,500");
}

TEST(events_explain_what_they_reach) {
#define BLAST(x)                                                                                   \
    "'bodies': [{" BALL "}], 'events': [{'step': 0, 'explosion': {'center': [" #x ", 0], "         \
    "'radius': 2, 'impulse': 1}}]"
    assert_near(faults_in(1, BLAST(-1), "1,0,1,0,0,10,0,0"), 0, 0);
    assert_figure(ENERGY_SPIKES, 1, 1, BLAST(-3), "1,0,1,0,0,10,0,0");
    assert_near(
        faults_in(3,
                  "'bodies': [{'name': 'ball1', " BALL "}], 'events': [{'step': 0, "
                  "'every': 2, 'body': 'ball*', 'position': [0, 0], 'velocity': [10, null]}]",
                  "1,0,1,0,0,10,0,0;2,0,2,0,0,10,0,0;3,0,1,0,0,10,0,0"),
        0, 0);
    // A trace does not say that the trigger fired.
    assert_near(
        faults_in(3,
                  "'bodies': [" WALL ", {'position': [-1, 0], 'velocity': [10, 0], " BALL
                  "}], 'events': [{'when': {'touch': [0, 1]}, 'body': 0, 'enabled': false}]",
                  "1,1,0,0,0,10,0,0;2,1,1,0,0,10,0,0;3,1,2,0,0,10,0,0"),
        0, 0);
}

TEST(a_ghost_is_a_deflection_with_nothing_near) {
    const char *keys =
        "'hz': 10, 'bodies': [" WALL ", {'position': [-1, 0], 'velocity': [5, 0], " BALL "}]";
    assert_figure(GHOSTS, 0, 1, keys, "1,1,-0.5,-0.1,0,5,-1,0");
    assert_figure(GHOSTS, 0, 1, keys, "1,1,-0.5,0,0,5,-1,0");
    assert_figure(GHOSTS, 1, 1, keys, "1,1,-0.5,-0.1,0,4.9,-1,0");
    assert_figure(GHOSTS, 1, 1, keys, "1,1,-0.53,-0.1,0,5,-1,0");
    assert_figure(GHOSTS, 1, 1, keys, "1,1,-0.5,-0.1,0,0,0,0");
    assert_figure(GHOSTS, 1, 1, keys, "1,1,-0.085,0,0,0,0,0");
    assert_figure(GHOSTS, 0, 1, keys, "1,1,-0.075,0,0,0,0,0");
    assert_figure(GHOSTS, 0, 1,
                  "'bodies': [" WALL ", {'position': [-1, 0], 'velocity': [20, 0], " BALL "}]",
                  "1,1,-1,0,0,-20,0,0");
}

TEST(free_flight_includes_damping_events_and_sleep) {
    assert_figure(GHOSTS, 0, 1, "'bodies': [{'velocity': [100, 0], 'linear_damping': 2}]",
                  "1,0,9.0635,0,0,81.873,0,0");
    assert_figure(GHOSTS, 0, 2,
                  "'bodies': [{'mass': 2}], 'events': [{'step': 0, 'body': 0, 'impulse': [2, 0], "
                  "'force': [0, 20]}, {'step': 1, 'gravity': [10, 0]}]",
                  "1,0,0.1,0.1,0,1,1,0;2,0,0.3,0.3,0,2,2,0");
    assert_figure(GHOSTS, 0, 3, "'hz': 10, 'bodies': [{'awake': false}]", "0,0,0,0,0,0,0,0");
    assert_figure(GHOSTS, 3, 3, "'hz': 10, 'bodies': [{'can_sleep': false}]", "0,0,0,0,0,0,0,0");
}

TEST(joints_have_errors_and_limits) {
    const struct {
        const char *keys;
        double error, linear, angular;
    } cases[] = {
        {"'type': 'revolute', 'limits': [-1, 6.5]", 0.5, 0, 0.5},
        {"'type': 'weld'", 0.5, 0, 0},
        {"'type': 'prismatic', 'axis': [2, 0], 'limits': [0, 0.1]", 0.4, 0.2, 0},
        {"'type': 'wheel', 'axis': [0, -1], 'limits': [0, 1]", 0.3, 0.4, 0},
        {"'type': 'distance', 'anchor_a': [-3, -4]", 0.5, 0, 0},
        {"'type': 'distance', 'anchor_a': [-3, -4], 'limits': [0, 5.2]", 0, 0.3, 0},
        {"'type': 'pulley', 'ground_a': [0, 1], 'ground_b': [3, 4], 'ratio': 2", 1, 0, 0},
        {"'type': 'motor'", 0, 0, 0},
    };
    const char *row = "1,0,0.3,0.4,7,0,0,0";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char keys[200];
        snprintf(keys, sizeof keys, "'bodies': [{}], 'joints': [{'b': 0, %s}]", cases[i].keys);
        assert_figure(MAX_JOINT_ERROR, cases[i].error, 2, keys, row);
        assert_figure(MAX_LIMIT_LINEAR, cases[i].linear, 2, keys, row);
        assert_figure(MAX_LIMIT_ANGULAR, cases[i].angular, 2, keys, row);
        assert_figure(LIMIT_VIOLATIONS, cases[i].linear + cases[i].angular > 0 ? 2 : 0, 2, keys,
                      row);
    }
    assert_figure(
        LIMIT_VIOLATIONS, 1, 3,
        "'bodies': [{}], 'joints': [{'b': 0, 'type': 'revolute'}], 'events': [{'step': 1, "
        "'joint': 0, 'limits': [0, 1]}, {'step': 2, 'body': 0, 'enabled': false}]",
        row);
}

TEST(tolerances_can_be_changed) {
    assert_figure(GHOSTS, 1, 1, "'bodies': [{'can_sleep': false}]", "1,0,0,0,0,0.1,0,0");
    assert_figure(GHOSTS, 0, 1,
                  "'tolerances': {'ghost_speed': 1}, 'bodies': [{'can_sleep': false}]",
                  "1,0,0,0,0,0.1,0,0");
}

TEST(energy_gain_is_known_unless_something_drives) {
    const char *rows = "1,0,0,1,0,3,0,2;2,0,0,0,0,0,0,0";
    assert_figure(ENERGY_GAIN, 20 + 9 + 10, 2, "'hz': 10, 'bodies': [{'mass': 2, 'inertia': 5}]",
                  rows);
    assert_true(isnan(figure(METRIC_ENERGY_GAIN, 2,
                             "'bodies': [{}, {'type': 'kinematic', 'velocity': [1, 0]}]", rows)));
}

TEST(a_rounded_square_has_its_mass) {
    Scenario *scenario = scenario_of(1, "'bodies': [{'shapes': [{'type': 'box', 'size': [2, 2], "
                                        "'center': [80, 1], 'radius': 1, 'density': 3}]}]");
    Model model = {0};
    assert_true(model_build(&model, scenario));
    const PhysimMass mass = model.solids.at[0].mass;
    // A cross of two 2 × 4 bars, and four quarter discs.
    const double inertia = 2 * 8 * 20 / 12.0 - 4 * 8 / 12.0 + 2.5 * TRIG_PI + 16 / 3.0;
    assert_near(mass.mass, 3 * (12 + TRIG_PI), 1e-12);
    assert_near(mass.center.x, 80, 1e-12);
    assert_near(mass.inertia, 3 * inertia, 1e-10);
    assert_near(model.pieces.at[0].inner_radius, 2, 1e-12);
    model_free(&model);
    scenario_destroy(scenario);
}

TEST(masses_are_the_engines) {
    Scenario *scenario = scenario_of(
        1,
        "'bodies': [{'shapes': [{'type': 'circle', 'radius': 1, 'center': [3, 0], 'sensor': true}, "
        "{'type': 'capsule', 'a': [0, 0], 'b': [1, 2], 'radius': 0.3, 'density': 4}]}, "
        "{'mass': 7, 'center': [1, 1], 'shapes': [{'type': 'mesh', 'vertices': [[0, 0], [0, 1], "
        "[2, 0]], 'triangles': [[0, 1, 2]]}]}, {'shapes': [{'type': 'polygon', 'radius': 0.2, "
        "'vertices': [[0, 0], [4, 0], [4, 1], [1, 1], [1, 4], [0, 4]]}]}, {'shapes': [{'type': "
        "'polygon', 'radius': 0.2, 'vertices': [{'repeat': {'ring': 20, 'radius': 1}, 'value': "
        "[1, 0]}]}]}, {'shapes': [{'type': 'segment', 'a': [1, 0], 'b': [2, 0]}]}]");
    Model model = {0};
    Simulation simulation;
    assert_true(model_build(&model, scenario));
    assert_true(simulation_create(scenario, (Machine){0}, &simulation, &(Error){0}));
    for (uint32_t i = 0; i < scenario->bodies.count; i++) {
        const PhysimMass *own = &model.solids.at[i].mass;
        PhysimMass mass;
        assert_int_equal(
            physim_body_mass(simulation.built.world, simulation.built.bodies.at[i], &mass),
            PHYSIM_OK);
        assert_near(own->mass, mass.mass, 1e-9);
        assert_near(own->inertia, mass.inertia, 1e-9);
        assert_near(dvec_distance(own->center, mass.center), 0, 1e-9);
    }
    simulation_free(&simulation);
    model_free(&model);
    scenario_destroy(scenario);
}

TEST(the_reference_distance_is_over_dynamic_bodies) {
    Scenario *scenario = scenario_of(1, "'bodies': [{}, {}, {'type': 'static'}]");
    const PhysimBodyState still[3] = {0};
    const PhysimBodyState moved[3] = {
        {.position = {1, 0}}, {.position = {0, 7}}, {.position = {9, 9}}};
    ReferenceDistance distance = {0};
    reference_add(&distance, scenario, 0, still, still);
    reference_add(&distance, scenario, 1, moved, still);
    assert_near(reference_rms(&distance), 5, 0);
    assert_near(distance.largest, 7, 0);
    scenario_destroy(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crossing_counts_at_any_speed),
        cmocka_unit_test(waypoints_bend_the_path),
        cmocka_unit_test(a_rod_that_turns_right_round_meets_the_pin),
        cmocka_unit_test(an_enormous_ground_is_as_exact_as_a_small_one),
        cmocka_unit_test(pieces_that_start_deep_are_excused_until_they_part),
        cmocka_unit_test(only_pieces_that_may_collide_count),
        cmocka_unit_test(geared_bodies_pass_through_each_other),
        cmocka_unit_test(a_one_sided_chain_entered_from_behind_is_excused_whole),
        cmocka_unit_test(the_pieces_of_a_solid_share_an_excuse),
        cmocka_unit_test(a_one_way_shape_is_solid_only_to_what_lands_on_it),
        cmocka_unit_test(a_stay_too_deep_counts_once_and_not_if_it_was_put_there),
        cmocka_unit_test(a_joint_that_may_break_or_go_slack_is_no_gap),
        cmocka_unit_test(a_spin_that_nothing_can_slow_is_a_source_of_energy),
        cmocka_unit_test(events_explain_what_they_reach),
        cmocka_unit_test(a_ghost_is_a_deflection_with_nothing_near),
        cmocka_unit_test(free_flight_includes_damping_events_and_sleep),
        cmocka_unit_test(joints_have_errors_and_limits),
        cmocka_unit_test(tolerances_can_be_changed),
        cmocka_unit_test(energy_gain_is_known_unless_something_drives),
        cmocka_unit_test(a_rounded_square_has_its_mass),
        cmocka_unit_test(masses_are_the_engines),
        cmocka_unit_test(the_reference_distance_is_over_dynamic_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
