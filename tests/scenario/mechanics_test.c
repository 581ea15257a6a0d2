#include "support/check.h"
#include "support/scenarios.h"
#include "tool/scenario/agenda.h"

#define SHAPE(keys) "{'bodies': [{'shapes': [{'type': 'circle', 'radius': 1, " keys "}]}]}"
#define SCENE(lists)                                                                               \
    "{'steps': 100, 'bodies': [{'name': 'lift', 'type': 'kinematic', 'shapes': [{'type': "         \
    "'circle', 'radius': 1, 'name': 'rim'}]},"                                                     \
    " {'repeat': 3, 'name': 'box', 'enabled': 'i != 1', 'shapes': [{'type': 'box', 'size': [1, "   \
    "1]}]}],"                                                                                      \
    " 'joints': [{'name': 'pin', 'type': 'weld', 'b': 'box0'}], " lists "}"
#define EVENTS(events) SCENE("'events': [" events "]")
#define EXPECT(expectations) SCENE("'expect': [" expectations "]")

static uint64_t fingerprint_of(Scenario *scenario) {
    const uint64_t fingerprint = scenario_fingerprint(scenario);
    scenario_destroy(scenario);
    return fingerprint;
}

TEST(each_mechanic_has_a_fingerprint_of_its_own) {
    static const char *const texts[] = {
        SHAPE("'density': 1"),
        SHAPE("'one_way': [0, 1]"),
        SHAPE("'one_way': [1, 0]"),
        SHAPE("'surface_speed': 1"),
        SHAPE("'rolling_resistance': 1"),
        EVENTS("{'body': 'box0', 'velocity': [0, 1]}"),
        EVENTS("{'body': 'box0', 'velocity': [null, 1]}"),
        EVENTS("{'body': 'box0', 'velocity': [0, 1], 'every': 2}"),
        EVENTS("{'body': 'box0', 'velocity': [0, 1], 'when': {'touch': ['lift', 'box0']}}"),
        EVENTS("{'body': 'box0', 'velocity': [0, 1], 'when': {'touch': ['lift', 'box2']}}"),
        EVENTS("{'body': 'box0', 'velocity': [0, 1], 'when': {'touch': ['rim', 'box2']}}"),
        EVENTS("{'body': '*', 'velocity': [0, 1]}"),
        EVENTS("{'body': 'lift', 'move_to': {'angle': 1, 'steps': 2}}"),
        EVENTS("{'body': 'lift', 'move_to': {'angle': 1, 'steps': 3}}"),
        EVENTS("{'explosion': {'center': [0, 0], 'radius': 1, 'impulse': 1}}"),
        EVENTS("{'explosion': {'center': [0, 0], 'radius': 1, 'impulse': 2}}"),
    };
    uint64_t seen[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        seen[i] = fingerprint_of(LOAD(texts[i]));
        for (size_t k = 0; k < i; k++) {
            assert_int_not_equal(seen[i], seen[k]);
        }
    }
    assert_int_not_equal(fingerprint_of(LOAD(EVENTS(""), "pin.break_force=1")),
                         fingerprint_of(LOAD(EVENTS(""), "pin.break_torque=1")));
}

TEST(annotations_and_defaults_leave_the_fingerprint_alone) {
    assert_same_scenario(
        LOAD(SHAPE("'color': 'red', 'user': [1], 'surface_speed': 0, 'one_way': null")),
        LOAD(SHAPE("'density': 1")));
    assert_same_scenario(LOAD(EVENTS("{'body': 'box*', 'torque': 1}")),
                         LOAD(EVENTS("{'repeat': 3, 'body': 'box{i}', 'torque': 1}")));
}

TEST(settings_reach_the_mechanics) {
    Scenario *s =
        LOAD(EVENTS(""), "rim.one_way=0,2", "rim.one_way.x=1", "box*.rolling_resistance=0.5",
             "pin.break_force=9", "lift.color=#abc", "pin.user={\"a\":[0.1]}");
    assert_vector(s->shapes.at[0].def.one_way, 1, 2);
    assert_true(s->shapes.at[3].def.rolling_resistance == 0.5 &&
                s->joints.at[0].def.break_force == 9);
    assert_string_equal(s->bodies.at[0].annotation.color, "#abc");
    assert_string_equal(s->joints.at[0].annotation.user, "{\"a\": [0.1]}");
    scenario_destroy(s);
    assert_same_scenario(LOAD(SHAPE("'one_way': [0, 1]"), "*.one_way=null"),
                         LOAD(SHAPE("'density': 1")));
}

TEST(a_ring_turns_the_solid_side_with_each_copy) {
    Scenario *s = LOAD(SHAPE("'repeat': {'ring': 4, 'radius': 5}, 'one_way': [1, 0]"));
    assert_vector(s->shapes.at[1].def.one_way, 0, 1);
    scenario_destroy(s);
}

TEST(mistakes_name_their_place_and_cause) {
    assert_refused("shapes[0].one_way: it has no direction", SHAPE("'one_way': [0, 0]"));
    assert_refused("one_way: expected a vector [x, y], found true", SHAPE("'one_way': true"));
    assert_refused("rolling_resistance: expected a number from 0",
                   SHAPE("'rolling_resistance': -1"));
    assert_refused("color: expected a colour", SHAPE("'color': 'url(x)'"));
    assert_refused("color: expected a colour", SHAPE("'color': 'red;<b>'"));
    assert_refused("color: expected a colour", SHAPE("'color': '#12345'"));
    assert_refused("expected a positive number", EVENTS(""), "pin.break_force=0");
    assert_refused("has the key \"slack\"", EVENTS(""), "pin.slack=true");
    assert_refused("events[0].body: \"crate*\" matches no body",
                   EVENTS("{'body': 'crate*', 'torque': 1}"));
    assert_refused("velocity[0]: expected", EVENTS("{'body': 'box0', 'velocity': [null, null]}"));
    assert_refused("move_to: this steers only a kinematic body, and box0 is dynamic",
                   EVENTS("{'body': 'box*', 'move_to': {'angle': 1, 'steps': 1}}"));
    assert_refused("missing key \"steps\"", EVENTS("{'body': 'lift', 'move_to': {'angle': 1}}"));
    assert_refused("give a \"position\"", EVENTS("{'body': 'lift', 'move_to': {'steps': 1}}"));
    assert_refused(
        "that the event also gives",
        EVENTS("{'body': 'lift', 'angular_velocity': 1, 'move_to': {'angle': 1, 'steps': 1}}"));
    assert_refused("missing key \"radius\"",
                   EVENTS("{'explosion': {'center': [0, 0], 'impulse': 1}}"));
    assert_refused("every: expected a whole number from 1",
                   EVENTS("{'every': 0, 'gravity': [0, 0]}"));
    assert_refused("but not both",
                   EVENTS("{'step': 0, 'when': {'touch': [0, 1]}, 'gravity': [0, 0]}"));
    assert_refused("changes nothing", EVENTS("{'when': {'touch': [0, 1]}}"));
    assert_refused("when.touch: expected two bodies",
                   EVENTS("{'when': {'touch': ['lift']}, 'gravity': [0, 0]}"));
    assert_refused("touch[1]: no body is named \"lfit\"; did you mean \"lift\"?",
                   EXPECT("{'touch': ['box0', 'lfit'], 'begins': [1, 1]}"));
    assert_refused("cannot touch itself", EXPECT("{'touch': ['rim', 'lift'], 'begins': [1, 1]}"));
    assert_refused("bounds nothing", EXPECT("{'touch': ['box0', 'lift']}"));
    assert_refused("step 0 has none", EXPECT("{'joint': 'pin', 'step': 0, 'force': [0, 1]}"));
    assert_refused("never negative", EXPECT("{'joint': 'pin', 'torque': [-2, -1]}"));
    assert_refused("has no coordinate", EXPECT("{'joint': 'pin', 'coordinate': [0, 1]}"));
}

TEST(what_can_have_no_effect_earns_a_warning) {
    static const char *const cases[][2] = {
        {SHAPE("'sensor': true, 'one_way': [0, 1]"), "a sensor pushes nothing"},
        {SHAPE("'surface_speed': 1, 'friction': 0"), "carries nothing"},
        {EVENTS("{'body': 'lift', 'every': 5, 'move_to': {'angle': 1, 'steps': 6}}"),
         "never arrives"},
        {EXPECT("{'joint': 'pin', 'broken': false}"), "cannot break"},
        {"{'bodies': [{'repeat': 2, 'type': 'kinematic', 'shapes': [{'type': 'circle', 'radius': "
         "1}]}], 'expect': [{'touch': [0, 1], 'ends': [0, 0]}]}",
         "never touch"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario *s = LOAD(cases[i][0]);
        assert_true(has_warning(s, cases[i][1]));
        scenario_destroy(s);
    }
}

TEST(a_new_rate_keeps_periods_and_arrivals) {
    static const char text[] =
        EVENTS("{'step': 3, 'every': 30, 'body': 'lift', 'move_to': {'angle': 1, 'steps': 3}}");
    Scenario *s = LOAD(text, "hz=30");
    const ScenarioEvent *event = s->events.at;
    assert_true(event->step == 2 && event->move_to.steps == 1 && event->every == 15 &&
                !has_warning(s, "drift"));
    scenario_destroy(s);
    s = LOAD(text, "hz=25");
    assert_true(has_warning(s, "drift"));
    scenario_destroy(s);
}

// Each event as its step, its body, and its torque or else the parts of the velocity that it sets.
static void assert_agenda(const char *text, const History *history, const char *expected) {
    Scenario *s = LOAD(text);
    Agenda agenda;
    assert_true(agenda_create(s, &agenda));
    Text listed = {0};
    for (ScenarioEvent e; agenda_next(&agenda, history, 10, &e);) {
        text_printf(&listed, "%u:%u:%.0f%s%s%s ", e.step, e.index, e.torque.z,
                    e.has_velocity && !(e.kept_velocity & PHYSIM_AXIS_X) ? "x" : "",
                    e.has_velocity && !(e.kept_velocity & PHYSIM_AXIS_Y) ? "y" : "",
                    e.has_angular_velocity ? "w" : "");
    }
    assert_string_equal(text_string(&listed), expected);
    text_free(&listed);
    agenda_free(&agenda);
    scenario_destroy(s);
}

TEST(events_of_one_step_act_in_the_files_order) {
    static const char text[] = EVENTS(
        "{'step': 5, 'body': 1, 'torque': 1}, {'when': {'touch': [0, 1]}, 'body': 1, 'torque': 2},"
        "{'step': 1, 'every': 4, 'body': 1, 'torque': 3}, {'step': 5, 'body': 1, 'torque': 4}");
    const History history = {.firings = {.at = (Firing[]){{2, 1}, {5, 1}}, .count = 2}};
    assert_agenda(text, &history, "1:1:3 2:1:2 5:1:1 5:1:2 5:1:3 5:1:4 9:1:3 ");
    assert_agenda(text, NULL, "1:1:3 5:1:1 5:1:3 5:1:4 9:1:3 ");
}

TEST(a_star_passes_over_the_disabled_unless_it_enables_them) {
    assert_agenda(
        EVENTS(
            "{'body': '*', 'torque': 1}, {'step': 1, 'body': '*', 'enabled': true},"
            "{'step': 2, 'body': 'box0', 'enabled': false}, {'step': 2, 'body': '*', 'torque': 2}"),
        NULL, "0:1:1 0:3:1 1:1:0 1:2:0 1:3:0 2:1:0 2:2:2 2:3:2 ");
}

TEST(a_move_stops_only_what_it_still_steers) {
    assert_agenda(EVENTS("{'body': 0, 'move_to': {'position': [1, 1], 'angle': 1, 'steps': 4}},"
                         "{'step': 1, 'body': 0, 'velocity': [2, null]},"
                         "{'step': 2, 'body': 0, 'move_to': {'angle': 0, 'steps': 5}}"),
                  NULL, "0:0:0 1:0:0x 2:0:0 4:0:0y 7:0:0w ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mechanic_has_a_fingerprint_of_its_own),
        cmocka_unit_test(annotations_and_defaults_leave_the_fingerprint_alone),
        cmocka_unit_test(settings_reach_the_mechanics),
        cmocka_unit_test(a_ring_turns_the_solid_side_with_each_copy),
        cmocka_unit_test(mistakes_name_their_place_and_cause),
        cmocka_unit_test(what_can_have_no_effect_earns_a_warning),
        cmocka_unit_test(a_new_rate_keeps_periods_and_arrivals),
        cmocka_unit_test(events_of_one_step_act_in_the_files_order),
        cmocka_unit_test(a_star_passes_over_the_disabled_unless_it_enables_them),
        cmocka_unit_test(a_move_stops_only_what_it_still_steers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
