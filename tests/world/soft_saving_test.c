// Soft bodies through snapshots, checkpoints and a shortage of memory.
#include "engine/common/random.h"
#include "support/ledger.h"
#include "support/mutate.h"
#include "world/soft_stage.h"

enum {
    ROOM = 1 << 19,
};

static uint8_t saved[ROOM], scratch[ROOM];

static size_t save(PhysimWorld *world, uint8_t *bytes) {
    size_t size = 0;
    assert_ok(physim_world_save(world, bytes, ROOM, &size));
    return size;
}

// A heap of every type, with a ball and a sensor.
static PhysimWorld *make_heap(PhysimPreset preset) {
    const PhysimMethod method = physim_method(preset);
    PhysimWorld *world = stage_game_world(&method, 10);
    PhysimShapeDef sensor = stage_box(1, 1);
    sensor.sensor = true;
    stage_floor(world);
    stage_body(world, PHYSIM_BODY_STATIC, 0.5, 1, sensor);
    stage_body(world, PHYSIM_BODY_DYNAMIC, 0.1, 2.4, stage_circle(0.25));
    for (PhysimSoftType type = 0; type <= LAST_SOFT_TYPE; type++) {
        PhysimSoftDef def = soft_def_at(type, 0, (double[]){0.02, 0.56, 1.6, 2.14}[type]);
        def.spacing = 1;
        stage_soft(world, def);
    }
    stage_steps(world, 4);
    return world;
}

// Changes something and steps. Returns a hash of all that was reported.
static uint64_t meddle(PhysimWorld *world, Random *random, PhysimStatus *status) {
    PhysimBodyId bodies[MOST_PARTICLES];
    PhysimSoftId softs[8] = {0};
    const size_t count = physim_world_bodies(world, bodies, MOST_PARTICLES);
    const PhysimBodyId body = bodies[1 + random_below(random, (uint32_t)count - 1)];
    PhysimSoftDef def =
        soft_def_at((PhysimSoftType)random_below(random, LAST_SOFT_TYPE + 1), 2.5, 0.6);
    def.spacing = 1;
    physim_world_soft_bodies(world, softs, COUNT_OF(softs));
    switch (random_below(random, 10)) {
    case 0:
        physim_soft_destroy(world, softs[random_below(random, 4)]);
        physim_soft_create(world, &def, NULL);
        break;
    case 1:
        physim_body_destroy(world, body);
        break;
    case 2:
        physim_body_set_flag(world, body, PHYSIM_BODY_ENABLED,
                             !physim_body_flag(world, body, PHYSIM_BODY_ENABLED));
        break;
    case 3:
        physim_body_set_type(world, body, (PhysimBodyType)random_below(random, 3));
        break;
    case 4:
        physim_world_explode(world, planar(1, 1), 2, 0.5, UINT32_MAX);
        break;
    default:
        break;
    }
    *status = physim_world_step(world, STAGE_DT);
    uint64_t hash = physim_world_hash(world);
    PhysimHit hit;
    physim_world_cast_ray(world, planar(0.2, 5), planar(0, -9), UINT32_MAX, &hit);
    MIX(hash, hit.fraction);
    size_t event_count = 0;
    const PhysimEvent *events = physim_world_events(world, &event_count);
    for (size_t i = 0; i < event_count; i++) {
        MIX(hash, events[i].type);
        MIX(hash, events[i].body_b);
        MIX(hash, events[i].size);
    }
    return hash;
}

// One world is never restored, one is loaded before each step, and one takes each step twice.
TEST(a_restored_world_goes_on_to_the_same_bits) {
    static const PhysimPreset presets[] = {PHYSIM_PRESET_CLAMP, PHYSIM_PRESET_TOI,
                                           PHYSIM_PRESET_GUARDED};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        PhysimWorld *plain = make_heap(presets[i]);
        PhysimWorld *rewound = make_heap(presets[i]);
        PhysimWorld *loaded = stage_world(PHYSIM_PRESET_CLAMP, 0);
        PhysimCheckpoint *checkpoint = NULL;
        for (uint64_t step = 0; step < 25; step++) {
            const uint64_t seed = 100 * i + step;
            const size_t size = save(rewound, saved);
            assert_ok(physim_world_load(loaded, saved, size));
            assert_int_equal(save(loaded, scratch), size);
            assert_memory_equal(scratch, saved, size);
            PhysimStatus status = PHYSIM_OK;
            assert_ok(physim_world_checkpoint(rewound, &checkpoint));
            meddle(rewound, &(Random){~seed}, &status);
            assert_ok(physim_world_rewind(rewound, checkpoint));
            const uint64_t expected = meddle(plain, &(Random){seed}, &status);
            assert_ok(status);
            assert_int_equal(meddle(loaded, &(Random){seed}, &status), expected);
            assert_int_equal(meddle(rewound, &(Random){seed}, &status), expected);
        }
        physim_checkpoint_destroy(checkpoint);
        physim_world_destroy(plain);
        physim_world_destroy(rewound);
        physim_world_destroy(loaded);
    }
}

TEST(a_mutated_snapshot_is_refused_or_can_be_used) {
    PhysimWorld *world = make_heap(PHYSIM_PRESET_CLAMP);
    const size_t size = save(world, saved);
    Random random = {1};
    int refused = 0;
    int stepped = 0;
    for (int i = 0; i < 300; i++) {
        memcpy(scratch, saved, size);
        mutate_snapshot(scratch, size, &random);
        PhysimStatus status = physim_world_load(world, scratch, size);
        if (status == PHYSIM_OK) {
            meddle(world, &random, &status);
        }
        refused += status == PHYSIM_BAD_SNAPSHOT;
        stepped += status == PHYSIM_OK;
        assert_true(status == PHYSIM_OK || status == PHYSIM_BAD_SNAPSHOT ||
                    status == PHYSIM_NOT_FINITE);
    }
    assert_true(refused > 20 && stepped > 100);
    physim_world_destroy(world);
}

TEST(a_soft_body_that_memory_cannot_hold_leaves_the_world_as_it_was) {
    for (uint32_t kind = 0; kind <= LAST_SOFT_TYPE + 1; kind++) {
        const bool irregular = kind > LAST_SOFT_TYPE;
        PhysimSoftDef soft =
            soft_def_at(irregular ? PHYSIM_SOFT_JELLY : (PhysimSoftType)kind, 0, 1);
        soft.vertex_count -= irregular;
        soft.spacing = 0.7;
        PhysimStatus status = PHYSIM_NO_MEMORY;
        uint32_t failures = 0;
        for (; status != PHYSIM_OK; failures++) {
            Ledger ledger = {0};
            PhysimWorldDef def = physim_world_def();
            def.allocator = ledger_allocator(&ledger);
            PhysimWorld *world = NULL;
            assert_ok(physim_world_create(&def, &world));
            const size_t size = save(world, saved);
            ledger.refused = ledger.requests + 1 + failures;
            status = physim_soft_create(world, &soft, NULL);
            ledger.refused = 0;
            if (status != PHYSIM_OK) {
                assert_int_equal(status, PHYSIM_NO_MEMORY);
                assert_int_equal(save(world, scratch), size);
                assert_memory_equal(scratch, saved, size);
            }
            stage_steps(world, 1);
            physim_world_destroy(world);
            assert_int_equal(ledger.held, 0);
        }
        assert_true(failures > 8);
    }
}

TEST(a_step_that_runs_out_of_memory_can_be_taken_again) {
    PhysimWorld *heap = make_heap(PHYSIM_PRESET_CLAMP);
    const size_t size = save(heap, saved);
    stage_steps(heap, 1);
    PhysimStatus status = PHYSIM_NO_MEMORY;
    for (uint32_t failures = 0; status != PHYSIM_OK; failures++) {
        Ledger ledger = {0};
        PhysimWorldDef def = physim_world_def();
        def.allocator = ledger_allocator(&ledger);
        PhysimWorld *world = NULL;
        assert_ok(physim_world_create(&def, &world));
        ledger.refused = ledger.requests + 1 + failures;
        status = physim_world_load(world, saved, size);
        status = status == PHYSIM_OK ? physim_world_step(world, STAGE_DT) : status;
        if (status != PHYSIM_OK) {
            assert_int_equal(status, PHYSIM_NO_MEMORY);
            assert_ok(physim_world_load(world, saved, size));
            stage_steps(world, 1);
        }
        assert_int_equal(physim_world_hash(world), physim_world_hash(heap));
        physim_world_destroy(world);
        assert_int_equal(ledger.held, 0);
    }
    physim_world_destroy(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_to_the_same_bits),
        cmocka_unit_test(a_mutated_snapshot_is_refused_or_can_be_used),
        cmocka_unit_test(a_soft_body_that_memory_cannot_hold_leaves_the_world_as_it_was),
        cmocka_unit_test(a_step_that_runs_out_of_memory_can_be_taken_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
