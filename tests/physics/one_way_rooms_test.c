// Random bodies thrown about a closed room with a one-way floor from wall to wall, under `guarded`.
#include "engine/common/random.h"
#include "support/stage.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_BODIES = 24,
    STEPS = 90,
};

static void add_floor(PhysimWorld *world, uint32_t kind) {
    static const PhysimVec2 bumps[] = {{5, 0}, {2, -0.2}, {0.5, 0}, {-1, -0.3}, {-3, 0}, {-5, 0}};
    static const PhysimVec2 slab[] = {{5, 0}, {0, -0.2}, {-5, 0}, {-5, -0.5}, {0, -0.3}, {5, -0.5}};
    PhysimShapeDef shape = physim_shape_def(kind == 0   ? PHYSIM_SHAPE_SEGMENT
                                            : kind == 1 ? PHYSIM_SHAPE_CHAIN
                                            : kind == 2 ? PHYSIM_SHAPE_POLYGON
                                                        : PHYSIM_SHAPE_BOX);
    shape.one_way.y = 1;
    shape.a.x = -5;
    shape.b.x = 5;
    shape.vertices = kind == 1 ? bumps : slab;
    shape.vertex_count = 6;
    shape.extent = (PhysimVec2){kind == 3 ? 10 : 1, 0.3};
    shape.center.y = -0.15;
    for (int tile = 0; tile < (kind == 4 ? 10 : 1); tile++) {
        stage_body(world, PHYSIM_BODY_STATIC, kind == 4 ? tile - 4.5 : 0, 0, shape);
    }
}

static PhysimBodyId add_body(PhysimWorld *world, Random *random, int place, double y) {
    const double size = random_between(random, 0.1, 0.6);
    const PhysimVec2 corner[] = {{-size / 2, -size / 2}, {size / 2, -size / 2},
                                 {size / 2, 0},          {0, 0},
                                 {0, size / 2},          {-size / 2, size / 2}};
    const uint32_t kind = random_below(random, 4);
    PhysimShapeDef shape = kind == 0   ? stage_circle(size / 2)
                           : kind == 1 ? stage_box(size, random_between(random, 0.2, 1) * size)
                           : kind == 2 ? physim_shape_def(PHYSIM_SHAPE_POLYGON)
                                       : physim_shape_def(PHYSIM_SHAPE_CAPSULE);
    shape.vertices = corner;
    shape.vertex_count = 6;
    shape.b.x = size / 2;
    shape.radius = kind == 3 ? size / 5 : shape.radius;
    shape.restitution = random_below(random, 3) == 0 ? 0.7 : 0;
    const PhysimBodyId body = stage_body(world, PHYSIM_BODY_DYNAMIC, place % 8 - 3.5, y, shape);
    const double speed = pow(10, random_between(random, 0, 2.5));
    assert_ok(physim_body_set_velocity(
        world, body,
        (PhysimVec2){speed * random_between(random, -1, 1), speed * random_between(random, -1, 1)},
        random_between(random, -30, 30)));
    return body;
}

// What is wholly above the floor never gets below it, and the floor only ever pushes up.
static bool room_holds(uint64_t seed) {
    static const PhysimVec2 outline[] = {{-4.8, -4}, {4.8, -4}, {4.8, 4}, {-4.8, 4}};
    Random random = {seed};
    PhysimWorldDef def = physim_world_def();
    def.hit_speed = 0.01;
    PhysimWorld *world = NULL;
    assert_ok(physim_world_create(&def, &world));
    PhysimShapeDef walls = physim_shape_def(PHYSIM_SHAPE_CHAIN);
    walls.vertices = outline;
    walls.vertex_count = 4;
    walls.loop = true;
    stage_body(world, PHYSIM_BODY_STATIC, 0, 0, walls);
    const uint32_t kind = (uint32_t)(seed % 5);
    add_floor(world, kind);
    const uint32_t first_loose = kind == 4 ? 11 : 2;
    const int count = 1 + (int)random_below(&random, MOST_BODIES);
    PhysimBodyId bodies[MOST_BODIES];
    bool above[MOST_BODIES] = {false};
    for (int i = 0; i < count; i++) {
        const int row = i / 8;
        bodies[i] = add_body(world, &random, i, (i % 2 ? 1 : -1) * (1.2 + row));
    }
    bool holds = true;
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < count; i++) {
            const double y = stage_state(world, bodies[i]).position.y;
            holds &= !(above[i] && y < -0.7);
            above[i] |= y > 0.55;
        }
        stage_steps(world, 1);
        size_t events = 0;
        const PhysimEvent *event = physim_world_events(world, &events);
        for (; events > 0; events--, event++) {
            const bool on_floor = event->shape_a.index > 0 && event->shape_a.index < first_loose;
            holds &= !(event->type == PHYSIM_EVENT_HIT && on_floor && event->normal.y <= 0);
        }
    }
    physim_world_destroy(world);
    return holds;
}

TEST(a_one_way_floor_keeps_all_that_gets_above_it) {
    const char *wanted = getenv("PHYSIM_ROOMS");
    const uint64_t rooms = wanted ? strtoull(wanted, NULL, 10) : 100;
    int failed = 0;
    for (uint64_t seed = 0; seed < rooms; seed++) {
        if (!room_holds(seed)) {
            print_error("room %llu fails\n", (unsigned long long)seed);
            failed++;
        }
    }
    assert_int_equal(failed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_one_way_floor_keeps_all_that_gets_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
