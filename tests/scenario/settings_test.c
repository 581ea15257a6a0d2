// Methods, and changes from outside the file.
#include "support/check.h"
#include "support/scenarios.h"

static const char scene[] =
    "{'method': 'toi+skin=0.02', 'bodies': ["
    "  {'name': 'wall', 'type': 'static', 'shapes': [{'type': 'segment', 'a': [0, 0], 'b': [0, "
    "1]}]},"
    "  {'name': 'ball.a', 'position': [1, 2], 'shapes': [{'type': 'circle', 'radius': 1}]},"
    "  {'shapes': [{'type': 'box', 'name': 'lid', 'size': [1, 1]}]}],"
    " 'joints': [{'type': 'revolute', 'name': 'hinge', 'b': 1, 'motor': {'max_torque': 1}},"
    "            {'type': 'revolute', 'name': 'free', 'b': 2}]}";

static const char *name_of(const char *text, char name[METHOD_TEXT_SIZE]) {
    Method method;
    Error error;
    assert_true(method_parse(text, &method, &error));
    return method_name(&method, name);
}

TEST(every_way_to_write_a_method_gives_one_name) {
    char name[METHOD_TEXT_SIZE];
    assert_string_equal(name_of("TOI+velocity_iterations=8+substeps=9", name), "toi");
    assert_string_equal(name_of("lite+max_speed=1e+3+limits=Predictive", name),
                        "lite+limits=predictive+max_speed=1000");
    assert_string_equal(name_of("warm_start=0", name), "guarded+warm_start=false");
}

TEST(every_setting_is_set_alone_and_printed_back) {
    for (size_t i = 0; i < METHOD_SETTING_COUNT; i++) {
        const MethodSetting *setting = &method_settings[i];
        const char *value = setting->kind == SETTING_CHOICE
                                ? setting->choices[setting->choices[2] != NULL]
                            : setting->kind == SETTING_SWITCH ? "false"
                            : setting->kind == SETTING_COUNT  ? "77"
                                                              : "0.125";
        Method method = method_default();
        Error error;
        char text[METHOD_TEXT_SIZE];
        assert_true(method_set(&method, setting->name, value, &error));
        assert_string_equal(method_value(&method, setting, text), value);
        for (size_t k = 0; k < METHOD_SETTING_COUNT; k++) {
            assert_int_equal(method_setting_changed(&method, &method_settings[k]), k == i);
        }
    }
}

TEST(settings_apply_after_the_method_whatever_their_order) {
    Scenario *s = LOAD(scene, "limits=predictive", "method=lite", "substeps=2", "slop=1/100");
    const PhysimMethod *m = &s->method.settings;
    assert_true(m->solver == PHYSIM_SOLVER_BAUMGARTE && m->limits == PHYSIM_LIMITS_PREDICTIVE);
    assert_true(m->skin == 0 && m->slop == 0.01 && s->warnings.count == 1);
    assert_true(has_warning(s, "\"substeps\" has no effect here: it needs solver soft"));
    scenario_destroy(s);
}

TEST(bad_methods) {
    assert_refused("did you mean \"clamp\"?", scene, "method=clmap");
    assert_refused("expected none, toi, clamp, speculative or guarded", scene, "ccd=fast");
    assert_refused("a whole number from 1 to 1000", scene, "substeps=0");
    assert_refused("KEY=VALUE after each +", scene, "method=toi+fast");
    assert_refused("method.substep: unknown method setting",
                   "{'method': {'substep': 1}, 'bodies': []}");
    assert_refused("duplicate key", "{'method': {'skin': 0, 'Skin': 1}, 'bodies': []}");
}

TEST(keys_of_named_things) {
    Scenario *s =
        LOAD(scene, "*.friction=0", "ball.a.friction=0.25", "*.radius=2", "b*.position.y=5",
             "2.velocity=max(1,2),3", "lid.angle=1", "wall.angle=2", "*.motor.speed=4",
             "free.limits=[-1,1]", "free.limits.upper=3", "free.spring={\"hz\":6}");
    const ScenarioBody *bodies = s->bodies.at;
    const ScenarioShape *shapes = s->shapes.at;
    const ScenarioJoint *joints = s->joints.at;
    assert_true(shapes[0].def.friction == 0 && shapes[1].def.friction == 0.25);
    assert_true(shapes[0].def.radius == 0 && shapes[1].def.radius == 2);
    assert_vector(bodies[1].def.state.position, 1, 5);
    assert_vector(joints[0].def.anchor_a, 1, 5); // the joint's default follows the body
    assert_vector(bodies[2].def.state.velocity, 2, 3);
    assert_true(shapes[2].def.angle == 1 && bodies[2].def.state.angle == 0);
    assert_true(bodies[0].def.state.angle == 2);
    assert_true(joints[0].def.motor_speed == 4 && !joints[1].def.has_motor);
    assert_true(joints[1].def.has_limits && joints[1].def.upper == 3 &&
                joints[1].def.spring_hz == 6);
    scenario_destroy(s);
}

TEST(a_change_that_reaches_nothing_is_an_error) {
    assert_refused("test.json: gravty=0,0: unknown key \"gravty\"; did you mean \"gravity\"?",
                   scene, "gravty=0,0");
    assert_refused("named \"wal\"; did you mean \"wall\"?", scene, "wal.bullet=true");
    assert_refused("did you mean \"bullet\"?", scene, "wall.bulet=true");
    assert_refused("as in NAME.friction or *.friction", scene, "friction=0");
    assert_refused("nothing that \"wall\" names has the key \"radius\"", scene, "wall.radius=1");
    assert_refused("has no motor", scene, "free.motor.speed=1");
    assert_refused("expected KEY=VALUE", scene, "hz");
    assert_refused("lid.size=1: expected a vector", scene, "lid.size=1");
    assert_refused("cannot be left out", scene, "lid.size=null");
    assert_refused("only be changed in the file", scene, "lid.type=circle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_method_gives_one_name),
        cmocka_unit_test(every_setting_is_set_alone_and_printed_back),
        cmocka_unit_test(settings_apply_after_the_method_whatever_their_order),
        cmocka_unit_test(bad_methods),
        cmocka_unit_test(keys_of_named_things),
        cmocka_unit_test(a_change_that_reaches_nothing_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
