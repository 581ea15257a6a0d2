// Ids, and what the API refuses.
#include "engine/common/memory.h"
#include "support/stage.h"

#include <math.h>
#include <string.h>

#define assert_unknown(call) assert_int_equal(call, PHYSIM_UNKNOWN_ID)
#define assert_invalid(call) assert_int_equal(call, PHYSIM_INVALID)

static PhysimJointId pin(PhysimWorld *world, PhysimJointType type, PhysimBodyId body) {
    PhysimJointDef def = physim_joint_def(type);
    def.b = body;
    PhysimJointId joint;
    assert_ok(physim_joint_create(world, &def, &joint));
    return joint;
}

static PhysimJointDef gear_of(PhysimJointId a, PhysimJointId b) {
    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_GEAR);
    def.joint_a = a;
    def.joint_b = b;
    return def;
}

TEST(a_destroyed_objects_id_is_refused_though_its_slot_is_used_again) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    const PhysimBodyId old = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
    const PhysimBodyId other = stage_body(world, PHYSIM_BODY_DYNAMIC, 5, 0, stage_circle(1));
    const PhysimShapeDef box = stage_box(1, 1);
    PhysimShapeId shape;
    assert_ok(physim_shape_create(world, old, &box, &shape));
    const PhysimJointId hinge = pin(world, PHYSIM_JOINT_REVOLUTE, old);
    const PhysimJointId slide = pin(world, PHYSIM_JOINT_PRISMATIC, other);
    const PhysimJointDef def = gear_of(hinge, slide);
    PhysimJointId gear;
    assert_ok(physim_joint_create(world, &def, &gear));
    assert_true(old.index == 0 && other.index == 1 && shape.index == 2 && gear.index == 2);
    stage_steps(world, 1);

    assert_ok(physim_body_destroy(world, old));
    const PhysimBodyId fresh = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, box);
    assert_ok(physim_shape_create(world, fresh, &box, NULL));
    assert_int_equal(pin(world, PHYSIM_JOINT_WELD, fresh).index, hinge.index);
    assert_int_equal(fresh.index, old.index);
    PhysimBodyState state;
    assert_unknown(physim_body_state(world, old, &state));
    assert_unknown(physim_body_destroy(world, old));
    assert_unknown(physim_body_set_torque(world, old, 1));
    assert_unknown(physim_shape_create(world, old, &box, NULL));
    assert_unknown(physim_shape_destroy(world, shape));
    assert_unknown(physim_joint_set_enabled(world, hinge, false));
    assert_unknown(physim_joint_destroy(world, gear));
    assert_false(physim_body_flag(world, old, PHYSIM_BODY_ENABLED));
    assert_unknown(physim_body_state(world, (PhysimBodyId){0, 0}, &state));
    assert_unknown(physim_body_state(world, (PhysimBodyId){UINT32_MAX, 0}, &state));
    assert_ok(physim_joint_destroy(world, slide));
    stage_steps(world, 1);
    physim_world_destroy(world);
}

// Spoils one field of a sound definition, and expects the call to refuse it.
#define assert_spoils(Type, sound, field, value, call)                                             \
    do {                                                                                           \
        Type def = sound;                                                                          \
        def.field = value;                                                                         \
        assert_invalid(call);                                                                      \
    } while (0)

TEST(bad_worlds_are_refused) {
    PhysimWorld *world = NULL;
    PhysimMethod method = physim_method(PHYSIM_PRESET_CLAMP);
    method.substeps = 0;
#define BAD_WORLD(field, value)                                                                    \
    assert_spoils(PhysimWorldDef, physim_world_def(), field, value,                                \
                  physim_world_create(&def, &world))
    BAD_WORLD(size, 4);
    BAD_WORLD(threads, 0);
    BAD_WORLD(threads, PHYSIM_MAX_THREADS + 1);
    BAD_WORLD(gravity.x, NAN);
    BAD_WORLD(restitution_threshold, -1);
    BAD_WORLD(method, &method);
    assert_invalid(physim_world_create(NULL, &world));
    PhysimWorldDef foreign = physim_world_def();
    foreign.simd = physim_simd_available(PHYSIM_SIMD_NEON) ? PHYSIM_SIMD_SSE2 : PHYSIM_SIMD_NEON;
    assert_int_equal(physim_world_create(&foreign, &world), PHYSIM_UNSUPPORTED);
    assert_null(world);
}

static void refuse_bodies_and_shapes(PhysimWorld *world, PhysimBodyId body) {
    PhysimBodyId made;
#define BAD_BODY(field, value)                                                                     \
    assert_spoils(PhysimBodyDef, physim_body_def(), field, value,                                  \
                  physim_body_create(world, &def, &made))
    BAD_BODY(type, 3);
    BAD_BODY(state.position.y, INFINITY);
    BAD_BODY(state.angular_velocity, NAN);
    BAD_BODY(linear_damping, -1);
    BAD_BODY(has_mass, true);

    const PhysimVec2 bow_tie[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    const uint32_t triangle[] = {0, 1, 4};
    PhysimShapeDef box = stage_box(1, 1);
    box.vertices = bow_tie;
    box.vertex_count = COUNT_OF(bow_tie);
    box.triangles = triangle;
    box.triangle_count = 1;
#define BAD_SHAPE(field, value)                                                                    \
    assert_spoils(PhysimShapeDef, box, field, value, physim_shape_create(world, body, &def, NULL))
    BAD_SHAPE(extent.x, 0);
    BAD_SHAPE(friction, NAN);
    BAD_SHAPE(density, -1);
    BAD_SHAPE(type, PHYSIM_SHAPE_CIRCLE);
    BAD_SHAPE(type, PHYSIM_SHAPE_SEGMENT);
    BAD_SHAPE(type, PHYSIM_SHAPE_POLYGON);
    BAD_SHAPE(type, PHYSIM_SHAPE_HEIGHTFIELD);
    BAD_SHAPE(type, PHYSIM_SHAPE_MESH);
    assert_non_null(strstr(physim_world_error(world), "a vertex that the mesh does not have"));
}

static void refuse_joints(PhysimWorld *world, PhysimBodyId body, PhysimJointId weld) {
    PhysimJointDef slide = physim_joint_def(PHYSIM_JOINT_PRISMATIC);
    slide.b = body;
    slide.has_limits = true;
#define BAD_JOINT(field, value)                                                                    \
    assert_spoils(PhysimJointDef, slide, field, value, physim_joint_create(world, &def, NULL))
    BAD_JOINT(a, body);
    BAD_JOINT(axis.x, 0);
    BAD_JOINT(lower, 1);
    BAD_JOINT(upper, NAN);
    BAD_JOINT(spring_hz, -1);
    BAD_JOINT(type, PHYSIM_JOINT_WELD);
    const PhysimJointDef gear = gear_of(weld, weld);
    assert_invalid(physim_joint_create(world, &gear, NULL));
    assert_invalid(physim_joint_set_limits(world, weld, 0, 1));
    assert_invalid(physim_joint_set_motor_speed(world, weld, 1));
}

TEST(a_refused_call_changes_nothing) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
    const PhysimJointId weld = pin(world, PHYSIM_JOINT_WELD, body);
    stage_steps(world, 60);
    uint8_t snapshots[2][4096] = {{0}};
    size_t size = 0;
    assert_ok(physim_world_save(world, snapshots[0], sizeof snapshots[0], &size));

    refuse_bodies_and_shapes(world, body);
    refuse_joints(world, body, weld);
    assert_invalid(physim_world_step(world, 0));
    assert_invalid(physim_world_step(world, NAN));
    assert_invalid(physim_world_set_gravity(world, (PhysimVec2){0, INFINITY}));
    assert_invalid(physim_world_rewind(world, NULL));
    assert_invalid(physim_body_teleport(world, body, (PhysimVec2){0, 0}, NAN));
    assert_invalid(physim_body_apply_impulse(world, body, (PhysimVec2){1e300, 0}, NULL));
    assert_invalid(physim_body_set_flag(world, body, PHYSIM_BODY_AWAKE, false));
    assert_invalid(physim_body_set_flag(world, body, PHYSIM_BODY_CCD_ACTIVE, true));

    assert_ok(physim_world_save(world, snapshots[1], sizeof snapshots[1], &size));
    assert_memory_equal(snapshots[0], snapshots[1], size);
    physim_world_destroy(world);
}

TEST(a_later_releases_definition_is_taken_if_it_uses_nothing_new) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    struct {
        PhysimBodyDef def;
        double added;
    } later = {physim_body_def(), 0};
    later.def.size = sizeof later;
    PhysimBodyId body;
    assert_ok(physim_body_create(world, &later.def, &body));
    later.added = 1;
    assert_invalid(physim_body_create(world, &later.def, &body));
    physim_world_destroy(world);
}

TEST(an_overflow_names_its_body_and_can_be_undone) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        PhysimWorld *world = stage_world(preset, 10);
        stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
        PhysimShapeDef mote = stage_circle(1e-7);
        mote.density = 1e-15;
        const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 9, 0, mote);
        PhysimCheckpoint *checkpoint = NULL;
        assert_ok(physim_world_checkpoint(world, &checkpoint));
        assert_ok(physim_body_set_force(world, body, (PhysimVec2){1e15, 0}));
        for (int i = 0; i < 2; i++) {
            assert_int_equal(physim_world_step(world, STAGE_DT), PHYSIM_NOT_FINITE);
            assert_int_equal(physim_world_failed_body(world).index, body.index);
            assert_near(stage_state(world, body).position.x, 9, 0);
        }
        assert_ok(physim_world_rewind(world, checkpoint));
        stage_steps(world, 1);
        physim_checkpoint_destroy(checkpoint);
        physim_world_destroy(world);
    }
}

TEST(a_heap_on_one_spot_is_too_large) {
    PhysimWorld *world = stage_world(PHYSIM_PRESET_GUARDED, 10);
    for (int i = 0; i < 1200; i++) {
        stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(1));
    }
    assert_int_equal(physim_world_step(world, STAGE_DT), PHYSIM_TOO_LARGE);
    assert_non_null(strstr(physim_world_error(world), "one spot"));
    physim_world_destroy(world);
}

TEST(shapes_added_together_give_the_bits_of_shapes_added_in_turn) {
    PhysimShapeDef boxes[7];
    const PhysimShapeDef *defs[COUNT_OF(boxes)];
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        boxes[i] = stage_box(0.3, 0.1 * (double)(i + 1));
        boxes[i].center = (PhysimVec2){0.3 * (double)i, 0.07};
        defs[i] = &boxes[i];
    }
    boxes[6].density = -1;
    PhysimBodyState ends[2];
    for (int together = 0; together < 2; together++) {
        PhysimWorld *world = stage_world(PHYSIM_PRESET_CLAMP, 10);
        stage_floor(world);
        const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 1, stage_circle(0.1));
        PhysimShapeId ids[COUNT_OF(boxes)];
        size_t added = 0;
        if (together) {
            assert_invalid(physim_shapes_create(world, body, defs, COUNT_OF(defs), ids, &added));
        }
        for (; !together && added < 6; added++) {
            assert_ok(physim_shape_create(world, body, defs[added], &ids[added]));
        }
        assert_int_equal(added, 6);
        assert_int_equal(ids[5].index, 7);
        stage_steps(world, 60);
        ends[together] = stage_state(world, body);
        physim_world_destroy(world);
    }
    assert_between(ends[0].position.y, 0, 0.5);
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_destroyed_objects_id_is_refused_though_its_slot_is_used_again),
        cmocka_unit_test(bad_worlds_are_refused),
        cmocka_unit_test(a_refused_call_changes_nothing),
        cmocka_unit_test(a_later_releases_definition_is_taken_if_it_uses_nothing_new),
        cmocka_unit_test(an_overflow_names_its_body_and_can_be_undone),
        cmocka_unit_test(a_heap_on_one_spot_is_too_large),
        cmocka_unit_test(shapes_added_together_give_the_bits_of_shapes_added_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
