// Four small games, written with the public API as its manual says.
#include "engine/common/memory.h"
#include "math/dvec.h"
#include "support/stage.h"

enum {
    LEDGE = 2, // a category
};

static PhysimShapeId first_shape(const PhysimWorld *world, PhysimBodyId body) {
    PhysimShapeId shape;
    assert_int_equal(physim_body_shapes(world, body, &shape, 1), 1);
    return shape;
}

// Steps until there is an event of that type, which must come within four seconds.
static PhysimEvent await_event(PhysimWorld *world, PhysimEventType type) {
    PhysimEvent event = {0};
    int found = 0;
    for (int step = 0; step < 240 && found == 0; step++) {
        stage_steps(world, 1);
        found = stage_events(world, type, &event);
    }
    assert_int_not_equal(found, 0);
    return event;
}

static bool stands_on(PhysimWorld *world, PhysimBodyId hero, PhysimBodyId ground) {
    PhysimContact contacts[16];
    for (size_t i = physim_body_contacts(world, hero, contacts, 16); i-- > 0;) {
        if (contacts[i].normal.y < -0.7) {
            return physim_same_body(contacts[i].body_b, ground);
        }
    }
    return false;
}

static PhysimBodyId add_hero(PhysimWorld *world) {
    PhysimShapeDef capsule = physim_shape_def(PHYSIM_SHAPE_CAPSULE);
    capsule.a.y = capsule.radius = 0.3; // its feet are at its origin
    capsule.b.y = 1.3;
    const PhysimBodyId hero = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, capsule);
    assert_ok(physim_body_set_flag(world, hero, PHYSIM_BODY_FIXED_ROTATION, true));
    return hero;
}

TEST(a_hero_jumps_through_a_ledge_rides_it_and_drops_off) {
    PhysimWorld *world = stage_game_world(NULL, 10);
    const PhysimBodyId floor = stage_floor(world);
    const PhysimBodyId hero = add_hero(world);
    PhysimShapeDef shape = stage_box(4, 0.2);
    shape.one_way.y = 1;
    shape.filter.category = LEDGE;
    const PhysimBodyId ledge = stage_body(world, PHYSIM_BODY_STATIC, 0, 1.9, shape);
    shape = stage_circle(0.2);
    shape.sensor = true;
    const PhysimBodyId coin = stage_body(world, PHYSIM_BODY_STATIC, 0, 4, shape);
    stage_steps(world, 90);
    assert_true(stands_on(world, hero, floor));

    stage_throw(world, hero, 0, 7.5);
    assert_true(physim_same_body(await_event(world, PHYSIM_EVENT_SENSOR_BEGIN).body_a, coin));
    assert_false(stands_on(world, hero, ledge));
    assert_ok(physim_body_destroy(world, coin));
    assert_true(physim_same_body(await_event(world, PHYSIM_EVENT_SENSOR_END).body_a, coin));
    assert_near(await_event(world, PHYSIM_EVENT_HIT).size, sqrt(7.5 * 7.5 - 2 * 10 * 2), 0.2);
    assert_true(stands_on(world, hero, ledge));

    assert_ok(physim_body_set_type(world, ledge, PHYSIM_BODY_KINEMATIC));
    for (int step = 1; step <= 120; step++) {
        const double eased = (1 - cos(TRIG_PI * step / 120)) / 2;
        assert_ok(physim_body_set_velocity_to_reach(world, ledge, (DVec){3 * eased, 1.9 + eased}, 0,
                                                    STAGE_DT));
        stage_steps(world, 1);
        assert_true(stands_on(world, hero, ledge));
    }
    stage_throw(world, ledge, 0, 0);
    assert_near(stage_state(world, hero).position.x, 3, 0.02);

    assert_ok(physim_shape_set_filter(world, first_shape(world, hero),
                                      (PhysimFilter){1, ~(uint32_t)LEDGE, 0}));
    stage_steps(world, 12);
    assert_ok(
        physim_shape_set_filter(world, first_shape(world, hero), (PhysimFilter){1, UINT32_MAX, 0}));
    stage_steps(world, 120);
    assert_true(stands_on(world, hero, floor));
    assert_ok(physim_shape_set_surface_speed(world, first_shape(world, floor), -2));
    stage_steps(world, 60);
    assert_near(stage_state(world, hero).velocity.x, -2, 0.01);
    physim_world_destroy(world);
}

TEST(a_hero_who_runs_over_tiles_is_on_the_ground_at_every_step) {
    PhysimWorld *world = stage_game_world(NULL, 25);
    const PhysimBodyId hero = add_hero(world);
    const PhysimBodyId tiles = stage_body(world, PHYSIM_BODY_STATIC, 0, -0.5, stage_box(1, 1));
    for (int i = 1; i < 20; i++) {
        PhysimShapeDef tile = stage_box(1, 1);
        tile.center.x = i;
        assert_ok(physim_shape_create(world, tiles, &tile, NULL));
    }
    for (int step = 0; step < 120; step++) {
        stage_throw(world, hero, 8, stage_state(world, hero).velocity.y);
        stage_steps(world, 1);
        assert_true(stands_on(world, hero, tiles));
        assert_int_equal(stage_events(world, PHYSIM_EVENT_HIT, NULL), 0);
    }
    assert_between(stage_state(world, hero).position.x, 15.5, 16);
    physim_world_destroy(world);
}

TEST(a_pool_shot_goes_where_its_aiming_line_says) {
    static const DVec cushions[] = {{-1.3, -0.65}, {1.3, -0.65}, {1.3, 0.65}, {-1.3, 0.65}};
    PhysimWorld *world = stage_game_world(NULL, 0);
    PhysimShapeDef table = physim_shape_def(PHYSIM_SHAPE_CHAIN);
    table.vertices = cushions;
    table.vertex_count = COUNT_OF(cushions);
    table.loop = true;
    PhysimShapeDef ball = stage_circle(0.03);
    ball.friction = 0;
    ball.restitution = 1;
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, table);
    const PhysimBodyId cue = stage_body(world, PHYSIM_BODY_DYNAMIC, -0.8, 0, ball);
    const PhysimBodyId red = stage_body(world, PHYSIM_BODY_DYNAMIC, 0.5, 0.03, ball);
    stage_steps(world, 60);

    PhysimQuery query = physim_query();
    query.except = cue;
    PhysimHit aim[3];
    size_t count = 0;
    assert_ok(physim_world_cast_shape_all(world, &ball, (DVec){-0.8, 0}, 0, (DVec){9, 0}, &query,
                                          aim, 3, &count));
    assert_int_equal(count, 2);
    assert_true(physim_same_body(aim[0].body, red));
    stage_throw(world, cue, 8, 0);
    const PhysimEvent click = await_event(world, PHYSIM_EVENT_HIT);
    assert_near(dvec_distance(click.point, aim[0].point), 0, 0.002);
    assert_near(click.size, 8 * cos(TRIG_PI / 6), 0.1);
    assert_near(dvec_dot(dvec_unit(stage_state(world, red).velocity), aim[0].normal), -1, 1e-3);

    // Along a cushion and into the next, which is part of the same shape.
    assert_ok(physim_body_destroy(world, red));
    assert_ok(physim_body_teleport(world, cue, (DVec){0, -0.62}, 0));
    assert_ok(physim_body_apply_force(world, cue, (DVec){0, -0.01}, NULL));
    stage_throw(world, cue, 5, 0);
    const PhysimEvent thud = await_event(world, PHYSIM_EVENT_HIT);
    assert_near(thud.size, 5, 0.01);
    assert_near(thud.point.x, 1.3, 0.002);
    assert_ok(physim_body_set_damping(world, cue, 2, 2));
    stage_steps(world, 300);
    assert_int_equal(physim_world_count(world, PHYSIM_COUNT_AWAKE), 0);
    physim_world_destroy(world);
}

TEST(a_bridge_bears_its_load_until_that_is_made_too_heavy) {
    PhysimWorld *world = stage_game_world(NULL, 10);
    const PhysimBodyId deck = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_box(8, 0.5));
    const PhysimBodyId lorry = stage_body(world, PHYSIM_BODY_DYNAMIC, 2, 0.75, stage_box(2, 1));
    PhysimJointId cables[2];
    for (int i = 0; i < 2; i++) {
        PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_DISTANCE);
        def.b = deck;
        def.anchor_b.x = def.anchor_a.x = i == 0 ? -4 : 4;
        def.anchor_a.y = def.length = 5;
        def.break_force = 200;
        assert_ok(physim_joint_create(world, &def, &cables[i]));
    }
    for (int mass = 4; mass <= 20; mass += 8) {
        assert_ok(physim_body_set_mass(world, lorry, &(double){mass}, NULL, NULL));
        stage_steps(world, 90);
        for (int i = 0; i < 2; i++) {
            PhysimReaction reaction;
            assert_ok(physim_joint_reaction(world, cables[i], &reaction));
            assert_near(reaction.force.y, 20 + (i == 0 ? 2.5 : 7.5) * mass, 1);
        }
    }
    assert_ok(physim_body_set_mass(world, lorry, &(double){28}, NULL, NULL));
    assert_true(physim_same_joint(await_event(world, PHYSIM_EVENT_JOINT_BREAK).joint, cables[1]));
    assert_false(physim_joint_is_enabled(world, cables[1]));
    stage_steps(world, 60);
    assert_between(stage_state(world, lorry).position.y, -9, -2);
    physim_world_destroy(world);
}

// A shell passes through the tank that fired it, since they share a user value.
static bool are_foes(void *world, PhysimShapeId a, PhysimShapeId b) {
    const uint64_t team = physim_body_user(world, physim_shape_body(world, a));
    return team == 0 || team != physim_body_user(world, physim_shape_body(world, b));
}

static PhysimEvent fly(PhysimWorld *world, PhysimBodyId shell, double wind) {
    PhysimEvent hit = {0};
    for (int step = 0; step < 240 && !stage_events(world, PHYSIM_EVENT_HIT, &hit); step++) {
        assert_ok(physim_body_apply_force(world, shell, (DVec){wind, 0}, NULL));
        stage_steps(world, 1);
    }
    return hit;
}

TEST(a_shell_lands_where_it_did_in_a_trial_and_digs_a_crater) {
    double heights[61] = {0};
    PhysimWorld *world = stage_game_world(NULL, 10);
    PhysimShapeDef terrain = physim_shape_def(PHYSIM_SHAPE_HEIGHTFIELD);
    terrain.heights = heights;
    terrain.height_count = COUNT_OF(heights);
    terrain.spacing = 1;
    assert_ok(physim_world_set_pair_filter(world, are_foes, world));
    const PhysimBodyId ground = stage_body(world, PHYSIM_BODY_STATIC, 0, 0, terrain);
    const PhysimBodyId tank = stage_body(world, PHYSIM_BODY_DYNAMIC, 5, 0.5, stage_box(2, 1));
    const PhysimBodyId foe = stage_body(world, PHYSIM_BODY_DYNAMIC, 39, 0.5, stage_box(1, 1));
    stage_steps(world, 60);
    const PhysimBodyId shell = stage_body(world, PHYSIM_BODY_DYNAMIC, 5, 0.1, stage_circle(0.1));
    assert_ok(physim_body_set_mass(world, shell, &(double){2}, NULL, NULL));
    assert_ok(physim_body_set_user(world, tank, 1));
    assert_ok(physim_body_set_user(world, shell, 1));
    stage_throw(world, shell, 18, 10);

    PhysimCheckpoint *checkpoint = NULL;
    assert_ok(physim_world_checkpoint(world, &checkpoint));
    const PhysimEvent trial = fly(world, shell, -4);
    assert_ok(physim_world_rewind(world, checkpoint));
    const PhysimEvent hit = fly(world, shell, -4);
    assert_near(hit.point.x, trial.point.x, 0);
    assert_near(hit.point.x, 5 + 18 * 2 - 2.0 * 2 * 2 / 2, 0.1);
    assert_false(physim_body_flag(world, tank, PHYSIM_BODY_AWAKE));

    assert_ok(physim_body_destroy(world, shell));
    assert_ok(physim_world_explode(world, hit.point, 3, 2, UINT32_MAX));
    assert_between(stage_state(world, foe).velocity.x, 0.5, 1.1);
    for (int i = 34; i <= 42; i++) {
        heights[i] = -2;
    }
    assert_ok(physim_shape_destroy(world, first_shape(world, ground)));
    assert_ok(physim_shape_create(world, ground, &terrain, NULL));
    stage_steps(world, 120);
    assert_near(stage_state(world, foe).position.y, -1.5, 0.02);
    assert_near(stage_state(world, tank).position.y, 0.5, 0.02);
    physim_checkpoint_destroy(checkpoint);
    physim_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hero_jumps_through_a_ledge_rides_it_and_drops_off),
        cmocka_unit_test(a_hero_who_runs_over_tiles_is_on_the_ground_at_every_step),
        cmocka_unit_test(a_pool_shot_goes_where_its_aiming_line_says),
        cmocka_unit_test(a_bridge_bears_its_load_until_that_is_made_too_heavy),
        cmocka_unit_test(a_shell_lands_where_it_did_in_a_trial_and_digs_a_crater),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
