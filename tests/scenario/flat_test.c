#include "support/check.h"
#include "support/scenarios.h"
#include "tool/scenario/forms.h"
#include "tool/scenario/words.h"

#include <stdlib.h>
#include <string.h>

#define SHAPE(shape) "{'bodies': [{'shapes': [" shape "]}]}"
#define TWO_BODIES                                                                                 \
    "'bodies': [{'name': 'a', 'position': [1, 2], 'angle': 'pi/2'},"                               \
    "           {'name': 'b', 'position': [4, 6], 'angle': 2}]"
#define JOINT(joint) "{" TWO_BODIES ", 'joints': [" joint "]}"
#define EVENT(event) "{" TWO_BODIES ", 'joints': [{'type': 'weld', 'b': 0}], 'events': [" event "]}"
#define EXPECT(expectation) "{" TWO_BODIES ", 'steps': 30, 'expect': [" expectation "]}"

static Scenario *everything(const ScenarioOverrides *overrides) {
    Scenario *scenario;
    Error error;
    assert_true(scenario_open("tests/scenario/everything.json", overrides, &scenario, &error));
    return scenario;
}

TEST(defaults) {
    Scenario *s = LOAD(SHAPE("{'type': 'circle', 'radius': 1}"));
    assert_string_equal(s->name, "test");
    assert_true(s->hz == 60 && s->steps == 600 && s->sleep && s->restitution_threshold == 1);
    assert_vector(s->gravity, 0, -10);
    assert_int_equal(s->method.preset, PHYSIM_PRESET_GUARDED);
    assert_int_equal(s->bodies.at[0].def.type, PHYSIM_BODY_DYNAMIC);
    const PhysimShapeDef *def = &s->shapes.at[0].def;
    assert_true(def->density == 1 && def->friction == 0.6 && def->filter.mask == UINT32_MAX);
    scenario_destroy(s);
}

TEST(joint_defaults_follow_the_bodies) {
    Scenario *s = LOAD(JOINT("{'type': 'revolute', 'a': 'a', 'b': 'b'},"
                             "{'type': 'distance', 'a': 'a', 'b': 1, 'spring': {'hz': 1}},"
                             "{'type': 'prismatic', 'b': 'a', 'anchor': [1, 5]},"
                             "{'type': 'motor', 'a': 0, 'b': 1},"
                             "{'type': 'weld', 'a': 0, 'b': 1, 'anchor_b': [1, 0]}"));
    const ScenarioJoint *j = s->joints.at;
    assert_vector(j[0].def.anchor_a, 4, -3);
    assert_near(j[0].def.reference_angle, 2 - TRIG_PI / 2, 1e-15);
    assert_vector(j[1].def.anchor_a, 0, 0);
    assert_true(j[1].def.length == 5 && j[1].def.spring_target == 5);
    assert_int_equal(j[2].a, SCENARIO_NONE);
    assert_vector(j[2].def.anchor_a, 1, 5);
    assert_vector(j[2].def.anchor_b, 3, 0);
    assert_vector(j[3].def.linear_offset, 4, -3);
    assert_near(j[3].def.angular_offset, 2 - TRIG_PI / 2, 1e-15);
    assert_vector(j[4].def.anchor_a, 0, 0);
    scenario_destroy(s);
}

TEST(events_are_in_order_of_step_and_then_of_the_file) {
    Scenario *s = everything(NULL);
    const ScenarioEvent *e = s->events.at;
    assert_true(e[0].target == EVENT_JOINT && e[0].index == 1 && e[0].upper == 2);
    assert_true(e[1].target == EVENT_WORLD && e[1].has_gravity && !e[1].has_force);
    assert_true(e[2].step == 20 && e[2].has_point && e[2].has_bullet && !e[2].bullet);
    scenario_destroy(s);
}

TEST(expectations_are_resolved) {
    Scenario *s = everything(NULL);
    const Expectation *e = s->expectations.at;
    assert_true(e[0].metric == METRIC_TUNNELING && e[0].bounds[0].high == 3);
    assert_true(e[1].only_enabled && e[1].body_count == 3 && e[1].bound_count == 7);
    assert_true(e[1].first_step == 0 && e[1].last_step == 40 && isinf(e[1].bounds[1].low));
    assert_true(e[2].body_count == 1 && e[2].bodies[0] == 2 && e[2].relative_to == 1);
    assert_true(e[3].joint == 1 && e[3].first_step == 6 && e[3].last_step == 6);
    assert_true(e[4].shape_count == 1 && e[4].shapes[0] == 5 && e[4].bodies[0] == 1);
    scenario_destroy(s);
}

TEST(a_new_rate_keeps_the_times) {
    Scenario *s = everything(&(ScenarioOverrides){.hz = 30});
    assert_true(s->hz == 30 && s->steps == 10);
    assert_true(s->events.at[0].step == 3 && s->events.at[2].step == 5);
    assert_true(s->expectations.at[1].last_step == 10 && s->expectations.at[3].first_step == 2);
    scenario_destroy(s);
}

TEST(a_new_length_moves_the_last_step_and_cuts_off_later_ones) {
    Scenario *s = LOAD(EXPECT("{'body': 0, 'x': [0, 1]}, {'body': 0, 'x': [0, 1], 'step': 20},"
                              "{'body': 0, 'x': [0, 1], 'step': [2, 20]}"),
                       "steps=9", "hz=120");
    const Expectation *e = s->expectations.at;
    assert_true(s->steps == 9 && e[0].first_step == 9 && !e[0].cut_off && e[1].cut_off);
    assert_true(e[2].first_step == 4 && e[2].last_step == 9);
    assert_true(has_warning(s, "1 later expectation is skipped"));
    scenario_destroy(s);
}

static void assert_reads_back(Scenario *s, const char *text) {
    Scenario *again = LOAD(text);
    char *text_again = flat_text(again);
    assert_string_equal(text, text_again);
    assert_same_scenario(s, again);
    free(text_again);
}

TEST(the_flat_form_has_every_key_and_reads_back_the_same) {
    Scenario *s = everything(NULL), *mechanics, *space;
    assert_true(scenario_open("tests/scenario/mechanics.json", NULL, &mechanics, &(Error){0}));
    assert_true(scenario_open("tests/scenario/everything3.json", NULL, &space, &(Error){0}));
    char *text = flat_text(s), *more = flat_text(mechanics), *text3 = flat_text(space);
    const Form *forms[] = {&body_form,  &shape_form,       &joint_form,
                           &event_form, &expectation_form, NULL};
    for (size_t i = 0; forms[i]; i++) {
        for (const FormField *f = forms[i]->fields; f < forms[i]->fields + forms[i]->count; f++) {
            char key[64];
            snprintf(key, sizeof key,
                     "\"%s\": ", field_parent(f) ? strchr(f->name, '.') + 1 : f->name);
            const bool is_resolved =
                words_find(f->name, (const char *[]){"anchor", "file", "scale", NULL}) >= 0;
            assert_true(is_resolved || f->only == 3 || strstr(text, key) || strstr(more, key));
            assert_true(is_resolved || f->only != 3 || strstr(text3, key));
        }
    }
    assert_reads_back(s, text);
    assert_reads_back(mechanics, more);
    free(text);
    assert_reads_back(space, text3);
    free(more);
    free(text3);
}

TEST(the_fingerprint_sees_each_physical_change_and_no_other) {
    static const char *const physical[] = {
        "hz=121",
        "steps=41",
        "gravity.x=0",
        "sleep=true",
        "tolerances.depth=1",
        "crate.angle=0",
        "crate.inertia=null",
        "crate.friction=0",
        "goal.radius=2",
        "ground.heights=[0,1,2]",
        "hinge.limits.upper=2",
        "hinge.motor.speed=0",
        "hinge.spring=null",
    };
    static const char *const other[] = {"name=x", "description=a, b", "method=lite"};
    Scenario *base = everything(NULL);
    for (size_t i = 0; i < COUNT_OF(physical) + COUNT_OF(other); i++) {
        const bool changes = i < COUNT_OF(physical);
        const char *set = changes ? physical[i] : other[i - COUNT_OF(physical)];
        Scenario *s = everything(&(ScenarioOverrides){.sets = &set, .set_count = 1});
        assert_int_equal(scenario_fingerprint(s) != scenario_fingerprint(base), changes);
        scenario_destroy(s);
    }
    // Golden files store it.
    assert_int_equal(scenario_fingerprint(base), 0xe1eb7a3504662c1c);
    scenario_destroy(base);
}

TEST(files_as_people_save_them) {
    static const char *const variants[] = {
        "\xef\xbb\xbf{'hz': 30,\r\n'bodies': [{'angular_velocity': 2, 'position': [1, 2], "
        "'bullet': true}]}\r\n",
        "// a\n{'hz': /* b */ 30.0, 'bodies': [{'angular_velocity': 2e0, 'position': [1, 2,], "
        "'bullet': TRUE,},],}",
        "{'HZ': '30', 'Bodies': [{'angularVelocity': ' 2 ', 'Position': {'Y': 2, 'x': '1'}, "
        "'bullet': 'True', 'type': 'Dynamic'}]}",
        "{'hz': 30, 'joints': null, 'bodies': [{'name': 'caf\xc3\xa9 {1}', 'angular-velocity': 2, "
        "'position': [1, 2], 'velocity': 0, 'bullet': 1, 'mass': null}]}",
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        assert_same_scenario(LOAD(variants[i]), LOAD("{'hz': 30, 'bodies': [{'angular_velocity': "
                                                     "2, 'position': [1, 2], 'bullet': true}]}"));
    }
}

TEST(worlds_may_be_huge_and_far_away) {
    Scenario *s =
        LOAD("{'bodies': [{'position': [5e9, 0], 'shapes': [{'type': 'box', 'size': [2e8, 1]}]}]}");
    assert_true(s->shapes.at[0].def.extent.x == 2e8);
    scenario_destroy(s);
    assert_refused("found 2e+15", "{'bodies': [{'position': [2e15, 0]}]}");
}

TEST(bad_syntax_is_explained) {
    assert_refused("test.json: the file is empty", " // nothing");
    assert_refused("test.json:2: expected a comma", "{'hz': 1\n'steps': 2}");
    assert_refused("test.json:1: expected a colon", "{'hz' 1}");
    assert_refused("expected a comma", "{'gravity': [1 2]}");
    assert_refused(":3: the text ends before the [ of line 2", "{\r'bodies': [\r{}");
    assert_refused("this } does not match the [", "{'bodies': [}");
    assert_refused("more text after the end", "{'bodies': []} {}");
    assert_refused("unexpected comma", "{'bodies': [,]}");
    assert_refused("double quotes", "{bodies: []}");
    assert_refused("must be finite", "{'hz': NaN}");
    assert_refused("finite number", "{'hz': 1e999, 'bodies': []}");
    assert_refused("\\u0000", "{'name': 'a\\u0000b'}");
    assert_refused("not closed", "{'name': 'a\n}");
    assert_refused("never closed", "{/* a");
    assert_refused("not valid JSON", "{'a': 1, 'b'}");
    char deep[200] = {0};
    assert_refused("limit of 100 levels", memset(deep, '[', sizeof deep - 1));
}

TEST(a_mistake_names_its_line_path_and_cause) {
    assert_refused("test.json:3: bodies[1].shapes[0].radius: expected a positive number from 1e-06 "
                   "to 1e+12, found -1",
                   "{'bodies': [{},\n{'shapes': [{'type': 'circle',\n'radius': -1}]}]}");
    assert_refused("bodies[0].velocty: unknown key \"velocty\"; did you mean \"velocity\"?",
                   "{'bodies': [{'velocty': [0, 0]}]}");
    assert_refused("did you mean \"velocity\"?", "{'bodies': [{'linearVelocity': [0, 0]}]}");
    assert_refused("did you mean \"body\"?", EVENT("{'bdy': 0, 'torque': 1}"));
    assert_refused("did you mean \"bodies\"?", "{'bodys': []}");
    assert_refused("did you mean \"circle\"?", SHAPE("{'type': 'circel'}"));
    assert_refused("unknown key \"size\" for a circle shape",
                   SHAPE("{'type': 'circle', 'radius': 1, 'size': [1, 1]}"));
    assert_refused("missing key \"bodies\"", "{}");
    assert_refused("missing key \"radius\"", SHAPE("{'type': 'circle'}"));
    assert_refused("duplicate key \"HZ\"", "{'hz': 1, 'HZ': 2, 'bodies': []}");
    assert_refused("duplicate name \"a\"", "{'bodies': [{'name': 'a'}, {'name': 'a'}]}");
    assert_refused("needs a newer release", "{'format': 2, 'novelty': 1}");
    assert_refused("whole number", "{'steps': 1.5, 'bodies': []}");
    assert_refused("decimal mark is a point", "{'hz': '1,5', 'bodies': []}");
    assert_refused("expected a number, found \"fast\"", "{'hz': 'fast', 'bodies': []}");
    assert_refused("expected true or false", "{'sleep': 2, 'bodies': []}");
    assert_refused("a vector [x, y], found a list of 3", "{'gravity': [0, 1, 2], 'bodies': []}");
    assert_refused("(and 2 more", "{'hz': 0, 'steps': -1, 'bodies': [7]}");
}

TEST(impossible_shapes) {
    assert_refused("touches itself",
                   SHAPE("{'type': 'polygon', 'vertices': [[0, 0], [2, 2], [2, 0], [0, 1]]}"));
    assert_refused("no area", SHAPE("{'type': 'polygon', 'vertices': [[0, 0], [1, 1], [2, 2]]}"));
    assert_refused("at least 3 different",
                   SHAPE("{'type': 'polygon', 'vertices': [[0, 0], [1, 1], [0, 0]]}"));
    assert_refused("at least 2", SHAPE("{'type': 'heightfield', 'heights': [1], 'spacing': 1}"));
    assert_refused("same point", SHAPE("{'type': 'segment', 'a': [1, 1], 'b': [1, 1]}"));
    assert_refused(
        "no vertex 3",
        SHAPE("{'type': 'mesh', 'vertices': [[0, 0], [1, 0], [0, 1]], 'triangles': [[0, 1, 3]]}"));
    assert_refused(
        "degenerate triangle",
        SHAPE("{'type': 'mesh', 'vertices': [[0, 0], [1, 0]], 'triangles': [[0, 1, 1]]}"));
}

TEST(impossible_joints_events_and_expectations) {
    assert_refused("to itself", JOINT("{'type': 'weld', 'a': 'b', 'b': 1}"));
    assert_refused("no body is named \"c\"", JOINT("{'type': 'weld', 'b': 'c'}"));
    assert_refused("no body 2", JOINT("{'type': 'weld', 'b': 2}"));
    assert_refused("above the upper", JOINT("{'type': 'revolute', 'b': 0, 'limits': [1, 0]}"));
    assert_refused("missing key \"max_force\"",
                   JOINT("{'type': 'prismatic', 'b': 0, 'motor': {}}"));
    assert_refused("no direction", JOINT("{'type': 'wheel', 'b': 0, 'axis': [0, 0]}"));
    assert_refused("not both", JOINT("{'type': 'weld', 'b': 0, 'anchor': 0, 'anchor_a': 0}"));
    assert_refused(
        "found a gear joint",
        JOINT("{'type': 'gear', 'joint_a': 0, 'joint_b': 1}, {'type': 'revolute', 'b': 0}"));
    assert_refused("changes nothing", EVENT("{'step': 1, 'body': 0}"));
    assert_refused("has no motor", EVENT("{'joint': 0, 'motor_speed': 1}"));
    assert_refused("goes with an \"impulse\"", EVENT("{'body': 0, 'force': [1, 0], 'point': 0}"));
    assert_refused("did you mean \"tunneling\"?", EXPECT("{'metric': 'tunnelling', 'max': 0}"));
    assert_refused("matches no body", EXPECT("{'body': 'c*', 'x': [0, 1]}"));
    assert_refused("step 31 is past the end", EXPECT("{'body': 0, 'x': [0, 1], 'step': 31}"));
    assert_refused("bounds nothing", EXPECT("{'metric': 'ghosts'}"));
    assert_refused("neither a sensor", EXPECT("{'sensor': 'a', 'begins': [0, 1]}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults),
        cmocka_unit_test(joint_defaults_follow_the_bodies),
        cmocka_unit_test(events_are_in_order_of_step_and_then_of_the_file),
        cmocka_unit_test(expectations_are_resolved),
        cmocka_unit_test(a_new_rate_keeps_the_times),
        cmocka_unit_test(a_new_length_moves_the_last_step_and_cuts_off_later_ones),
        cmocka_unit_test(the_flat_form_has_every_key_and_reads_back_the_same),
        cmocka_unit_test(the_fingerprint_sees_each_physical_change_and_no_other),
        cmocka_unit_test(files_as_people_save_them),
        cmocka_unit_test(worlds_may_be_huge_and_far_away),
        cmocka_unit_test(bad_syntax_is_explained),
        cmocka_unit_test(a_mistake_names_its_line_path_and_cause),
        cmocka_unit_test(impossible_shapes),
        cmocka_unit_test(impossible_joints_events_and_expectations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
