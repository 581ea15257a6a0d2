// Reading 3D scenarios, and their shorthand.
#include "support/check.h"
#include "support/scenarios.h"
#include "tool/scenario/placement.h"

#define SPACE(keys) "{'dimensions': 3, " keys "}"
#define BODY(keys) SPACE("'bodies': [{" keys "}]")
#define SHAPE(keys) BODY("'shapes': [{" keys "}]")
#define FLAT_BODY(keys) "{'bodies': [{" keys "}]}"
#define QUARTER(axis) "{'axis': " axis ", 'angle': 'pi/2'}"
#define TWO_BODIES                                                                                 \
    "'bodies': [{'name': 'a', 'position': [1, 2, 3], 'rotation': " QUARTER(                        \
        "[0, 1, 0]") "},"                                                                          \
                     "{'name': 'b', 'position': [4, 6, 3]}]"
#define JOINTS(list) SPACE(TWO_BODIES ", 'joints': [" list "]")
#define TRIANGLE "'type': 'mesh', 'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0]]"
#define assert_vec3(v, ...) assert_near(vec3_distance(v, (PhysimVec3){__VA_ARGS__}), 0, 1e-9)

static const PhysimVec3 along_x = {1, 0, 0};

TEST(defaults) {
    Scenario *s =
        LOAD(SPACE("'bodies': [{'shapes': [{'type': 'cylinder', 'a': [0, 0, 0], 'b': [0, 1, 0], "
                   "'radius': 1}]}],"
                   "'joints': [{'type': 'revolute', 'b': 0}, {'type': 'prismatic', 'b': 0},"
                   "{'type': 'spherical', 'b': 0}, {'type': 'wheel', 'b': 0}]"));
    assert_vec3(s->gravity, 0, -10, 0);
    assert_true(quat_same(s->bodies.at[0].def3.state.rotation, QUAT_IDENTITY));
    assert_true(s->shapes.at[0].def3.sides == 24 && s->shapes.at[0].def3.density == 1);
    const ScenarioJoint *j = s->joints.at;
    assert_vec3(j[0].def3.axis, 0, 0, 1);
    assert_vec3(j[1].def3.axis, 1, 0, 0);
    assert_vec3(j[2].def3.axis, 1, 0, 0);
    assert_vec3(j[3].def3.axis, 0, 1, 0);
    assert_vec3(j[3].def3.axle, 0, 0, 1);
    assert_false(j[2].def3.has_cone);
    scenario_destroy(s);
}

TEST(a_rotation_has_two_forms_and_any_length) {
    static const char *const texts[] = {BODY("'rotation': [0, 3, 0, 3]"),
                                        BODY("'rotation': [0, -1e-4, 0, -1e-4]"),
                                        BODY("'rotation': {'w': 1, 'x': 0, 'y': 1, 'z': 0}"),
                                        BODY("'rotation': " QUARTER("[0, 7, 0]"))};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Scenario *s = LOAD(texts[i]);
        assert_vec3(quat_rotate(s->bodies.at[0].def3.state.rotation, along_x), 0, 0, -1);
        scenario_destroy(s);
    }
    Scenario *s = LOAD(BODY("'rotation': {'axis': [0, 1, 0], 'angle': 90}"));
    assert_true(has_warning(s, "radians(90)"));
    scenario_destroy(s);
}

TEST(inertias_and_locks) {
    assert_same_scenario(LOAD(BODY("'inertia': [1, 2, 3]")),
                         LOAD(BODY("'inertia': [[1, 0, 0], [0, 2, 0], [0, 0, 3]]")));
    assert_same_scenario(LOAD(BODY("'fixed_rotation': true")),
                         LOAD(BODY("'fixed_rotation': [true, 1, 'yes']")));
    Scenario *s = LOAD(BODY(
        "'fixed_rotation': [true, true, false], 'inertia': [[2, -1, 0], [-1, 2, 0], [0, 0, 4]]"));
    assert_int_equal(s->bodies.at[0].def3.fixed_rotation, PHYSIM_AXIS_X | PHYSIM_AXIS_Y);
    assert_vec3(s->bodies.at[0].def3.mass.inertia.y, -1, 2, 0);
    scenario_destroy(s);
}

TEST(joint_defaults_follow_the_bodies) {
    Scenario *s = LOAD(
        JOINTS("{'type': 'revolute', 'a': 'a', 'b': 'b'}, {'type': 'distance', 'a': 0, 'b': 1},"
               "{'type': 'motor', 'a': 0, 'b': 1}, {'type': 'weld', 'b': 0, 'anchor': [1, 2, 5]}"));
    const ScenarioJoint *j = s->joints.at;
    assert_vec3(j[0].def3.anchor_a, 0, 4, 3);
    assert_true(j[0].def3.reference_angle == 0 && j[1].def3.length == 5);
    assert_vec3(j[2].def3.linear_offset, 0, 4, 3);
    assert_vec3(quat_rotate(j[2].def3.angular_offset, along_x), 0, 0, 1);
    assert_vec3(j[3].def3.anchor_b, -2, 0, 0);
    scenario_destroy(s);
}

TEST(what_belongs_to_the_other_dimension_names_dimensions) {
    static const char *const texts[] = {
        SPACE("'gravity': [0, -10], 'bodies': []"),
        BODY("'angle': 1"),
        BODY("'angular_velocity': 1"),
        BODY("'inertia': 1"),
        BODY("'rotation': 1"),
        BODY("'repeat': {'grid': [2, 2]}"),
        SHAPE("'type': 'circle', 'radius': 1"),
        SHAPE("'type': 'box', 'size': [1, 1]"),
        SHAPE("'type': 'box', 'size': [1, 1, 1], 'angle': 1"),
        SHAPE("'type': 'sphere', 'radius': 1, 'surface_speed': 1"),
        SHAPE(TRIANGLE ", 'triangles': [[0, 1, 2]], 'loop': true"),
        SHAPE("'type': 'heightfield', 'spacing': 1, 'heights': [[0, 0], [0, 0]]"),
        SHAPE("'type': 'heightfield', 'spacing': [1, 1], 'heights': [0, 0]"),
        JOINTS("{'type': 'weld', 'b': 0, 'reference_angle': 1}"),
        JOINTS("{'type': 'motor', 'b': 0, 'angular_offset': 1}"),
        SPACE(TWO_BODIES ", 'events': [{'body': 0, 'torque': 1}]"),
        SPACE(TWO_BODIES ", 'events': [{'body': 0, 'velocity': [null, 1]}]"),
        SPACE(TWO_BODIES ", 'events': [{'body': 0, 'move_to': {'angle': 1, 'steps': 1}}]"),
        SPACE(TWO_BODIES ", 'expect': [{'body': 0, 'omega': [0, 1]}]"),
        FLAT_BODY("'position': [1, 2, 3]"),
        FLAT_BODY("'rotation': [0, 0, 0, 1]"),
        FLAT_BODY("'angular_velocity': [0, 0, 1]"),
        FLAT_BODY("'inertia': [1, 1, 1]"),
        FLAT_BODY("'fixed_rotation': [true, true, false]"),
        FLAT_BODY("'shapes': [{'type': 'sphere', 'radius': 1}]"),
        FLAT_BODY("'shapes': [{'type': 'mesh', 'file': 'a.obj'}]"),
        FLAT_BODY("'shapes': [{'type': 'circle', 'radius': 1, 'sides': 5}]"),
        FLAT_BODY("'shapes': [{'type': 'heightfield', 'spacing': 1, 'heights': [[0, 0], [0, 0]]}]"),
        "{'bodies': [{}], 'joints': [{'type': 'spherical', 'b': 0}]}",
        "{'bodies': [{}], 'joints': [{'type': 'revolute', 'b': 0, 'axis': [0, 0, 1]}]}",
        "{'bodies': [{}], 'expect': [{'body': 0, 'tilt': [0, 1]}]}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_refused("\"dimensions\"", texts[i]);
    }
    assert_refused("\"dimensions\"", BODY(""), "0.angle=1");
    assert_refused("\"dimensions\"", FLAT_BODY(""), "0.velocity.z=1");
    assert_refused("\"dimensions\" can only be changed in the file", FLAT_BODY(""), "dimensions=3");
    assert_refused("dimensions: expected 2 or 3, found 4", "{'dimensions': 4, 'bodies': []}");
}

TEST(mistakes_name_their_place_and_cause) {
    assert_refused("bodies[0].rotation: a zero quaternion", BODY("'rotation': [0, 0, 0, 0]"));
    assert_refused("rotation.axis: the axis has no direction",
                   BODY("'rotation': " QUARTER("[0, 0, 0]")));
    assert_refused("symmetric", BODY("'inertia': [[1, 0.5, 0], [0, 1, 0], [0, 0, 1]]"));
    assert_refused("negative about some axis",
                   BODY("'inertia': [[1, 2, 0], [2, 1, 0], [0, 0, 1]]"));
    assert_refused("use \"fixed_rotation\"", BODY("'inertia': [0, 1, 0]"));
    assert_refused("inertia[1]: expected a number from 0", BODY("'inertia': [1, -1, 1]"));
    assert_refused("quads[0][3]: there is no vertex 3",
                   SHAPE(TRIANGLE ", 'quads': [[0, 1, 2, 3]]"));
    assert_refused("quads[0]: expected four indices", SHAPE(TRIANGLE ", 'quads': [[0, 1, 2]]"));
    assert_refused("a mesh needs", SHAPE(TRIANGLE));
    assert_refused("not both", SHAPE(TRIANGLE ", 'file': 'a.obj'"));
    assert_refused("scale: a scale goes with",
                   SHAPE(TRIANGLE ", 'triangles': [[0, 1, 2]], 'scale': 2"));
    assert_refused(
        "heights[1]: this row has 3 heights and the first has 2",
        SHAPE("'type': 'heightfield', 'spacing': [1, 1], 'heights': [[0, 0], [0, 0, 0]]"));
    assert_refused("at least 2 rows",
                   SHAPE("'type': 'heightfield', 'spacing': [1, 1], 'heights': [[0, 0]]"));
    assert_refused("same point",
                   SHAPE("'type': 'cylinder', 'a': [1, 1, 1], 'b': [1, 1, 1], 'radius': 1"));
    assert_refused("cone: a cone must be under pi",
                   JOINTS("{'type': 'spherical', 'b': 0, 'cone': 'pi'}"));
    assert_refused("axle: the axle has no direction",
                   JOINTS("{'type': 'wheel', 'b': 0, 'axle': [0, 0, 0]}"));
    assert_refused("no axis to swing",
                   SPACE(TWO_BODIES ", 'joints': [{'type': 'distance', 'b': 0}],"
                                    "'expect': [{'joint': 0, 'swing': [0, 1]}]"));
}

TEST(a_hull_needs_a_volume_at_any_size) {
    static const char hull[] = SPACE(
        "'parameters': {'size': 1, 'rise': 0}, 'bodies': [{'shapes': [{'type': 'hull', 'vertices':"
        "[['size', 0, 0], [0, 'size', 0], [0, 0, 'size'], ['size / 3 + rise', 'size / 3', 'size / "
        "3']]}]}]");
    static const char *const sizes[] = {"size=0.01", "size=1", "size=100", "size=1e11"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_refused("vertices: the hull is flat", hull, sizes[i]);
        scenario_destroy(LOAD(hull, sizes[i], "rise=size/1000"));
    }
    assert_refused("the hull is flat", SHAPE("'type': 'hull', 'vertices': []"));
}

TEST(layouts) {
    assert_same_scenario(
        LOAD(BODY("'repeat': {'grid': [2, 1, 2], 'spacing': [1, 1, 4], 'align': [0, 0, 0.5]}, "
                  "'mass': '1 + layer'")),
        LOAD(SPACE(
            "'bodies': [{'position': [0, 0, -2], 'mass': 1}, {'position': [1, 0, -2], 'mass': 1},"
            "{'position': [0, 0, 2], 'mass': 2}, {'position': [1, 0, 2], 'mass': 2}]")));
    assert_same_scenario(
        LOAD(BODY("'repeat': {'pyramid': 2, 'spacing': [2, 1, 9]}")),
        LOAD(SPACE("'bodies': [{}, {'position': [2, 0, 0]}, {'position': [1, 1, 0]}]")));
    assert_same_scenario(
        LOAD(SHAPE("'type': 'heightfield', 'spacing': [1, 2], 'heights':"
                   "[{'repeat': {'count': 2, 'as': 'r'}, 'value': [{'repeat': 3, 'value': '10 * r "
                   "+ i'}]}]")),
        LOAD(SHAPE(
            "'type': 'heightfield', 'spacing': [1, 2], 'heights': [[0, 1, 2], [10, 11, 12]]")));
    Scenario *s =
        LOAD(BODY("'repeat': {'ring': 4, 'radius': 2, 'axis': [0, 1, 0]}, 'velocity': [1, 0, 0],"
                  "'angular_velocity': [0, 0, 1], 'rotation': " QUARTER("[0, 0, -1]")));
    const Physim3BodyState *second = &s->bodies.at[1].def3.state;
    assert_vec3(second->position, 0, 0, -2);
    assert_vec3(second->velocity, 0, 0, -1);
    assert_vec3(second->angular_velocity, 1, 0, 0);
    assert_vec3(quat_rotate(second->rotation, (PhysimVec3){0, 1, 0}), 0, 0, -1);
    scenario_destroy(s);
}

TEST(jitter_stays_within_its_bounds_and_fills_them) {
    Scenario *s = LOAD(BODY("'repeat': {'count': 500, 'jitter': [0, 0, 2], 'angle_jitter': 0.5}"));
    PhysimVec3 turned = {0};
    double moved = 0;
    for (uint32_t i = 0; i < s->bodies.count; i++) {
        const Physim3BodyState *state = &s->bodies.at[i].def3.state;
        const PhysimVec3 turn = quat_turn(state->rotation);
        assert_between(vec3_length(turn), 0, 0.5);
        turned =
            (PhysimVec3){dmax(turned.x, turn.x), dmax(turned.y, turn.y), dmax(turned.z, turn.z)};
        moved = dmax(moved, vec3_length(state->position));
    }
    assert_between(dmin(dmin(turned.x, turned.y), turned.z), 0.4, 0.5);
    assert_between(moved, 1.9, 2);
    scenario_destroy(s);
}

TEST(a_group_takes_its_joints_to_the_world_along) {
    Scenario *s = LOAD(
        SPACE("'groups': {'g': {'bodies': [{'position': [1, 0, 0], 'angular_velocity': [1, 0, 0]}],"
              "'joints': [{'type': 'wheel', 'b': 0, 'axis': [1, 0, 0], 'anchor': [2, 0, 0]},"
              "{'type': 'motor', 'b': 0, 'angular_offset': " QUARTER(
                  "[0, 0, 1]") "}]},"
                               "'outer': {'bodies': [{'use': 'g', 'rotation': " QUARTER(
                                   "[0, 1, 0]") "}]}},"
                                                "'bodies': [{'use': 'outer', 'position': [0, 0, "
                                                "5], 'rotation': " QUARTER("[1, 0, 0]") "}]"));
    assert_vec3(s->bodies.at[0].def3.state.position, 0, 1, 5);
    assert_vec3(s->bodies.at[0].def3.state.angular_velocity, 0, 1, 0);
    const Physim3JointDef *wheel = &s->joints.at[0].def3;
    assert_vec3(wheel->anchor_a, 0, 2, 5);
    assert_vec3(wheel->anchor_b, 1, 0, 0);
    assert_vec3(wheel->axis, 0, 1, 0);
    assert_vec3(wheel->axle, 1, 0, 0);
    assert_vec3(quat_rotate(s->joints.at[1].def3.angular_offset, along_x), 0, 0, 1);
    scenario_destroy(s);
}

TEST(a_ring_of_shapes_turns_each) {
    Scenario *s = LOAD(SHAPE("'type': 'box', 'size': [1, 2, 3], 'repeat': {'ring': 4, 'radius': 2},"
                             "'surface_speed': [1, 0, 0], 'one_way': [0, 1, 0]"));
    const Physim3ShapeDef *second = &s->shapes.at[1].def3;
    assert_vec3(second->center, 0, 2, 0);
    assert_vec3(quat_rotate(second->rotation, along_x), 0, 1, 0);
    assert_vec3(second->surface_speed, 0, 1, 0);
    assert_vec3(second->one_way, -1, 0, 0);
    scenario_destroy(s);
}

static uint64_t fingerprint_with(const char *set) {
    Scenario *s;
    Error error;
    const ScenarioOverrides overrides = {.sets = &set, .set_count = 1};
    if (!scenario_open("tests/scenario/everything3.json", &overrides, &s, &error)) {
        fail_msg("%s", error.message);
    }
    const uint64_t fingerprint = scenario_fingerprint(s);
    scenario_destroy(s);
    return fingerprint;
}

TEST(the_fingerprint_sees_what_only_3d_has) {
    static const char *const sets[] = {"name=plain",
                                       "gravity.z=0",
                                       "crate.position.z=1",
                                       "crate.velocity=1,-2,0",
                                       "crate.rotation=0,0,1,1",
                                       "crate.angular_velocity.x=0",
                                       "crate.center.z=0",
                                       "crate.size.z=1",
                                       "ball.inertia=0.01,0.025,0.03",
                                       "rock.fixed_rotation=true",
                                       "lift.sides=9",
                                       "lift.b.z=1",
                                       "goal.center.z=0",
                                       "ground.spacing=2,2",
                                       "ground.quads=[[1,2,3,0]]",
                                       "ground.surface_speed.z=2",
                                       "ground.one_sided=false",
                                       "ground.heights=[[0,0.1,0.2],[0,0,0.3]]",
                                       "hip.cone=0.4",
                                       "hip.cone=null",
                                       "hip.axis.z=1",
                                       "*.axle=1,1,0",
                                       "*.angular_offset=1,0,0,1",
                                       "*.ground_b.z=0",
                                       "cable.anchor_b.z=1"};
    uint64_t seen[COUNT_OF(sets)];
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        seen[i] = fingerprint_with(sets[i]);
        for (size_t k = 0; k < i; k++) {
            assert_int_not_equal(seen[i], seen[k]);
        }
    }
    Scenario *plane = LOAD("{'bodies': []}"), *space = LOAD(SPACE("'bodies': []"));
    assert_int_not_equal(scenario_fingerprint(plane), scenario_fingerprint(space));
    scenario_destroy(plane);
    scenario_destroy(space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults),
        cmocka_unit_test(a_rotation_has_two_forms_and_any_length),
        cmocka_unit_test(inertias_and_locks),
        cmocka_unit_test(joint_defaults_follow_the_bodies),
        cmocka_unit_test(what_belongs_to_the_other_dimension_names_dimensions),
        cmocka_unit_test(mistakes_name_their_place_and_cause),
        cmocka_unit_test(a_hull_needs_a_volume_at_any_size),
        cmocka_unit_test(layouts),
        cmocka_unit_test(jitter_stays_within_its_bounds_and_fills_them),
        cmocka_unit_test(a_group_takes_its_joints_to_the_world_along),
        cmocka_unit_test(a_ring_of_shapes_turns_each),
        cmocka_unit_test(the_fingerprint_sees_what_only_3d_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
