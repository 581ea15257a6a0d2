// Hits, a body's contacts, filters and the ends of what is destroyed, under every method.
#include "support/every_method.h"

#include <math.h>

typedef struct Hits {
    int count;
    PhysimEvent last;
} Hits;

static Hits watch(PhysimWorld *world, int steps) {
    Hits hits = {0};
    for (int step = 0; step < steps; step++) {
        stage_steps(world, 1);
        hits.count += stage_events(world, PHYSIM_EVENT_HIT, &hits.last);
    }
    return hits;
}

static double mass_of(const PhysimWorld *world, PhysimBodyId body) {
    PhysimMass mass;
    assert_ok(physim_body_mass(world, body, &mass));
    return mass.mass;
}

TEST(a_ball_that_slides_along_a_chain_hits_its_wall_once) {
    static const PhysimVec2 corner[] = {{5, 3}, {5, 0}, {0, 0}, {-5, 0}};
    FOR_EACH_METHOD (method) {
        for (int phase = 0; phase < 8; phase++) {
            PhysimWorld *world = method_world(method, 10);
            PhysimShapeDef chain = physim_shape_def(PHYSIM_SHAPE_CHAIN);
            chain.vertices = corner;
            chain.vertex_count = 4;
            chain.friction = 0;
            stage_body(world, PHYSIM_BODY_STATIC, 0, 0, chain);
            const PhysimBodyId ball =
                stage_body(world, PHYSIM_BODY_DYNAMIC, 1 + phase / 48.0, 0.5, stage_circle(0.5));
            stage_throw(world, ball, 10, 0);
            const Hits hits = watch(world, 40);
            assert_int_equal(hits.count, 1);
            assert_near(hits.last.size, 10, 0.01);
            assert_near(hits.last.normal.x, -1, 1e-3);
            assert_near(hits.last.point.x, 5, 0.1);
            assert_near(hits.last.point.y, 0.5, 0.02);
            assert_memory_equal(&hits.last.body_b, &ball, sizeof ball);
            physim_world_destroy(world);
        }
    }
}

TEST(a_box_that_lands_flat_is_one_hit_above_the_speed_and_none_below) {
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < 12; i++) {
            static const double speeds[] = {0.95, 1.05, 8};
            const double speed = speeds[i % 3];
            PhysimWorld *world = method_world(method, 0);
            stage_floor(world);
            PhysimShapeDef shape = stage_box(1, 1);
            shape.restitution = i >= 6 ? 0.5 : 0;
            const PhysimBodyId box =
                stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.7 + 0.003 * i, shape);
            stage_throw(world, box, 0, -speed);
            const Hits hits = watch(world, 30);
            assert_int_equal(hits.count, speed > 1);
            assert_near(hits.last.size, speed > 1 ? speed : 0, 1e-3);
            physim_world_destroy(world);
        }
    }
}

TEST(every_bounce_within_a_step_is_a_hit_in_order_of_time) {
    static const PhysimVec2 room[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int toi = 0; toi < 2; toi++) {
        PhysimWorld *world = method_world(toi ? PHYSIM_PRESET_TOI : PHYSIM_PRESET_GUARDED, 0);
        PhysimShapeDef walls = physim_shape_def(PHYSIM_SHAPE_CHAIN);
        walls.vertices = room;
        walls.vertex_count = 4;
        walls.loop = true;
        walls.restitution = 0.9;
        stage_body(world, PHYSIM_BODY_STATIC, 0, 0, walls);
        stage_throw(world, stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_circle(0.5)), 300, 0);
        assert_int_equal(watch(world, 1).count, 4);
        size_t count = 0;
        const PhysimEvent *hits = physim_world_events(world, &count);
        hits += count - 4;
        for (int i = 0; i < 4; i++) {
            assert_near(hits[i].size, 300 * pow(0.9, i), 0.01);
            assert_near(hits[i].point.x, i % 2 ? -1 : 1, 0.02);
        }
        physim_world_destroy(world);
    }
}

TEST(the_contacts_of_a_stack_bear_its_weight_awake_and_asleep) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        const PhysimBodyId floor = stage_floor(world);
        const PhysimBodyId box = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.5, stage_box(2, 1));
        stage_body(world, PHYSIM_BODY_DYNAMIC, 0.5, 1.5, stage_box(1, 1));
        assert_ok(physim_world_set_gravity(world, (PhysimVec2){1, -10}));
        for (int look = 0; look < 2; look++) {
            stage_steps(world, look == 0 ? 28 : 100);
            PhysimContact found[3];
            assert_int_equal(physim_body_contacts(world, box, NULL, 0), 2);
            assert_int_equal(physim_body_contacts(world, box, found, 1), 1);
            assert_int_equal(physim_body_contacts(world, box, found, 3), 2);
            assert_memory_equal(&found[0].body_a, &box, sizeof box);
            assert_memory_equal(&found[0].body_b, &floor, sizeof floor);
            assert_int_equal(found[0].point_count, 2);
            assert_near(found[0].normal.y, -1, 1e-4);
            assert_near(found[0].impulse, 30 * STAGE_DT, 0.01);
            assert_near(found[1].impulse, 10 * STAGE_DT, 0.01);
            assert_near(found[0].friction, 3, 0.2);
            // The weights and the sideways pull have a moment of 5 + 2.5 N·m about the middle.
            const int right = found[0].points[1].x > 0;
            assert_near(found[0].points[right].x, 1, 0.02);
            assert_near(found[0].forces[right], 18.75, 0.4);
            assert_near(found[0].forces[!right], 11.25, 0.4);
        }
        assert_ok(physim_body_teleport(world, box, (PhysimVec2){9, 9}, 0));
        assert_int_equal(physim_body_contacts(world, box, NULL, 0), 0);
        assert_int_equal(physim_body_contacts(world, (PhysimBodyId){0}, NULL, 0), 0);
        physim_world_destroy(world);
    }
}

TEST(the_impulses_of_a_landing_add_up_to_the_momentum_that_it_took) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 0);
        stage_floor(world);
        const PhysimBodyId box = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 1.03, stage_box(1, 1));
        const double speed = method_sweeps(method) ? 60 : 0.5;
        stage_throw(world, box, 0, -speed);
        double total = 0;
        for (int step = 0; step < 80; step++) {
            PhysimContact contact = {0};
            stage_steps(world, 1);
            physim_body_contacts(world, box, &contact, 1);
            total += physim_body_flag(world, box, PHYSIM_BODY_AWAKE) ? contact.impulse : 0;
        }
        assert_near(total / mass_of(world, box), speed + stage_state(world, box).velocity.y,
                    0.01 * speed);
        physim_world_destroy(world);
    }
}

static bool teams_differ(void *world, PhysimShapeId a, PhysimShapeId b) {
    return physim_shape_user(world, a) != physim_shape_user(world, b);
}

TEST(a_filter_or_a_veto_lets_a_resting_box_fall_and_a_shot_through) {
    FOR_EACH_METHOD (method) {
        for (int way = 0; way < 3; way++) {
            PhysimWorld *world = method_world(method, 10);
            stage_floor(world);
            const PhysimBodyId box =
                stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.5, stage_box(1, 1));
            const PhysimShapeId floor = {0, 1};
            const PhysimFilter all = physim_shape_def(PHYSIM_SHAPE_BOX).filter;
            if (way == 2) {
                assert_ok(physim_shape_set_user(world, floor, 7));
                assert_ok(physim_world_set_pair_filter(world, teams_differ, world));
            }
            stage_steps(world, 60);
            assert_false(physim_body_flag(world, box, PHYSIM_BODY_AWAKE));
            assert_ok(physim_shape_set_user(world, floor, 0));
            assert_ok(way == 1
                          ? physim_world_set_pair_filter(world, teams_differ, world)
                          : physim_shape_set_filter(world, floor, way ? all : (PhysimFilter){0}));
            const PhysimBodyId shot =
                stage_body(world, PHYSIM_BODY_DYNAMIC, 5, 1, stage_circle(0.1));
            stage_throw(world, shot, 0, -200);
            stage_steps(world, 1);
            assert_int_equal(stage_events(world, PHYSIM_EVENT_CONTACT_END, NULL), 1);
            stage_steps(world, 29);
            assert_near(stage_state(world, box).velocity.y, -5, 1e-3);
            assert_near(stage_state(world, shot).velocity.y, -205, 1e-2);
            physim_world_destroy(world);
        }
    }
}

TEST(what_is_destroyed_ends_its_contacts_and_overlaps_on_request) {
    for (int wanted = 0; wanted < 2; wanted++) {
        PhysimWorldDef def = physim_world_def();
        def.contact_events = true;
        def.destroy_events = wanted;
        PhysimWorld *world = NULL;
        assert_ok(physim_world_create(&def, &world));
        stage_floor(world);
        PhysimShapeDef zone = stage_circle(2);
        zone.sensor = true;
        stage_body(world, PHYSIM_BODY_STATIC, 0, 2.5, zone);
        const PhysimBodyId box = stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.5, stage_box(1, 1));
        stage_steps(world, 60);
        assert_ok(physim_body_destroy(world, box));
        stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0.5, stage_box(1, 1)); // in the same slots
        PhysimCheckpoint *checkpoint = NULL;
        assert_ok(physim_world_checkpoint(world, &checkpoint));
        for (int again = 0; again < 2; again++) {
            PhysimEvent end = {.body_b = box};
            assert_ok(physim_world_rewind(world, checkpoint));
            stage_steps(world, 1);
            assert_int_equal(stage_events(world, PHYSIM_EVENT_SENSOR_END, NULL), wanted);
            assert_int_equal(stage_events(world, PHYSIM_EVENT_CONTACT_END, &end), wanted);
            assert_int_equal(stage_events(world, PHYSIM_EVENT_CONTACT_BEGIN, NULL), 1);
            assert_memory_equal(&end.body_b, &box, sizeof box);
            stage_steps(world, 1);
            assert_int_equal(stage_events(world, PHYSIM_EVENT_CONTACT_END, NULL), 0);
        }
        physim_checkpoint_destroy(checkpoint);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        METHOD_TEST(a_ball_that_slides_along_a_chain_hits_its_wall_once),
        METHOD_TEST(a_box_that_lands_flat_is_one_hit_above_the_speed_and_none_below),
        cmocka_unit_test(every_bounce_within_a_step_is_a_hit_in_order_of_time),
        METHOD_TEST(the_contacts_of_a_stack_bear_its_weight_awake_and_asleep),
        METHOD_TEST(the_impulses_of_a_landing_add_up_to_the_momentum_that_it_took),
        METHOD_TEST(a_filter_or_a_veto_lets_a_resting_box_fall_and_a_shot_through),
        cmocka_unit_test(what_is_destroyed_ends_its_contacts_and_overlaps_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
