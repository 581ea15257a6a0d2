#include "math/dvec.h"
#include "support/check.h"
#include "support/scenarios.h"

#define FIXTURE(fixture) "{'body': [{'fixture': [" fixture "]}]}"
#define JOINTS(joints)                                                                             \
    "{'body': [{'type': 2, 'massData-mass': 2}, {'type': 2, 'massData-mass': 2, 'position': "      \
    "{'x': 3}}],"                                                                                  \
    " 'joint': [" joints "]}"

TEST(what_is_missing_is_zero_or_false_with_a_few_exceptions) {
    assert_same_scenario(
        LOAD("{'body': [{'type': 2, 'fixture': [{'circle': {'center': 0, 'radius': 1}}]}]}"),
        LOAD("{'gravity': [0, 0], 'bodies': [{'awake': false, 'shapes': ["
             "{'type': 'circle', 'radius': 1, 'density': 0, 'friction': 0, 'mask': 65535}]}]}"));
    Scenario *s = LOAD(
        "// old\n{'gravity': {'x': 0, 'y': 'C1200000'}, 'allowSleep': true, 'stepsPerSecond': 30}");
    assert_true(s->gravity.y == -10 && s->sleep && s->hz == 30 && s->bodies.count == 0);
    scenario_destroy(s);
}

TEST(bodies) {
    Scenario *s =
        LOAD("{'body': [{'name': 'a', 'type': 2, 'massData-mass': 2, 'massData-center': {'x': 3, "
             "'y': 4},"
             "           'massData-I': 57, 'angle': 0.699999988079071, 'linearVelocity': {'y': "
             "'3F333333'},"
             "           'active': false, 'bullet': true, 'gravityScale': 0},"
             "          {'name': 'a', 'type': 2, 'massData-mass': 1, 'massData-center': {'x': 1},"
             "           'massData-I': 0.99999, 'fixedRotation': true},"
             "          {'name': 'a', 'type': 1, 'massData-mass': 5}]}");
    const ScenarioBody *b = s->bodies.at;
    assert_true(b[0].def.mass.inertia == 7 && b[0].def.mass.center.y == 4);
    assert_true(b[0].def.state.angle == 0.7 && b[0].def.state.velocity.y == 0.7);
    assert_true(!b[0].def.enabled && b[0].def.bullet && b[0].def.gravity_scale == 0);
    assert_true(b[1].def.fixed_rotation && !b[1].def.has_inertia);
    assert_true(b[2].def.type == PHYSIM_BODY_KINEMATIC && !b[2].def.has_mass);
    assert_string_equal(b[2].name, "a#3");
    scenario_destroy(s);
}

TEST(fixtures) {
    Scenario *s = LOAD(FIXTURE("{'polygon': {'vertices': {'x': [0, 1, 0], 'y': [0, 0, "
                               "'3F800000']}}, 'filter-maskBits': -2, 'filter-groupIndex': -1},"
                               "{'chain': {'vertices': {'x': [0, 1, 0, 0], 'y': [0, 0, 1, 0]}}},"
                               "{'chain': {'vertices': {'x': [0, 1, 0], 'y': [0, 0, 1]}}},"
                               "{'loop': {'vertices': {'x': [0, 1, 0], 'y': [0, 0, 1]}}},"
                               "{'edge': {'vertex1': 0, 'vertex2': {'x': 1}}, 'sensor': true},"
                               "{'circle': {}}, {'blob': {}}"));
    const ScenarioShape *shapes = s->shapes.at;
    assert_int_equal(s->shapes.count, 5);
    assert_true(shapes[0].def.vertices[2].y == 1 && shapes[0].def.filter.mask == 0xfffe);
    assert_true(shapes[0].def.filter.group == -1);
    assert_true(shapes[1].def.loop && shapes[1].def.vertex_count == 3 && !shapes[1].def.one_sided);
    assert_true(!shapes[2].def.loop && shapes[3].def.loop);
    assert_true(shapes[4].def.type == PHYSIM_SHAPE_SEGMENT && shapes[4].def.sensor);
    assert_true(has_warning(s, "fixture[5]: this shape has no size"));
    assert_true(has_warning(s, "fixture[6].blob: this key has no equivalent"));
    scenario_destroy(s);
}

TEST(joints) {
    Scenario *s =
        LOAD(JOINTS("{'type': 'gear', 'joint1': 2, 'joint2': 3, 'ratio': 2}, {'type': 'mouse'},"
                    "{'type': 'revolute', 'bodyB': 1, 'enableLimit': true, 'lowerLimit': 4, "
                    "'upperLimit': 9, 'maxMotorTorque': 3},"
                    "{'type': 'prismatic', 'bodyB': 1, 'localAxis1': {'y': 1}, 'enableMotor': "
                    "true, 'motorSpeed': 2, 'maxMotorForce': 3e38},"
                    "{'type': 'wheel', 'bodyB': 1, 'localAxisA': {'y': 1}, 'springFrequency': 4, "
                    "'springDampingRatio': 0.5},"
                    "{'type': 'distance', 'bodyB': 1, 'length': 2, 'stiffness': 16, 'damping': 4},"
                    "{'type': 'rope', 'bodyB': 1, 'maxLength': 5, 'collideConnected': true},"
                    "{'type': 'weld', 'bodyB': 1, 'refAngle': 1, 'frequency': 0},"
                    "{'type': 'motor', 'bodyB': 1, 'anchorA': {'x': 7}, 'refAngle': 1, 'maxForce': "
                    "8, 'correctionFactor': 0.5},"
                    "{'type': 'friction', 'bodyB': 1, 'maxTorque': 6},"
                    "{'type': 'pulley', 'bodyB': 1, 'groundAnchorA': {'y': 1}, 'groundAnchorB': "
                    "{'x': 3, 'y': 2}, 'lengthA': 1, 'lengthB': 2, 'ratio': 1}"));
    const ScenarioJoint *j = s->joints.at;
    assert_true(j[0].def.lower == 4 && j[0].def.upper == 9 && !j[0].def.has_motor);
    assert_vector(j[0].def.anchor_a, 0, 0); // not physim's default, which would follow body B
    assert_true(j[1].def.axis.y == 1 && j[1].def.motor_speed == 2 && j[1].def.motor_max == 1e18);
    assert_true(j[2].def.spring_hz == 4 && j[2].def.spring_damping == 0.5);
    assert_near(j[3].def.spring_hz, 4 / (2 * TRIG_PI), 1e-12); // with a reduced mass of 1 kg
    assert_true(j[3].def.spring_damping == 0.5 && j[3].def.spring_target == 2);
    assert_true(j[4].def.has_limits && j[4].def.upper == 5 && !j[4].def.has_spring &&
                j[4].def.collide);
    assert_true(j[5].def.reference_angle == 1 && !j[5].def.has_spring);
    assert_true(j[6].def.linear_offset.x == 7 && j[6].def.angular_offset == 1 &&
                j[6].def.max_torque == 0);
    assert_true(j[7].def.type == PHYSIM_JOINT_MOTOR && j[7].def.correction == 0);
    assert_true(j[8].def.ground_b.y == 2 && j[9].joint_a == 0 && j[9].joint_b == 1);
    assert_true(s->warnings.count == 1 &&
                has_warning(s, "joint[1]: a \"mouse\" joint has no equivalent"));
    scenario_destroy(s);
}

TEST(a_spinning_body_gains_the_velocity_of_its_centre) {
    Scenario *s = LOAD("{'body': [{'type': 2, 'angle': 1.5707963, 'angularVelocity': 2, "
                       "'linearVelocity': {'y': 1},"
                       " 'massData-mass': 1, 'massData-center': {'x': 1}, 'massData-I': 1.125}]}");
    assert_near(s->bodies.at[0].def.state.velocity.x, -2, 1e-6);
    assert_near(s->bodies.at[0].def.state.velocity.y, 1, 1e-6);
    scenario_destroy(s);
}

TEST(equal_lengths_make_a_rod) {
    Scenario *s = LOAD(JOINTS("{'type': 'distance', 'bodyB': 1, 'length': 3, 'minLength': 3, "
                              "'maxLength': 3, 'stiffness': 10},"
                              "{'type': 'distance', 'bodyB': 1, 'length': 3, 'minLength': 2, "
                              "'maxLength': 3, 'stiffness': 10}"));
    const ScenarioJoint *j = s->joints.at;
    assert_true(!j[0].def.has_spring && !j[0].def.has_limits && j[0].def.length == 3);
    assert_true(j[1].def.has_spring && j[1].def.has_limits);
    scenario_destroy(s);
}

TEST(a_polygon_is_the_hull_of_its_vertices) {
    Scenario *s =
        LOAD(FIXTURE("{'polygon': {'vertices': {'x': [0, 2, 2, 0], 'y': [0, 2, 0, 2]}}},"
                     "{'polygon': {'vertices': {'x': [0, 2, 2, 1, 0], 'y': [0, 0, 2, 1, 2]}}},"
                     "{'polygon': {'vertices': {'x': [2, 0, 0, 2], 'y': [2, 2, 0, 0]}}}"));
    for (uint32_t i = 0; i < 3; i++) {
        const PhysimShapeDef *def = &s->shapes.at[i].def;
        assert_true(def->type == PHYSIM_SHAPE_POLYGON && def->vertex_count == 4);
        assert_vector(def->vertices[1], i < 2 ? 2 : 0,
                      i < 2 ? 0 : 2); // a convex one keeps its order
    }
    assert_true(s->warnings.count == 2 && has_warning(s, "fixture[1].polygon: these vertices"));
    scenario_destroy(s);
}

TEST(a_sleeper_stays_asleep_where_sleep_is_forbidden) {
    assert_same_scenario(
        LOAD("{'body': [{'type': 2, 'allowSleep': false}, {'type': 2, 'awake': true}, {}]}"),
        LOAD("{'gravity': [0, 0], 'bodies': [{'awake': false}, {'can_sleep': false}, {'type': "
             "'static'}]}"));
    assert_same_scenario(LOAD("{'body': [{'type': 2, 'awake': true}]}"),
                         LOAD("{'gravity': [0, 0], 'sleep': false, 'bodies': [{}]}"));
}

TEST(a_null_number_earns_a_warning) {
    Scenario *s =
        LOAD("{'joint': null, 'body': [{'type': 2, 'angle': null, 'position': {'x': null},"
             " 'linearVelocity': null, 'linearDamping': null, 'massData-mass': null, 'fixture': "
             "null}]}");
    assert_int_equal(s->warnings.count, 5);
    assert_true(has_warning(s, "body[0].position.x: this is null, so it takes its default"));
    scenario_destroy(s);
}

TEST(bad_files) {
    assert_refused("export the scene", "{'metaworld': {}}");
    assert_refused("test.json:1: joint[0].bodyB: bodyB is 2",
                   JOINTS("{'type': 'weld', 'bodyB': 2}"));
    assert_refused("differ in length", FIXTURE("{'chain': {'vertices': {'x': [0, 1], 'y': [0]}}}"));
    assert_refused("found nan", "{'body': [{'angle': '7FC00000'}]}");
    assert_refused("not negative", FIXTURE("{'density': -1}"));
    assert_refused("duplicate key", "{'body': [{'angle': 1, 'angle': 2}]}");
    assert_refused("unknown key \"body\"", "{'body': [{'shapes': []}]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_missing_is_zero_or_false_with_a_few_exceptions),
        cmocka_unit_test(bodies),
        cmocka_unit_test(fixtures),
        cmocka_unit_test(joints),
        cmocka_unit_test(a_spinning_body_gains_the_velocity_of_its_centre),
        cmocka_unit_test(equal_lengths_make_a_rod),
        cmocka_unit_test(a_polygon_is_the_hull_of_its_vertices),
        cmocka_unit_test(a_sleeper_stays_asleep_where_sleep_is_forbidden),
        cmocka_unit_test(a_null_number_earns_a_warning),
        cmocka_unit_test(bad_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
