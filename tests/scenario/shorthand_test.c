#include "math/dvec.h"
#include "support/check.h"
#include "support/scenarios.h"

#include <stdio.h>

#define BODY(body) "{'bodies': [" body "]}"

static DVec position(const Scenario *s, uint32_t body) {
    return s->bodies.at[body].def.state.position;
}

TEST(arithmetic) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2*3 - 8/4/2", 6},
        {"-2^2", -4},
        {"2^3^2", 512},
        {"2^-1", 0.5},
        {"-1 % 3", 2},
        {"(1 + n) * .5e1", 20},
        {"n > 2 && !(n == 4) || 0", 1},
        {"if(n <= 2, 1/0, 7)", 7},
        {"sqrt(16) + abs(-1) + floor(1.7) + ceil(1.2) + round(2.5)", 11},
        {"min(1, max(n, 0))", 1},
        {"sin(pi/6) + cos(radians(60)) + tan(atan2(2, 1))", 3},
        {"0xff", 255},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "{'parameters': {'n': 3}, 'bodies': [{'angle': '%s'}]}",
                 cases[i].text);
        Scenario *s = LOAD(text);
        assert_near(s->bodies.at[0].def.state.angle, cases[i].value, 1e-14);
        scenario_destroy(s);
    }
}

TEST(parameters_come_in_any_order_and_can_be_set) {
    const char *text = "{'parameters': {'area': 'side^2', 'side': 2, 'fast': false},"
                       " 'steps': 'area', 'bodies': [{'bullet': 'fast'}]}";
    assert_same_scenario(LOAD(text), LOAD("{'steps': 4, 'bodies': [{}]}"));
    assert_same_scenario(LOAD(text, "side=3", "fast=true"),
                         LOAD("{'steps': 9, 'bodies': [{'bullet': true}]}"));
}

TEST(layouts) {
    assert_same_scenario(
        LOAD(BODY("{'repeat': {'count': 3, 'spacing': [2, 1]}, 'position': [1, 0]}")),
        LOAD(BODY("{'position': [1, 0]}, {'position': [3, 1]}, {'position': [5, 2]}")));
    assert_same_scenario(
        LOAD(BODY("{'repeat': {'grid': [2, 2], 'spacing': [2, 4], 'align': [0.5, 1]}}")),
        LOAD(BODY("{'position': [-1, -4]}, {'position': [1, -4]}, {'position': [-1, 0]}, "
                  "{'position': [1, 0]}")));
    assert_same_scenario(
        LOAD(BODY(
            "{'repeat': {'pyramid': 2, 'spacing': [2, 1]}, 'angle': 'i + 10*row + 100*column'}")),
        LOAD(BODY("{}, {'position': [2, 0], 'angle': 101}, {'position': [1, 1], 'angle': 12}")));
    Scenario *s =
        LOAD(BODY("{'repeat': {'ring': 4, 'radius': 2}, 'position': [1, 1], 'velocity': [5, 0]}"));
    assert_vector(position(s, 1), 1, 3);
    assert_vector(s->bodies.at[1].def.state.velocity, 0, 5);
    assert_near(s->bodies.at[2].def.state.angle, TRIG_PI, 1e-15);
    scenario_destroy(s);
}

TEST(repeats_nest_and_can_skip_copies) {
    Scenario *s = LOAD(
        BODY("{'name': 'b', 'repeat': [{'count': 3, 'as': 'k', 'spacing': [0, 1]},"
             "{'count': 'k + 1', 'spacing': [1, 0]}], 'let': {'odd': 'i % 2'}, 'if': '!odd'}"));
    assert_int_equal(s->bodies.count, 4);
    assert_string_equal(s->bodies.at[3].name, "b5");
    assert_vector(position(s, 3), 2, 2);
    scenario_destroy(s);
}

TEST(shapes_points_joints_and_events_repeat_too) {
    assert_same_scenario(
        LOAD("{'bodies': [{'repeat': 3, 'name': 'n{2*i}', 'shapes': [{'if': 'i == 1', 'type': "
             "'circle', 'radius': 1, 'repeat': {'count': 2, 'spacing': [3, 0]}}]},"
             "{'shapes': [{'type': 'chain', 'vertices': [[9, 9], {'repeat': 2, 'value': ['i', "
             "'i^2']}]}]}],"
             "'joints': [{'repeat': {'count': 2, 'spacing': [1, 0]}, 'type': 'weld', 'a': '{i}', "
             "'b': 'n{2*i + 2}', 'anchor': [5, 0]}],"
             "'events': [{'repeat': 2, 'step': '9 - i', 'body': '{i}', 'torque': 1}]}"),
        LOAD("{'bodies': [{'repeat': 3, 'shapes': [{'type': 'circle', 'radius': 1, 'center': [3, "
             "0]}]},"
             "{'shapes': [{'type': 'chain', 'vertices': [[9, 9], [0, 0], [1, 1]]}]}],"
             "'joints': [{'type': 'weld', 'a': 0, 'b': 1, 'anchor': [5, 0]}, {'type': 'weld', 'a': "
             "1, 'b': 2, 'anchor': [6, 0]}],"
             "'events': [{'step': 8, 'body': 1, 'torque': 1}, {'step': 9, 'body': 0, 'torque': "
             "1}]}"));
}

TEST(jitter_is_seeded_bounded_and_fixed_for_good) {
    const char *text = BODY("{'repeat': {'count': 200, 'jitter': [1, 0]}, 'mass': 'random(2, 3)'}");
    Scenario *s = LOAD(text);
    Scenario *other = LOAD(text, "seed=1");
    double sum = 0;
    for (uint32_t i = 0; i < 200; i++) {
        assert_between(position(s, i).x, -1, 1);
        assert_between(s->bodies.at[i].def.mass.mass, 2, 3);
        assert_true(position(s, i).y == 0 && position(s, i).x != position(other, i).x);
        sum += fabs(position(s, i).x);
    }
    assert_near(sum / 200, 0.5, 0.08);
    // Users' files must expand the same in every release.
    assert_int_equal(scenario_fingerprint(s), 0xc4f4771694f26109);
    scenario_destroy(s);
    scenario_destroy(other);
}

TEST(random_numbers_ignore_the_order_of_keys_and_with_a_seed_of_entries) {
    assert_same_scenario(LOAD(BODY("{'angle': 'random(0, 1)', 'mass': 'random(0, 1)'}")),
                         LOAD(BODY("{'mass': 'random(0, 1)', 'angle': 'random(0, 1)'}")));
    assert_same_scenario(
        LOAD(BODY("{'repeat': {'count': 3, 'jitter': [1, 1], 'seed': 5}}")),
        LOAD(BODY("{'repeat': 0}, {'repeat': {'count': 3, 'jitter': [1, 1], 'seed': 5}}")));
}

TEST(groups_are_placed_named_and_nested) {
    Scenario *s = LOAD(
        "{'groups': {"
        "  'arm': {'parameters': {'reach': 1, 'end': '2 * reach'},"
        "          'bodies': [{'name': 'hand', 'position': ['end', 0], 'velocity': [1, 0]}],"
        "          'joints': [{'type': 'weld', 'a': 'trunk', 'b': 0}, {'type': 'weld', 'a': "
        "'post', 'b': 'hand'}]},"
        "  'doll': {'parameters': {'reach': 1},"
        "           'bodies': [{'use': 'arm', 'with': {'reach': 'reach + 1'}}, {'name': 'trunk'}],"
        "           'joints': [{'type': 'prismatic', 'name': 'rail', 'b': 'trunk', 'anchor': [1, "
        "0]}]}},"
        " 'bodies': [{'use': 'doll', 'repeat': {'count': 2, 'spacing': [10, 0]}, 'angle': 'pi/2',"
        "             'velocity': [3, 0], 'with': {'reach': 'i'}}, {'name': 'post'}]}",
        "doll0/*.bullet=true");
    assert_int_equal(scenario_find_body(s, "doll1/arm/hand"), 2);
    assert_vector(position(s, 2), 10, 4);
    assert_vector(s->bodies.at[2].def.state.velocity, 3, 1);
    assert_true(s->bodies.at[1].def.bullet && !s->bodies.at[2].def.bullet);
    const ScenarioJoint *j = s->joints.at;
    assert_true(j[3].a == 3 && j[3].b == 2 && j[4].a == 4);
    assert_string_equal(j[5].name, "doll1/rail");
    assert_vector(j[5].def.anchor_a, 10, 1);
    assert_vector(j[5].def.axis, 0, 1);
    scenario_destroy(s);
}

TEST(mistakes) {
    assert_refused("refers to itself", "{'parameters': {'a': 'b', 'b': 'a + 1'}, 'bodies': []}");
    assert_refused("uses itself", "{'groups': {'a': {'bodies': [{'use': 'b'}]}, 'b': {'bodies': "
                                  "[{'use': 'a'}]}}, 'bodies': []}");
    assert_refused("unknown parameter \"row\"; did you mean \"rows\"?",
                   "{'parameters': {'rows': 1}, 'bodies': [{'angle': 'row'}]}");
    assert_refused("unknown parameter \"i\"",
                   "{'parameters': {'n': 1}, 'groups': {'g': {'bodies': [{'angle': 'i'}]}}, "
                   "'bodies': [{'use': 'g', 'repeat': 1}]}");
    assert_refused("has no parameter \"x\"",
                   "{'groups': {'g': {}}, 'bodies': [{'use': 'g', 'with': {'x': 1}}]}");
    assert_refused("unknown group", BODY("{'use': 'g'}"));
    assert_refused("not a finite number", BODY("{'angle': '1/0'}"));
    assert_refused("min takes two values", BODY("{'angle': 'min(1)'}"));
    assert_refused("expected )", BODY("{'angle': '(1'}"));
    assert_refused("duplicate name \"b0\"", BODY("{'repeat': 3, 'name': 'b{i % 2}'}"));
    assert_refused("have no place",
                   "{'bodies': [], 'events': [{'repeat': {'ring': 2}, 'gravity': 0}]}");
    assert_refused("past the limit of 1e+12",
                   BODY("{'repeat': {'count': 3, 'spacing': [1e12, 0]}}"));
}

TEST(billions_are_refused_before_any_is_made) {
    assert_refused("makes 4000000000 bodies", BODY("{'repeat': 4000000000}"));
    assert_refused("makes 1000000000 bodies", BODY("{'repeat': [1000, 1000, 1000]}"));
    assert_refused("makes 1000000000 shapes",
                   BODY("{'repeat': 100000, 'shapes': [{'repeat': 10000}]}"));
    Text text = {0};
    text_add(&text, "{'bodies': [{'use': 'g0'}], 'groups': {'g15': {}");
    for (int i = 0; i < 15; i++) {
        text_printf(&text, ", 'g%d': {'bodies': [", i);
        for (int k = 0; k < 4; k++) {
            text_printf(&text, "{'use': 'g%d'},", i + 1);
        }
        text_add(&text, "]}");
    }
    text_add(&text, "}}");
    assert_refused("makes 1073741824 bodies", text.at);
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic),
        cmocka_unit_test(parameters_come_in_any_order_and_can_be_set),
        cmocka_unit_test(layouts),
        cmocka_unit_test(repeats_nest_and_can_skip_copies),
        cmocka_unit_test(shapes_points_joints_and_events_repeat_too),
        cmocka_unit_test(jitter_is_seeded_bounded_and_fixed_for_good),
        cmocka_unit_test(random_numbers_ignore_the_order_of_keys_and_with_a_seed_of_entries),
        cmocka_unit_test(groups_are_placed_named_and_nested),
        cmocka_unit_test(mistakes),
        cmocka_unit_test(billions_are_refused_before_any_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
