// Sleeping, and all that wakes a sleeper.
#include "support/stage.h"

// Two boxes stacked on a kinematic shelf, and a third far off on the floor, all asleep.
typedef struct Yard {
    PhysimWorld *world;
    PhysimBodyId floor, shelf, lower, upper, apart;
    PhysimShapeId board;
} Yard;

static Yard sleeping_yard(PhysimPreset preset) {
    Yard yard = {.world = stage_world(preset, 10)};
    yard.floor = stage_floor(yard.world);
    yard.shelf = stage_body(yard.world, PHYSIM_BODY_KINEMATIC, 0, 4.9, stage_circle(0.01));
    const PhysimShapeDef board = stage_box(3, 0.2);
    assert_ok(physim_shape_create(yard.world, yard.shelf, &board, &yard.board));
    yard.lower = stage_body(yard.world, PHYSIM_BODY_DYNAMIC, 0.7, 5.5, stage_box(1, 1));
    yard.upper = stage_body(yard.world, PHYSIM_BODY_DYNAMIC, 0.7, 6.5, stage_box(1, 1));
    yard.apart = stage_body(yard.world, PHYSIM_BODY_DYNAMIC, 20, 0.5, stage_box(1, 1));
    stage_steps(yard.world, 90);
    assert_int_equal(physim_world_count(yard.world, PHYSIM_COUNT_AWAKE), 0);
    return yard;
}

static bool is_awake(const Yard *yard, PhysimBodyId body) {
    return physim_body_flag(yard->world, body, PHYSIM_BODY_AWAKE);
}

TEST(a_sleeping_world_does_no_work_and_keeps_its_contacts) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        const Yard yard = sleeping_yard(preset);
        const PhysimBodyState before = stage_state(yard.world, yard.upper);
        stage_steps(yard.world, 1);
        size_t moved = 1;
        moved = physim_world_read_moved(yard.world, NULL, NULL);
        assert_int_equal(moved, 0);
        for (PhysimCounter work = PHYSIM_COUNT_SOLVES; work <= PHYSIM_COUNT_SUBSTEPS; work++) {
            assert_int_equal(physim_world_count(yard.world, work), 0);
        }
        assert_int_equal(physim_world_count(yard.world, PHYSIM_COUNT_CONTACTS), 3);

        assert_ok(physim_body_set_flag(yard.world, yard.lower, PHYSIM_BODY_AWAKE, true));
        assert_true(is_awake(&yard, yard.upper) && !is_awake(&yard, yard.apart));
        stage_steps(yard.world, 1);
        assert_int_equal(stage_events(yard.world, PHYSIM_EVENT_CONTACT_BEGIN, NULL), 0);
        assert_int_equal(stage_events(yard.world, PHYSIM_EVENT_CONTACT_END, NULL), 0);
        assert_near(stage_state(yard.world, yard.upper).position.y, before.position.y, 1e-4);
        physim_world_destroy(yard.world);
    }
}

typedef enum Removal {
    DESTROY_SHELF,
    DESTROY_BOARD,
    DISABLE_SHELF,
    TELEPORT_SHELF,
    LOWER_SHELF,
    DESTROY_BOX,
    REMOVALS,
} Removal;

static PhysimStatus remove_support(const Yard *yard, Removal removal) {
    switch (removal) {
    case DESTROY_SHELF:
        return physim_body_destroy(yard->world, yard->shelf);
    case DESTROY_BOARD:
        return physim_shape_destroy(yard->world, yard->board);
    case DISABLE_SHELF:
        return physim_body_set_flag(yard->world, yard->shelf, PHYSIM_BODY_ENABLED, false);
    case TELEPORT_SHELF:
        return physim_body_teleport(yard->world, yard->shelf, (PhysimVec2){-9, 9}, 0);
    case LOWER_SHELF:
        return physim_body_set_velocity(yard->world, yard->shelf, (PhysimVec2){0, -9}, 0);
    default:
        return physim_body_destroy(yard->world, yard->lower);
    }
}

TEST(a_stack_falls_freely_when_its_support_goes) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        for (Removal removal = 0; removal < REMOVALS; removal++) {
            const Yard yard = sleeping_yard(preset);
            assert_ok(remove_support(&yard, removal));
            stage_steps(yard.world, 18);
            assert_near(stage_state(yard.world, yard.upper).velocity.y, -3, 0.02);
            assert_false(is_awake(&yard, yard.apart));
            physim_world_destroy(yard.world);
        }
    }
}

TEST(a_blow_wakes_the_whole_island) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        const Yard yard = sleeping_yard(preset);
        const PhysimBodyId ball =
            stage_body(yard.world, PHYSIM_BODY_DYNAMIC, -1, 6.8, stage_circle(0.5));
        stage_throw(yard.world, ball, 6, 0);
        stage_steps(yard.world, 3);
        assert_false(is_awake(&yard, yard.lower));
        stage_steps(yard.world, 7);
        assert_true(is_awake(&yard, yard.lower) && !is_awake(&yard, yard.apart));
        assert_between(stage_state(yard.world, yard.upper).velocity.x, 1, 3);
        physim_world_destroy(yard.world);
    }
}

TEST(gravity_a_held_force_and_a_joint_wake_bodies) {
    const Yard yard = sleeping_yard(PHYSIM_PRESET_GUARDED);
    assert_ok(physim_body_set_force(yard.world, yard.apart, (PhysimVec2){0.1, 0}));
    stage_steps(yard.world, 90);
    assert_true(is_awake(&yard, yard.apart) && !is_awake(&yard, yard.lower));

    PhysimJointDef rope = physim_joint_def(PHYSIM_JOINT_DISTANCE);
    rope.a = yard.apart;
    rope.b = yard.upper;
    rope.has_limits = true;
    rope.upper = 99;
    PhysimJointId joint;
    assert_ok(physim_joint_create(yard.world, &rope, &joint));
    stage_steps(yard.world, 90);
    assert_true(is_awake(&yard, yard.lower));
    assert_ok(physim_joint_set_enabled(yard.world, joint, false));
    stage_steps(yard.world, 90);
    assert_false(is_awake(&yard, yard.lower));

    assert_ok(physim_world_set_gravity(yard.world, (PhysimVec2){0, 10}));
    stage_steps(yard.world, 6);
    assert_near(stage_state(yard.world, yard.upper).velocity.y, 1, 0.02);
    physim_world_destroy(yard.world);
}

TEST(a_disabled_body_neither_moves_nor_collides_and_keeps_its_velocity) {
    const Yard yard = sleeping_yard(PHYSIM_PRESET_GUARDED);
    stage_throw(yard.world, yard.lower, 2, 0);
    assert_ok(physim_body_set_flag(yard.world, yard.lower, PHYSIM_BODY_ENABLED, false));
    stage_steps(yard.world, 90);
    assert_near(stage_state(yard.world, yard.upper).position.y, 5.5, 0.01);
    assert_near(stage_state(yard.world, yard.lower).position.x, 0.7, 0.01);
    assert_ok(physim_body_destroy(yard.world, yard.upper));
    assert_ok(physim_body_set_flag(yard.world, yard.lower, PHYSIM_BODY_ENABLED, true));
    stage_steps(yard.world, 1);
    assert_near(stage_state(yard.world, yard.lower).velocity.x, 1.9, 0.05);
    physim_world_destroy(yard.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sleeping_world_does_no_work_and_keeps_its_contacts),
        cmocka_unit_test(a_stack_falls_freely_when_its_support_goes),
        cmocka_unit_test(a_blow_wakes_the_whole_island),
        cmocka_unit_test(gravity_a_held_force_and_a_joint_wake_bodies),
        cmocka_unit_test(a_disabled_body_neither_moves_nor_collides_and_keeps_its_velocity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
