// The loader's names, its errors, and a game that changes the world that it has loaded.
#include "physim/loader.h"
#include "support/stage.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

#define YARD "tests/loader/yard.json"

static PhysimScenario *create(PhysimScenarioDef def) {
    PhysimScenario *scenario = NULL;
    char message[8] = "stale";
    assert_ok(physim_scenario_create(&def, &scenario, message, sizeof message));
    assert_string_equal(message, "");
    return scenario;
}

static PhysimScenarioDef from_text(const char *text) {
    PhysimScenarioDef def = physim_scenario_def("level");
    def.bytes = text;
    def.byte_count = strlen(text);
    return def;
}

static uint64_t hash_after(PhysimScenario *scenario, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(physim_scenario_step(scenario));
    }
    uint64_t hash = 0;
    assert_ok(physim_scenario_hash(scenario, &hash));
    return hash;
}

TEST(names_lead_to_ids_and_ids_to_labels) {
    PhysimScenario *yard = create(physim_scenario_def(YARD));
    PhysimWorld *world = physim_scenario_world(yard);
    const PhysimBodyId ball = physim_scenario_body(yard, "ball");
    assert_near(stage_state(world, ball).position.y, 1.7, 0);
    assert_near(physim_scenario_dt(yard), 0.02, 0);
    assert_non_null(strstr(physim_scenario_body_label(yard, ball).user, "\"score\""));
    assert_null(physim_scenario_body_label(yard, ball).color);
    assert_string_equal(physim_scenario_body_label(yard, (PhysimBodyId){0, 1}).color, "tan");

    PhysimShapeDef shape = physim_shape_def(PHYSIM_SHAPE_CIRCLE);
    assert_ok(physim_shape_describe(world, physim_scenario_shape(yard, "switch"), &shape));
    assert_true(shape.sensor && shape.type == PHYSIM_SHAPE_BOX);
    assert_string_equal(physim_scenario_shape_label(yard, (PhysimShapeId){2, 1}).name, "switch");

    PhysimJointDef gear = physim_joint_def(PHYSIM_JOINT_WELD);
    assert_ok(physim_joint_describe(world, physim_scenario_joint(yard, "mesh"), &gear));
    assert_string_equal(physim_scenario_joint_label(yard, gear.joint_a).user, "\"squeaks\"");
    assert_string_equal(physim_scenario_joint_label(yard, gear.joint_b).name, "right");

    PhysimBodyId crates[3];
    assert_int_equal(physim_scenario_bodies(yard, "c*", NULL, 0), 3);
    assert_int_equal(physim_scenario_bodies(yard, "c*", crates, 1), 1);
    assert_int_equal(physim_scenario_bodies(yard, "crate*", crates, 3), 2);
    assert_true(physim_same_body(crates[1], physim_scenario_body(yard, "crate2")));
    assert_int_equal(physim_scenario_body(yard, "Ball").generation +
                         physim_scenario_body(yard, NULL).generation +
                         physim_scenario_shape(yard, "ball").generation +
                         physim_scenario_joint(yard, "").generation,
                     0);
    physim_scenario_destroy(yard);
}

TEST(events_pass_over_a_body_that_is_gone_and_its_heir) {
    PhysimScenario *yard = create(physim_scenario_def(YARD));
    PhysimWorld *world = physim_scenario_world(yard);
    const PhysimBodyId crate = physim_scenario_body(yard, "crate2");
    assert_ok(physim_body_destroy(world, crate));
    const PhysimBodyId heir = stage_body(world, PHYSIM_BODY_KINEMATIC, 9, 9, stage_box(1, 1));
    stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 1, stage_box(0.1, 0.1));
    hash_after(yard, 11);
    assert_int_equal(heir.index, crate.index);
    assert_near(stage_state(world, heir).velocity.y, 0, 0);
    assert_between(stage_state(world, physim_scenario_body(yard, "crate1")).velocity.y, 1.9, 2.2);
    assert_near(stage_state(world, physim_scenario_body(yard, "lift")).position.y, 0.1, 0);
    assert_string_equal(physim_scenario_body_label(yard, crate).name, "crate2");
    assert_null(physim_scenario_body_label(yard, heir).name);
    const uint64_t before = hash_after(yard, 200);
    stage_throw(world, heir, 1, 0);
    assert_int_not_equal(hash_after(yard, 0), before);
    physim_scenario_destroy(yard);
}

static void check_refused(const PhysimScenarioDef *def, const char *words) {
    PhysimScenario *scenario = NULL;
    char message[256];
    assert_int_equal(physim_scenario_create(def, &scenario, NULL, 0), PHYSIM_INVALID);
    assert_int_equal(physim_scenario_create(def, &scenario, message, sizeof message),
                     PHYSIM_INVALID);
    assert_null(scenario);
    if (!strstr(message, words)) {
        fail_msg("no '%s' in: %s", words, message);
    }
}

TEST(a_refusal_names_the_place_and_the_cause) {
    PhysimScenarioDef def = from_text("{\"bodies\": [\n{\"velocty\": [1, 0]}]}");
    check_refused(&def, "level:2: bodies[0].velocty");
    def = from_text("{\"bodies\": [1 2]}");
    check_refused(&def, "level:1");
    def = from_text("");
    check_refused(&def, "level");
    def = physim_scenario_def("tests/loader/missing.json");
    check_refused(&def, "missing.json");
    def = physim_scenario_def("tests/import/cart.json");
    check_refused(&def, "physim import");
    def = physim_scenario_def(NULL);
    check_refused(&def, "neither a path nor bytes");
    check_refused(NULL, "NULL");
    def = physim_scenario_def(YARD);
    def.method = "guardd";
    check_refused(&def, "guarded");
    def.method = NULL;
    def.set_count = 1;
    check_refused(&def, "sets[0]");
    def.sets = (const char *[]){"bal.mass=2"};
    check_refused(&def, "bal.mass");
}

TEST(a_bad_snapshot_leaves_the_scenario_as_it_was) {
    PhysimScenario *yard = create(physim_scenario_def(YARD));
    PhysimScenario *other =
        create(from_text("\xef\xbb\xbf{\"bodies\": [{},],} // as editors save it"));
    PhysimScenarioCheckpoint *checkpoint = NULL;
    static uint8_t bytes[1 << 14];
    size_t size = 0;
    hash_after(yard, 80);
    assert_int_equal(physim_scenario_save(yard, bytes, 5, &size), PHYSIM_TOO_LARGE);
    assert_int_equal(physim_scenario_save(yard, bytes, size - 1, &size), PHYSIM_TOO_LARGE);
    assert_ok(physim_scenario_save(yard, bytes, sizeof bytes, &size));
    assert_ok(physim_scenario_checkpoint(yard, &checkpoint));
    const uint64_t later = hash_after(yard, 40);
    assert_int_equal(physim_scenario_load(other, bytes, size), PHYSIM_BAD_SNAPSHOT);
    assert_int_equal(physim_scenario_rewind(other, checkpoint), PHYSIM_BAD_SNAPSHOT);
    assert_ok(physim_scenario_rewind(yard, checkpoint));
    hash_after(yard, 20);
    for (size_t at = 0; at < size; at += 1 + at / 64) {
        assert_int_equal(physim_scenario_load(yard, bytes, at), PHYSIM_BAD_SNAPSHOT);
        bytes[at] ^= 1;
        assert_int_equal(physim_scenario_load(yard, bytes, size), PHYSIM_BAD_SNAPSHOT);
        bytes[at] ^= 1;
    }
    assert_int_equal(hash_after(yard, 20), later);
    assert_int_equal(physim_scenario_steps_taken(yard), 120);
    physim_scenario_checkpoint_destroy(checkpoint);
    physim_scenario_destroy(other);
    physim_scenario_destroy(yard);
}

static int blocks_made, blocks_freed;

static void *counting_allocate(size_t size) {
    blocks_made++;
    return malloc(size);
}

static void counting_release(void *memory) {
    blocks_freed++;
    free(memory);
}

TEST(a_games_own_hooks_for_cjson_stay_in_place) {
    cJSON_InitHooks(&(cJSON_Hooks){counting_allocate, counting_release});
    physim_scenario_destroy(create(physim_scenario_def(YARD)));
    const int before = blocks_made;
    cJSON_Delete(cJSON_CreateNull());
    assert_int_equal(blocks_made, before + 1);
    assert_int_equal(blocks_freed, blocks_made);
    cJSON_InitHooks(NULL);
}

TEST(each_dimension_has_its_own_world) {
    PhysimScenarioDef def = physim_scenario_def("tests/scenario/everything3.json");
    PhysimScenario *space = create(def), *yard = create(physim_scenario_def(YARD));
    assert_true(physim_scenario_dimensions(space) == 3 && physim_scenario_dimensions(yard) == 2);
    assert_null(physim_scenario_world(space));
    assert_null(physim_scenario_world3(yard));
    hash_after(space, 30);
    Physim3BodyState lift;
    assert_ok(physim3_body_state(physim_scenario_world3(space), physim_scenario_body(space, "lift"),
                                 &lift));
    assert_near(lift.position.z, -9, 1e-4);

    PhysimScenarioCheckpoint *checkpoint = NULL;
    assert_ok(physim_scenario_checkpoint(space, &checkpoint));
    assert_int_equal(physim_scenario_rewind(yard, checkpoint), PHYSIM_BAD_SNAPSHOT);
    physim_scenario_checkpoint_destroy(checkpoint);
    physim_scenario_destroy(space);
    physim_scenario_destroy(yard);

    char message[200];
    def.dimensions = 2;
    assert_int_equal(physim_scenario_create(&def, &space, message, sizeof message), PHYSIM_INVALID);
    assert_non_null(strstr(message, "\"dimensions\": 3"));
    def.dimensions = 0;
    def.size = offsetof(PhysimScenarioDef, dimensions); // as an earlier program gives it
    assert_int_equal(physim_scenario_create(&def, &space, NULL, 0), PHYSIM_INVALID);
    def.path = YARD;
    physim_scenario_destroy(create(def));
}

TEST(a_soft_body_is_found_by_name_and_its_events_pass_once_it_is_gone) {
    PhysimScenario *scene = create(physim_scenario_def("tests/scenario/soft.json"));
    PhysimWorld *world = physim_scenario_world(scene);
    const PhysimSoftId flag = physim_scenario_soft(scene, "flag");
    PhysimBodyId particles[3], named[3];
    assert_int_equal(physim_soft_particles(world, flag, particles, 3), 3);
    assert_int_equal(physim_scenario_bodies(scene, "flag/*", named, 3), 3);
    assert_memory_equal(particles, named, sizeof named);
    assert_string_equal(physim_scenario_body_label(scene, particles[2]).name, "flag/2");
    assert_string_equal(
        physim_scenario_soft_label(scene, physim_scenario_soft(scene, "jelly")).color, "green");
    assert_int_equal(physim_scenario_soft(scene, "flag/0").generation, 0);

    assert_ok(physim_soft_destroy(world, flag));
    PhysimSoftDef def = physim_soft_def(PHYSIM_SOFT_ROPE);
    def.vertices = (const PhysimVec2[]){{-9, 9}, {-9, 9.5}};
    def.vertex_count = 2;
    PhysimSoftId heir;
    assert_ok(physim_soft_create(world, &def, &heir));
    assert_null(physim_scenario_soft_label(scene, heir).name);
    hash_after(scene, 40);
    physim_soft_particles(world, heir, particles, 3);
    assert_near(stage_state(world, particles[0]).velocity.x, 0, 1e-6);
    physim_scenario_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_lead_to_ids_and_ids_to_labels),
        cmocka_unit_test(events_pass_over_a_body_that_is_gone_and_its_heir),
        cmocka_unit_test(a_refusal_names_the_place_and_the_cause),
        cmocka_unit_test(a_bad_snapshot_leaves_the_scenario_as_it_was),
        cmocka_unit_test(each_dimension_has_its_own_world),
        cmocka_unit_test(a_soft_body_is_found_by_name_and_its_events_pass_once_it_is_gone),
        cmocka_unit_test(a_games_own_hooks_for_cjson_stay_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
