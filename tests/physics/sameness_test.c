// A level with every mechanic gives the same bits for any threads and instruction set, and through
// checkpoints and snapshots.
#include "engine/common/random.h"
#include "support/every_method.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    ROOMS = 3,
    LOOSE_BODIES = 14, // in each
    STEPS = 120,
    MOST_CONTACTS = 16,
};

typedef struct Level {
    PhysimWorld *world;
    PhysimBodyId bodies[ROOMS * (LOOSE_BODIES + 4)];
    PhysimJointId joints[ROOMS * 3];
    PhysimShapeId belt;
    uint32_t body_count, joint_count;
    int seen[PHYSIM_EVENT_JOINT_BREAK + 1];
} Level;

static bool spares_some(__attribute__((unused)) void *context, PhysimShapeId a, PhysimShapeId b) {
    return (a.index + 3 * b.index) % 17 != 0;
}

static PhysimWorld *empty_world(int index, uint32_t threads, PhysimSimd simd) {
    const PhysimMethod method = nth_method(index);
    PhysimWorldDef def = physim_world_def();
    def.method = &method;
    def.threads = threads;
    def.simd = simd;
    def.contact_events = def.destroy_events = true;
    def.hit_speed = 0.5;
    PhysimWorld *world = NULL;
    assert_ok(physim_world_create(&def, &world));
    assert_ok(physim_world_set_pair_filter(world, spares_some, NULL));
    return world;
}

static PhysimBodyId add_body(Level *level, double x, double y, PhysimShapeDef shape) {
    return level->bodies[level->body_count++] =
               stage_body(level->world, PHYSIM_BODY_DYNAMIC, x, y, shape);
}

static void add_joints(Level *level, double x) {
    PhysimJointDef def = physim_joint_def(PHYSIM_JOINT_PULLEY);
    def.a = add_body(level, x - 3, 2, stage_box(0.5, 0.5));
    def.b = add_body(level, x - 2, 3, stage_box(0.3, 0.3));
    def.ground_a = (PhysimVec2){x - 3, 7};
    def.ground_b = (PhysimVec2){x - 2, 7};
    def.slack = true;
    assert_ok(physim_joint_create(level->world, &def, &level->joints[level->joint_count++]));
    for (int i = 0; i < 2; i++) {
        def = physim_joint_def(i ? PHYSIM_JOINT_WELD : PHYSIM_JOINT_REVOLUTE);
        def.b = add_body(level, x + 1 + 2 * i, 4, stage_box(1.5, 0.2));
        def.anchor_a = (PhysimVec2){x + 0.5 + 2 * i, 4};
        def.anchor_b.x = -0.5;
        def.break_force = i ? 20 : 4;
        assert_ok(physim_joint_create(level->world, &def, &level->joints[level->joint_count++]));
    }
}

static void add_room(Level *level, double x, Random *random) {
    static const PhysimVec2 steps[] = {{-3, 0}, {-1, 0.2}, {1, 0}, {3, 0.4}};
    PhysimShapeDef shape = stage_box(20, 1);
    shape.surface_speed = 0.5;
    stage_body(level->world, PHYSIM_BODY_STATIC, x, -0.5, shape);
    shape = physim_shape_def(PHYSIM_SHAPE_CHAIN);
    shape.vertices = steps;
    shape.vertex_count = 4;
    shape.one_way.y = 1;
    stage_body(level->world, PHYSIM_BODY_STATIC, x, 1.5, shape);
    shape = stage_box(3, 0.3);
    shape.one_way.y = 1;
    shape.rolling_resistance = 0.3;
    assert_ok(physim_body_set_velocity(level->world,
                                       stage_body(level->world, PHYSIM_BODY_KINEMATIC, x, 3, shape),
                                       (PhysimVec2){0, 0.2}, 0.3));
    add_joints(level, x);
    for (int i = 0; i < LOOSE_BODIES; i++) {
        shape = i % 2 ? stage_circle(0.2) : stage_box(0.4, 0.3);
        shape.restitution = i % 5 == 0 ? 0.6 : 0;
        shape.rolling_resistance = i % 4 == 1 ? 0.1 : 0;
        const PhysimBodyId body = add_body(level, x - 3.5 + 0.5 * i, i % 3 ? 0.5 : 6, shape);
        stage_throw(level->world, body, random_between(random, -1, 1),
                    i % 3 ? random_between(random, 2, 9) : random_between(random, -40, 0));
    }
}

static Level build(PhysimWorld *world) {
    Level level = {.world = world, .belt = {0, 1}};
    Random random = {7};
    for (int room = 0; room < ROOMS; room++) {
        add_room(&level, 30 * room, &random);
    }
    return level;
}

#define MIX(hash, value) ((hash) = XXH3_64bits_withSeed(&(value), sizeof(value), hash))

// Of all that can be read between steps.
static uint64_t read_level(const Level *level, uint64_t hash) {
    for (uint32_t i = 0; i < level->body_count; i++) {
        PhysimBodyState state = {0};
        PhysimContact contacts[MOST_CONTACTS];
        physim_body_state(level->world, level->bodies[i], &state);
        MIX(hash, state);
        const size_t count =
            physim_body_contacts(level->world, level->bodies[i], contacts, MOST_CONTACTS);
        for (size_t k = 0; k < count; k++) {
            MIX(hash, contacts[k].shape_b);
            MIX(hash, contacts[k].points);
            MIX(hash, contacts[k].impulse);
            MIX(hash, contacts[k].forces);
        }
    }
    for (uint32_t i = 0; i < level->joint_count; i++) {
        PhysimReaction reaction;
        assert_ok(physim_joint_reaction(level->world, level->joints[i], &reaction));
        MIX(hash, reaction);
    }
    return hash;
}

static void change(const Level *level, int step) {
    if (step % 40 == 19) {
        assert_ok(physim_shape_set_surface_speed(level->world, level->belt, step / 50.0));
        assert_ok(physim_body_destroy(level->world, level->bodies[5 + step / 40]));
    } else if (step % 40 == 39) {
        assert_ok(physim_shape_set_one_way(level->world, level->belt, (PhysimVec2){0, 1}));
        assert_ok(physim_body_teleport(level->world, level->bodies[9], (PhysimVec2){0, 1.8}, 0));
    }
}

static uint64_t advance(Level *level, int step) {
    uint64_t hash = read_level(level, 0);
    stage_steps(level->world, 1);
    size_t count = 0;
    const PhysimEvent *events = physim_world_events(level->world, &count);
    for (size_t i = 0; i < count; i++) {
        level->seen[events[i].type]++;
        MIX(hash, events[i].type);
        MIX(hash, events[i].shape_a);
        MIX(hash, events[i].body_b);
        MIX(hash, events[i].point);
        MIX(hash, events[i].size);
    }
    change(level, step);
    return hash;
}

static void move_to_new_world(Level *level, int method) {
    size_t size = 0;
    assert_ok(physim_world_save(level->world, NULL, 0, &size));
    void *bytes = malloc(size);
    assert_ok(physim_world_save(level->world, bytes, size, &size));
    physim_world_destroy(level->world);
    level->world = empty_world(method, 1, PHYSIM_SIMD_AUTO);
    assert_ok(physim_world_load(level->world, bytes, size));
    free(bytes);
}

static void check_method(int method) {
    Level plain = build(empty_world(method, 1, PHYSIM_SIMD_SCALAR));
    Level threaded = build(empty_world(method, 3, PHYSIM_SIMD_AUTO));
    Level restored = build(empty_world(method, 1, PHYSIM_SIMD_AUTO));
    PhysimCheckpoint *checkpoint = NULL;
    for (int step = 0; step < STEPS; step++) {
        if (step % 4 == 0) {
            move_to_new_world(&restored, method);
        } else if (step % 4 == 2) {
            assert_ok(physim_world_checkpoint(restored.world, &checkpoint));
            stage_steps(restored.world, 2);
            assert_ok(physim_world_rewind(restored.world, checkpoint));
        }
        const uint64_t expected = advance(&plain, step);
        if (advance(&threaded, step) != expected || advance(&restored, step) != expected) {
            fail_msg("method %d differs at step %d", method, step);
        }
    }
    assert_true(plain.seen[PHYSIM_EVENT_HIT] > 20 && plain.seen[PHYSIM_EVENT_JOINT_BREAK] > 1);
    physim_checkpoint_destroy(checkpoint);
    physim_world_destroy(plain.world);
    physim_world_destroy(threaded.world);
    physim_world_destroy(restored.world);
}

TEST(a_level_goes_the_same_way_however_it_is_run) {
    for (int method = 0; method < METHODS; method += method < PRESETS ? 1 : 4) {
        check_method(method);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_goes_the_same_way_however_it_is_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
