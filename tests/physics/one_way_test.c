// One-way shapes, under every method.
#include "support/every_method.h"

#include <math.h>

typedef enum Ledge {
    LEDGE_SEGMENT,
    LEDGE_BOX,
    LEDGE_CHAIN,
    LEDGE_CONCAVE,
    LEDGE_TILES,
    LEDGES,
} Ledge;

typedef enum Hero {
    HERO_BOX,
    HERO_BALL,
    HERO_CAPSULE,
    HERO_STACKED, // a head on a body
    HEROES,
} Hero;

// It runs from x = −2·size to 2·size, and its top is at y = 0.
static PhysimBodyId add_ledge(PhysimWorld *world, Ledge kind, PhysimBodyType type, double size) {
    static const PhysimVec2 outline[] = {{2, 0},  {1, 0},     {0, 0},    {-1, 0},
                                         {-2, 0}, {-2, -0.5}, {0, -0.1}, {2, -0.5}};
    PhysimVec2 vertices[8];
    for (int i = 0; i < 8; i++) {
        vertices[i] = (PhysimVec2){size * outline[i].x, size * outline[i].y};
    }
    static const PhysimShapeType types[] = {PHYSIM_SHAPE_SEGMENT, PHYSIM_SHAPE_BOX,
                                            PHYSIM_SHAPE_CHAIN, PHYSIM_SHAPE_POLYGON,
                                            PHYSIM_SHAPE_BOX};
    PhysimShapeDef shape = physim_shape_def(types[kind]);
    shape.one_way.y = 3;
    shape.friction = 0;
    shape.a = vertices[0];
    shape.b = vertices[4];
    shape.vertices = vertices;
    shape.vertex_count = kind == LEDGE_CHAIN ? 5 : 8;
    shape.extent = (PhysimVec2){(kind == LEDGE_TILES ? 1 : 4) * size, 0.4 * size};
    shape.center = (PhysimVec2){kind == LEDGE_TILES ? -1.5 * size : 0, -0.2 * size};
    const PhysimBodyId body = stage_body(world, type, 0, 0, shape);
    for (int tile = 1; tile < 4 && kind == LEDGE_TILES; tile++) {
        shape.center.x += size;
        assert_ok(physim_shape_create(world, body, &shape, NULL));
    }
    return body;
}

// It is `size` tall, and its origin is under its feet.
static PhysimBodyId add_hero(PhysimWorld *world, Hero kind, double x, double y, double size) {
    PhysimBodyDef def = physim_body_def();
    def.fixed_rotation = true;
    def.bullet = true;
    def.state.position = (PhysimVec2){x, y};
    PhysimBodyId body;
    assert_ok(physim_body_create(world, &def, &body));
    PhysimShapeDef shape = kind == HERO_BALL      ? stage_circle(size / 2)
                           : kind == HERO_CAPSULE ? physim_shape_def(PHYSIM_SHAPE_CAPSULE)
                           : kind == HERO_BOX     ? stage_box(size / 2, size)
                                                  : stage_box(size / 2, size / 2);
    shape.friction = 0;
    shape.center.y = kind == HERO_STACKED ? size / 4 : size / 2;
    if (kind == HERO_CAPSULE) {
        shape.a.y = shape.radius = size / 4;
        shape.b.y = 0.75 * size;
    }
    assert_ok(physim_shape_create(world, body, &shape, NULL));
    shape.center.y += size / 2;
    if (kind == HERO_STACKED) {
        assert_ok(physim_shape_create(world, body, &shape, NULL));
    }
    return body;
}

// Steps a world, and checks that nothing but gravity moves the body.
static void assert_flies_free(PhysimWorld *world, PhysimBodyId body, double gravity, int steps) {
    for (int step = 0; step < steps; step++) {
        const PhysimBodyState before = stage_state(world, body);
        stage_steps(world, 1);
        const PhysimBodyState after = stage_state(world, body);
        const double slack = 1e-5 * (1 + hypot(before.velocity.x, before.velocity.y));
        const double rise = (after.position.y - before.position.y) / STAGE_DT;
        assert_near(after.velocity.x, before.velocity.x, slack);
        assert_near(after.velocity.y, before.velocity.y - gravity * STAGE_DT, slack);
        assert_near((after.position.x - before.position.x) / STAGE_DT, before.velocity.x, slack);
        assert_between(rise, after.velocity.y - slack, before.velocity.y + slack);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_HIT, NULL), 0);
    }
}

static void assert_stands_at(const PhysimWorld *world, PhysimBodyId hero, int method, double y) {
    assert_between(stage_state(world, hero).position.y - y, -0.007,
                   2 * nth_method(method).skin + 0.003);
}

// The speed that takes a body this high, under the method's own way of falling.
static double speed_to_rise(int index, double height) {
    const PhysimMethod method = nth_method(index);
    const double lag = method.ccd == PHYSIM_CCD_GUARDED      ? 0
                       : method.solver == PHYSIM_SOLVER_SOFT ? 5 * STAGE_DT / method.substeps
                                                             : 5 * STAGE_DT;
    return lag + sqrt(20 * height);
}

TEST(a_jump_lands_if_the_feet_clear_the_ledge_and_is_untouched_if_not) {
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < LEDGES * HEROES * 2; i++) {
            const bool clears = i % 2;
            const double size = (method + i / 2) % 3 == 0 ? 0.3 : (method + i / 2) % 3 == 1 ? 1 : 5;
            const double skins = 2 * nth_method(method).skin;
            PhysimWorld *world = method_world(method, 10);
            add_ledge(world, i / 2 % LEDGES, PHYSIM_BODY_STATIC, size);
            const PhysimBodyId hero = add_hero(world, i / 2 / LEDGES, 0.1 * size, -2 * size, size);
            stage_throw(world, hero, 0,
                        speed_to_rise(method, 2 * size + (clears ? skins + 0.005 : -0.005)));
            if (clears) {
                stage_steps(world, 150);
                assert_stands_at(world, hero, method, 0);
            } else {
                assert_flies_free(world, hero, 10, 180);
            }
            physim_world_destroy(world);
        }
    }
}

TEST(nothing_is_touched_from_below_or_from_the_side_at_any_speed) {
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < LEDGES * HEROES * 6; i++) {
            static const double heights[] = {-0.03, -0.2, -0.5, -0.7, -0.99};
            const int way = i % 6;
            const double speed = 3 * pow(7, (i / 6 + method) % 4);
            PhysimWorld *world = method_world(method, 0);
            add_ledge(world, i / 6 % LEDGES, PHYSIM_BODY_STATIC, 1);
            const PhysimBodyId hero = add_hero(world, i / 6 / LEDGES, way < 5 ? -3 : -1.3,
                                               way < 5 ? heights[way] : -2, 1);
            stage_throw(world, hero, speed, way < 5 ? 0 : speed);
            assert_flies_free(world, hero, 0, 2 + (int)(360 / speed));
            physim_world_destroy(world);
        }
    }
}

TEST(what_falls_on_a_ledge_stays_on_it_at_any_speed_that_the_method_can_stop) {
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < LEDGES * HEROES * 2; i++) {
            PhysimWorld *world = method_world(method, 10);
            add_ledge(world, i / 2 % LEDGES, PHYSIM_BODY_STATIC, 1);
            const PhysimBodyId hero = add_hero(world, i / 2 / LEDGES, 0.1, 0.7, 1);
            stage_throw(world, hero, 0, i % 2 == 0 ? 0 : method_sweeps(method) ? -300 : -5);
            stage_steps(world, 120);
            assert_stands_at(world, hero, method, 0);
            physim_world_destroy(world);
        }
    }
}

TEST(a_walker_goes_on_from_a_flush_floor_and_over_the_joins) {
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < LEDGES * HEROES * 2; i++) {
            const double speed = i % 2 ? 12 : 1.5;
            PhysimWorld *world = method_world(method, 10);
            add_ledge(world, i / 2 % LEDGES, PHYSIM_BODY_STATIC, 1);
            stage_body(world, PHYSIM_BODY_STATIC, -4, -0.5, stage_box(4, 1));
            const PhysimBodyId hero = add_hero(world, i / 2 / LEDGES, -3, 0.05, 1);
            stage_steps(world, 25);
            // A corner may turn a round walker a little, as it does between solid tiles.
            for (int step = 0; step < 270 / speed; step++) {
                stage_throw(world, hero, speed, fmin(stage_state(world, hero).velocity.y, 0));
                stage_steps(world, 1);
                assert_between(stage_state(world, hero).position.y, -0.012, 0.05);
            }
            assert_near(stage_state(world, hero).position.x, 1.55, 0.15);
            physim_world_destroy(world);
        }
    }
}

TEST(a_rising_ledge_carries_and_a_sinking_one_passes) {
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < LEDGES * 2; i++) {
            const double speed = i % 2 ? -2 : 2;
            PhysimWorld *world = method_world(method, 10);
            const PhysimBodyId lift = add_ledge(world, i / 2, PHYSIM_BODY_KINEMATIC, 1);
            const double floor = i % 2 ? -2 : 0.5;
            stage_body(world, PHYSIM_BODY_STATIC, 0, floor - 0.05, stage_box(1, 0.1));
            const PhysimBodyId hero = add_hero(world, (i / 2 + method) % HEROES, 0.1, floor, 1);
            stage_steps(world, 60);
            stage_throw(world, lift, 0, speed);
            for (int step = 0; step < 90; step++) {
                stage_steps(world, 1);
                if (speed < 0) {
                    assert_stands_at(world, hero, method, floor);
                }
            }
            // `baumgarte` throws what it finds overlapping, by about the speed of the lift.
            assert_between(stage_state(world, hero).position.y - (speed < 0 ? floor : 3), -0.007,
                           0.03);
            physim_world_destroy(world);
        }
    }
}

// A paddle whose solid side leads sweeps a ball away, and one whose open side leads does not.
TEST(the_solid_side_turns_with_the_body) {
    FOR_EACH_METHOD (method) {
        for (int i = 0; i < LEDGES * 4; i++) {
            const double spin =
                (i % 2 ? 1 : -1) * (i / 2 % 2 && method >= PHYSIM_PRESET_GUARDED &&
                                            nth_method(method).ccd == PHYSIM_CCD_GUARDED
                                        ? 100
                                        : 3);
            PhysimWorld *world = method_world(method, 0);
            const PhysimBodyId paddle = add_ledge(world, i / 4, PHYSIM_BODY_KINEMATIC, 1);
            // Only the arm that begins on the right gets to it, within a third of a turn.
            const PhysimBodyId ball =
                stage_body(world, PHYSIM_BODY_DYNAMIC, 0, spin > 0 ? 1.5 : -1.5, stage_circle(0.2));
            assert_ok(physim_body_set_velocity(world, paddle, (PhysimVec2){0, 0}, spin));
            const int steps = (int)ceil(2.2 / fabs(spin) / STAGE_DT);
            if (spin < 0) {
                assert_flies_free(world, ball, 0, steps);
            } else {
                stage_steps(world, steps);
                assert_between(stage_state(world, ball).velocity.x / spin, -4, -1);
            }
            physim_world_destroy(world);
        }
    }
}

TEST(guarded_catches_what_passes_and_comes_back_within_one_step) {
    for (int i = 0; i < LEDGES * HEROES; i++) {
        PhysimWorld *world = method_world(PHYSIM_PRESET_GUARDED, 10);
        add_ledge(world, i % LEDGES, PHYSIM_BODY_STATIC, 1);
        PhysimShapeDef ceiling = stage_box(4, 1);
        ceiling.restitution = 0.9;
        stage_body(world, PHYSIM_BODY_STATIC, 0, 2.5, ceiling);
        const PhysimBodyId hero = add_hero(world, i / LEDGES, 0.1, -2, 1);
        stage_throw(world, hero, 0, 600);
        stage_steps(world, 1);
        assert_int_equal(stage_events(world, PHYSIM_EVENT_HIT, NULL) >= 2, true);
        assert_stands_at(world, hero, PHYSIM_PRESET_GUARDED, 0);
        stage_steps(world, 60);
        assert_stands_at(world, hero, PHYSIM_PRESET_GUARDED, 0);
        physim_world_destroy(world);
    }
}

TEST(what_stands_on_a_ledge_stays_through_changes_and_drops_when_put_below_its_top) {
    FOR_EACH_METHOD (method) {
        PhysimWorld *world = method_world(method, 10);
        add_ledge(world, LEDGE_BOX, PHYSIM_BODY_STATIC, 1);
        const PhysimBodyId hero = add_hero(world, HERO_BOX, 0, 0, 1);
        stage_steps(world, 90);
        assert_false(physim_body_flag(world, hero, PHYSIM_BODY_AWAKE));
        PhysimShapeDef hat = stage_circle(0.1);
        hat.center.y = 1;
        PhysimShapeId shape;
        assert_ok(physim_shape_create(world, hero, &hat, &shape));
        stage_steps(world, 5);
        assert_ok(physim_shape_destroy(world, shape));
        stage_steps(world, 20);
        assert_stands_at(world, hero, method, 0);
        assert_ok(physim_body_teleport(world, hero, (PhysimVec2){1, 0}, 0));
        stage_steps(world, 20);
        assert_stands_at(world, hero, method, 0);
        assert_ok(physim_body_teleport(world, hero, (PhysimVec2){1, -0.05}, 0));
        assert_flies_free(world, hero, 10, 40);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        METHOD_TEST(a_jump_lands_if_the_feet_clear_the_ledge_and_is_untouched_if_not),
        METHOD_TEST(nothing_is_touched_from_below_or_from_the_side_at_any_speed),
        METHOD_TEST(what_falls_on_a_ledge_stays_on_it_at_any_speed_that_the_method_can_stop),
        METHOD_TEST(a_walker_goes_on_from_a_flush_floor_and_over_the_joins),
        METHOD_TEST(a_rising_ledge_carries_and_a_sinking_one_passes),
        METHOD_TEST(the_solid_side_turns_with_the_body),
        cmocka_unit_test(guarded_catches_what_passes_and_comes_back_within_one_step),
        METHOD_TEST(what_stands_on_a_ledge_stays_through_changes_and_drops_when_put_below_its_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
