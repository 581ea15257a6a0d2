#include "support/check.h"
#include "support/scenarios.h"

#define MAP(layers)                                                                                \
    "{'tilewidth': 10, 'tileheight': 10, 'layers': [" layers                                       \
    "], 'tilesets': [{'firstgid': 1, 'tiles': ["                                                   \
    "{'id': 1, 'properties': [{'name': 'oneWay', 'value': true}]},"                                \
    "{'id': 2, 'properties': [{'name': 'conveyor', 'value': '-2'}]}]}]}"
#define BOX "'width': 20, 'height': 10"

static const PhysimShapeDef *shape(const Scenario *s, uint32_t index) {
    assert_true(index < s->shapes.count);
    return &s->shapes.at[index].def;
}

TEST(the_nearest_of_object_tile_and_layer_decides) {
    Scenario *s =
        LOAD(MAP("{'name': 'solid', 'properties': [{'name': 'rolling_resistance', 'value': 0.1}], "
                 "'objects': ["
                 "{" BOX "}, {" BOX ", 'type': 'JumpThrough'},"
                 "{" BOX ", 'properties': [{'name': 'one_way', 'value': 'left'}, {'name': 'rolling "
                 "resistance', 'value': 0}]},"
                 "{'gid': 2}, {'gid': 2, 'properties': [{'name': 'one_way', 'value': false}]},"
                 "{" BOX ", 'properties': [{'name': 'conveyor', 'value': true}]}]}"));
    assert_vector(shape(s, 0)->one_way, 0, 0);
    assert_vector(shape(s, 1)->one_way, 0, 1);
    assert_vector(shape(s, 2)->one_way, -1, 0);
    assert_vector(shape(s, 3)->one_way, 0, 1);
    assert_vector(shape(s, 4)->one_way, 0, 0);
    assert_true(shape(s, 1)->rolling_resistance == 0.1 && shape(s, 2)->rolling_resistance == 0);
    assert_true(shape(s, 5)->surface_speed == 0 &&
                has_warning(s, "not taken as \"surface_speed\""));
    assert_string_equal(s->shapes.at[5].annotation.user, "{\"conveyor\": true}");
    assert_null(s->shapes.at[0].annotation.user);
    scenario_destroy(s);
}

TEST(tiles_with_mechanics_are_not_merged) {
    Scenario *s = IMPORT(&(ImportOptions){.merge_tiles = true},
                         MAP("{'name': 'solid', 'width': 4, 'height': 1, 'data': [1, 1, 2, 3]}"));
    assert_int_equal(s->shapes.count, 3);
    assert_vector(shape(s, 0)->one_way, 0, 1);
    assert_true(shape(s, 1)->surface_speed == -2);
    assert_true(shape(s, 2)->type == PHYSIM_SHAPE_CHAIN && shape(s, 2)->surface_speed == 0);
    scenario_destroy(s);
}

TEST(ledges_are_solid_and_do_not_narrow_the_guess) {
    Scenario *s = LOAD(MAP("{'name': 'Walls', 'objects': [{" BOX
                           "}]}, {'name': 'One-way', 'objects': [{" BOX "}]},"
                           "{'name': 'Things', 'objects': [{" BOX "}]}"));
    assert_int_equal(s->shapes.count, 2);
    assert_string_equal(s->bodies.at[0].name, "Walls");
    assert_vector(shape(s, 1)->one_way, 0, 1);
    scenario_destroy(s);
    s = LOAD(MAP("{'name': 'Level', 'width': 2, 'height': 1, 'data': [1, 2]}"));
    assert_int_equal(s->shapes.count, 2);
    scenario_destroy(s);
}

TEST(rube_properties_become_mechanics_and_user_values) {
    Scenario *s = LOAD(
        "{'body': [{'customProperties': [{'name': 'tangentSpeed', 'float': '40000000'}, {'name': "
        "'kind', 'string': 'belt'}],"
        " 'fixture': [{'circle': {'radius': 1}}, {'circle': {'radius': 1}, 'customProperties': ["
        "{'name': 'one_way', 'vec2': {'x': 1, 'y': '3F800000'}}]}]}, {'type': 2}],"
        " 'joint': [{'type': 'weld', 'bodyB': 1, 'customProperties': [{'name': 'breakForce', "
        "'int': 50},"
        " {'name': 'breakTorque', 'float': -1}]}]}");
    assert_true(shape(s, 0)->surface_speed == 2 && shape(s, 1)->surface_speed == 2);
    assert_vector(shape(s, 1)->one_way, 1, 1);
    assert_string_equal(s->bodies.at[0].annotation.user,
                        "{\"tangentSpeed\": 2, \"kind\": \"belt\"}");
    assert_string_equal(s->shapes.at[1].annotation.user, "{\"one_way\": [1, 1]}");
    assert_true(s->joints.at[0].def.break_force == 50 && s->joints.at[0].def.break_torque == 0);
    assert_true(has_warning(s, "not taken as \"break_torque\""));
    scenario_destroy(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_of_object_tile_and_layer_decides),
        cmocka_unit_test(tiles_with_mechanics_are_not_merged),
        cmocka_unit_test(ledges_are_solid_and_do_not_narrow_the_guess),
        cmocka_unit_test(rube_properties_become_mechanics_and_user_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
