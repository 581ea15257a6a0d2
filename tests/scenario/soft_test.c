// Reading soft bodies, and what their names stand for in joints, events and expectations.
#include "support/check.h"
#include "support/scenarios.h"
#include "tool/run/describe.h"
#include "tool/scenario/placement.h"

#include <stdlib.h>
#include <string.h>

#define SQUARE "'vertices': [[0, 0], [1, 0], [1, 1], [0, 1]]"
#define TETRAHEDRON "'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]"
#define SOFT(keys) "{'soft_bodies': [{" keys "}]}"
#define SOFT3(keys) "{'dimensions': 3, 'soft_bodies': [{" keys "}]}"
#define BALLOON(keys) SOFT("'type': 'balloon', " SQUARE ", " keys)
#define CLOTH(keys) SOFT3("'type': 'cloth', " keys)
// The bodies are ball, net/0 to net/4, of which the first is pinned, and tail/0 to tail/2.
#define SCENE(lists)                                                                               \
    "{'bodies': [{'name': 'ball', 'shapes': [{'type': 'circle', 'radius': 0.1}]}], "               \
    "'soft_bodies': ["                                                                             \
    "{'type': 'rope', 'name': 'net', 'position': [1, 2], 'vertices': [[0, 0], [4, 0]], "           \
    "'spacing': 1, 'pinned': [[0, 0]]}, "                                                          \
    "{'type': 'rope', 'name': 'tail', 'vertices': [[0, 1], [2, 1]], 'spacing': 1}], " lists "}"
#define JOINTS(joints) SCENE("'joints': [" joints "]")
#define EVENTS(events) SCENE("'events': [" events "]")
#define EXPECT(expectations) SCENE("'expect': [" expectations "]")

static PhysimVec3 place_of(const Scenario *scenario, const char *name) {
    assert_int_not_equal(scenario_find_body(scenario, name), SCENARIO_NONE);
    return scenario_pose(scenario, scenario_find_body(scenario, name)).position;
}

static void assert_warned(const char *expected, const char *text) {
    Scenario *s = LOAD(text);
    assert_true(has_warning(s, expected));
    scenario_destroy(s);
}

TEST(particles_follow_the_bodies_and_are_named_along_a_rope) {
    Scenario *s = LOAD(EVENTS(""));
    assert_int_equal(scenario_rigid_count(s), 1);
    assert_int_equal(s->bodies.count, 9);
    assert_int_equal(scenario_find_body(s, "net/0"), 1);
    assert_int_equal(scenario_find_body(s, "tail/2"), 8);
    assert_vector(place_of(s, "net/3"), 4, 2);
    assert_int_equal(s->bodies.at[1].def.type, PHYSIM_BODY_STATIC);
    assert_near(soft_moving_mass(s, &s->soft_bodies.at[1]), 1, 1e-6);
    assert_int_equal(s->soft_bodies.at[0].facet_count, 4);
    scenario_destroy(s);
}

TEST(a_default_name_gives_way_to_the_files_own) {
    Scenario *s = LOAD("{'bodies': [{'name': 'balloon0'}], 'soft_bodies': [{'repeat': 2, 'type': "
                       "'balloon', " SQUARE "}]}");
    assert_string_equal(s->soft_bodies.at[0].name, "balloon0_");
    assert_string_equal(s->soft_bodies.at[1].name, "balloon1");
    scenario_destroy(s);
}

TEST(layouts_and_groups_place_a_soft_body_and_its_pins) {
    Scenario *s =
        LOAD("{'groups': {'arm': {'parameters': {'reach': 1}, 'bodies': [{'name': 'hand'}], "
             "'soft_bodies': "
             "[{'type': 'rope', 'name': 'cord', 'repeat': {'count': 2, 'spacing': [0, 1]}, "
             "'spacing': 9, "
             "'vertices': [[0, 0], ['reach', 0]], 'pinned': [['reach', 0]], 'velocity': [1, 0]}], "
             "'joints': [{'type': 'distance', 'a': 'hand', 'b': 'cord1/0'}]}}, "
             "'bodies': [{'name': 'first'}, {'use': 'arm', 'repeat': 2, 'position': [10, 0], "
             "'angle': 'i * pi / 2', "
             "'with': {'reach': 3}}]}");
    assert_vector(place_of(s, "arm0/cord1/1"), 13, 1);
    assert_vector(place_of(s, "arm1/cord1/1"), 9, 3);
    const uint32_t loose = scenario_find_body(s, "arm1/cord1/0");
    assert_int_equal(s->joints.at[1].b, loose);
    assert_near(s->bodies.at[loose].def.state.velocity.y, 1, 1e-6);
    assert_int_equal(s->bodies.at[loose + 1].def.type, PHYSIM_BODY_STATIC);
    scenario_destroy(s);
}

TEST(each_key_that_matters_has_a_fingerprint_of_its_own) {
    static const char *const sets[][20] = {
        {"*.mass=1", "*.mass=2", "*.position=0,1", "*.angle=1", "*.velocity.x=1", "*.spacing=0.26",
         "*.radius=0.1", "*.hz=2", "*.damping=2", "*.pressure_hz=2", "*.friction=2",
         "*.restitution=0.5", "*.category=2", "*.mask=2", "*.group=2", "*.self_collide=true",
         "*.pinned=[[0,0]]", "*.pinned=[[1,0]]", "*.vertices=[[0,0],[1,0],[1,1],[0,2]]"},
        {"*.mass=1", "*.size=1,2", "*.size=2,1", "*.position.z=1", "*.velocity.z=1",
         "*.rotation=0,1,0,1", "*.pinned=[[0,0,0]]", "*.pinned=[[0,0,1]]"}};
    static const char *const texts[] = {BALLOON("'name': 'it'"), CLOTH("'size': [1, 1]")};
    for (size_t t = 0; t < COUNT_OF(texts); t++) {
        uint64_t seen[COUNT_OF(sets[t])];
        for (size_t i = 0; sets[t][i]; i++) {
            Scenario *s = LOAD(texts[t], sets[t][i]);
            seen[i] = scenario_fingerprint(s);
            for (size_t k = 0; k < i; k++) {
                assert_int_not_equal(seen[i], seen[k]);
            }
            char *flat = flat_text(s);
            assert_same_scenario(LOAD(flat), s);
            free(flat);
        }
    }
    assert_same_scenario(LOAD(BALLOON("'name': 'it', 'color': 'red', 'user': 1, 'lattice': {}")),
                         LOAD(BALLOON("'pinned': []")));
    assert_same_scenario(LOAD("{'bodies': [{}], 'soft_bodies': []}"), LOAD("{'bodies': [{}]}"));
}

TEST(a_joint_takes_the_nearest_particle_or_each) {
    assert_same_scenario(LOAD(JOINTS("{'type': 'revolute', 'b': 'net', 'anchor': [3.4, 2]}")),
                         LOAD(JOINTS("{'type': 'revolute', 'b': 'net/2', 'anchor': [3.4, 2]}")));
    assert_same_scenario(
        LOAD(SCENE(
            "'joints': [{'type': 'distance', 'name': 'tie', 'a': 'ball', 'b': 'tail/*'}, {'type': "
            "'weld', 'b': 'ball'}], "
            "'events': [{'joint': 'tie', 'enabled': false}, {'joint': 'tie/0', 'enabled': true}]")),
        LOAD(SCENE("'joints': [{'type': 'distance', 'a': 'ball', 'b': 'tail/0'}, {'type': 'weld', "
                   "'b': 'ball'}, "
                   "{'repeat': 2, 'type': 'distance', 'a': 'ball', 'b': 'tail/{i + 1}'}], "
                   "'events': [{'repeat': 4, 'if': 'i != 1', 'joint': '{i}', 'enabled': false}, "
                   "{'joint': 0, 'enabled': true}]")));
    Scenario *s =
        LOAD(JOINTS("{'type': 'distance', 'a': 'net/*', 'b': 'tail/*'}"), "tail.spacing=0.5");
    assert_int_equal(s->joints.count, 5);
    assert_string_equal(s->bodies.at[s->joints.at[4].a].name, "net/4");
    assert_string_equal(s->bodies.at[s->joints.at[4].b].name, "tail/4");
    scenario_destroy(s);
}

TEST(an_event_is_repeated_for_each_particle_or_shared_by_the_whole) {
    assert_same_scenario(LOAD(EVENTS("{'body': 'net/*', 'impulse': [0, 6]}")),
                         LOAD(EVENTS("{'repeat': 5, 'body': 'net/{i}', 'impulse': [0, 6]}")));
    Scenario *s =
        LOAD(EVENTS("{'body': 'net', 'impulse': [0, 6], 'position': [7, 0], 'angle': 'pi / 2'}"));
    assert_int_equal(s->events.count, 5);
    assert_int_equal(s->warnings.count, 0);
    const double gain = 6 / soft_moving_mass(s, &s->soft_bodies.at[0]);
    for (uint32_t i = 0; i < 5; i++) {
        assert_vector(s->events.at[i].position, 7, i);
        assert_near(s->events.at[i].impulse.y, gain * particle_mass(s, s->events.at[i].index),
                    1e-9);
    }
    scenario_destroy(s);
}

TEST(a_soft_body_touches_as_one_body) {
    Scenario *s = LOAD(EXPECT("{'touch': ['ball', 'net'], 'begins': [1, 1]}, {'touch': ['ball', "
                              "'net/*'], 'begins': [1, 1]}, "
                              "{'touch': ['ball', 'net/2'], 'begins': [1, 1]}"));
    for (uint32_t particle = 1; particle < s->bodies.count; particle++) {
        const uint32_t part = particle_part(s, particle);
        assert_int_equal(part_owner(s, part), particle < 6 ? 1 : 6);
        assert_int_equal(touch_matches(s, &s->expectations.at[0].touch, 0, part), particle < 6);
        assert_int_equal(touch_matches(s, &s->expectations.at[1].touch, part, 0), particle < 6);
        assert_int_equal(touch_matches(s, &s->expectations.at[2].touch, 0, part), particle == 3);
    }
    scenario_destroy(s);
}

TEST(an_incident_names_a_surface_by_its_soft_body) {
    Scenario *s = LOAD(EVENTS(""));
    char text[DESCRIPTION_SIZE];
    Incident incident = {.kind = INCIDENT_TUNNELING, .body_a = 0, .body_b = 3, .place = {3, 2, 0}};
    assert_string_equal(describe_incident(s, &incident, text),
                        "ball went through net (near net/2) at (3, 2)");
    incident.body_a = 3;
    incident.body_b = 0;
    assert_string_equal(describe_incident(s, &incident, text), "net/2 went through ball at (3, 2)");
    scenario_destroy(s);
}

TEST(a_bad_definition_is_refused_with_its_place_and_cause) {
    assert_refused("soft_bodies[0].vertices: not a valid polygon: the outline crosses",
                   SOFT("'type': 'jelly', 'vertices': [[0, 0], [1, 1], [1, 0], [0, 2]]"));
    assert_refused("at least 2 different vertices",
                   SOFT("'type': 'rope', 'vertices': [[1, 1], [1, 1]]"));
    assert_refused("is for \"dimensions\": 3", SOFT("'type': 'cloth', 'size': [1, 1]"));
    assert_refused("did you mean \"balloon\"?", SOFT("'type': 'baloon', " SQUARE));
    assert_refused("soft_bodies[0].pressure_hz: ",
                   SOFT("'type': 'jelly', 'pressure_hz': 1, " SQUARE));
    assert_refused("missing key \"vertices\"", SOFT("'type': 'rope'"));
    assert_refused("soft_bodies[0].spacing: expected", BALLOON("'spacing': 0"));
    assert_refused("soft_bodies[0].mass: expected", BALLOON("'mass': 0"));
    assert_refused("pinned[0]: expected a point", BALLOON("'pinned': [0]"));
    assert_refused("missing key \"triangles\"", SOFT3("'type': 'balloon', " TETRAHEDRON));
    assert_refused(
        "soft_bodies[0]: ",
        SOFT3("'type': 'balloon', 'triangles': [[0, 2, 1], [0, 1, 3], [0, 3, 2]], " TETRAHEDRON));
    assert_refused(
        "the jelly is flat",
        SOFT3("'type': 'jelly', 'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]"));
    assert_refused(
        "duplicate name \"it\": body 0",
        "{'bodies': [{'name': 'it'}], 'soft_bodies': [{'type': 'jelly', 'name': 'it', " SQUARE
        "}]}");
    assert_refused(
        "duplicate name \"it/2\": it is a particle's",
        "{'bodies': [{'name': 'it/2'}], 'soft_bodies': [{'type': 'jelly', 'name': 'it', " SQUARE
        "}]}");
}

TEST(too_many_particles_are_refused_before_they_are_made) {
    assert_refused("spacing: ", CLOTH("'size': [100, 100], 'spacing': 0.001"));
    assert_refused("spacing: ", SOFT3("'type': 'jelly', 'spacing': 1e-5, " TETRAHEDRON));
    assert_refused("past the limit of 4000000",
                   CLOTH("'repeat': 9000, 'size': ['random(4, 5)', 4], 'spacing': 0.1"));
}

TEST(a_bad_reference_is_refused_with_its_place_and_cause) {
    assert_refused("events[0].body: expected one particle of that soft body, from \"net/0\" to "
                   "\"net/4\", found \"net/999\"",
                   EVENTS("{'body': 'net/999', 'enabled': false}"));
    assert_refused("did you mean \"tail\"?", EVENTS("{'body': 'tial', 'enabled': false}"));
    assert_refused("joints[0].b: \"net\" is a soft body: give an \"anchor\"",
                   JOINTS("{'type': 'weld', 'b': 'net'}"));
    assert_refused("\"net\" has 5 and \"tail\" has 3",
                   JOINTS("{'type': 'distance', 'a': 'net/*', 'b': 'tail/*'}"));
    assert_refused("has no spin of its own", EVENTS("{'body': 'net', 'torque': 1}"));
    assert_refused("give a \"position\" too", EVENTS("{'body': 'net', 'angle': 1}"));
    assert_refused("to drag a particle",
                   EVENTS("{'body': 'net/0', 'move_to': {'position': [0, 0], 'steps': 1}}"));
    assert_refused("expect[0].omega: particles do not turn",
                   EXPECT("{'body': 'net/*', 'omega': [0, 1]}"));
    assert_refused("relative_to: expected one particle",
                   EXPECT("{'body': 'ball', 'relative_to': 'net', 'x': [0, 1]}"));
    assert_refused("cannot touch itself", EXPECT("{'touch': ['net', 'net/1'], 'begins': [0, 0]}"));
    assert_refused("a particle has no keys of its own", EVENTS(""), "net/1.mass=2");
    assert_warned("all of its particles at one point",
                  EVENTS("{'body': 'net/*', 'position': [0, 0]}"));
    assert_warned("touch[1]: a surface touches as a whole",
                  EXPECT("{'touch': ['ball', 'net/1'], 'begins': [1, 1]}"));
    assert_warned("a particle does not turn", EVENTS("{'body': 'net/1', 'angular_velocity': 1}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_follow_the_bodies_and_are_named_along_a_rope),
        cmocka_unit_test(a_default_name_gives_way_to_the_files_own),
        cmocka_unit_test(layouts_and_groups_place_a_soft_body_and_its_pins),
        cmocka_unit_test(each_key_that_matters_has_a_fingerprint_of_its_own),
        cmocka_unit_test(a_joint_takes_the_nearest_particle_or_each),
        cmocka_unit_test(an_event_is_repeated_for_each_particle_or_shared_by_the_whole),
        cmocka_unit_test(a_soft_body_touches_as_one_body),
        cmocka_unit_test(an_incident_names_a_surface_by_its_soft_body),
        cmocka_unit_test(a_bad_definition_is_refused_with_its_place_and_cause),
        cmocka_unit_test(too_many_particles_are_refused_before_they_are_made),
        cmocka_unit_test(a_bad_reference_is_refused_with_its_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
