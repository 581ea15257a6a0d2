// Soft bodies give the same bits for any threads and instruction set, and across a snapshot.
#include "soft/measures.h"

enum {
    HEAPS = 3,
    STEPS = 8,
    ROOM = 1 << 20,
};

static PhysimWorld *empty_world(PhysimPreset preset, uint32_t threads, PhysimSimd simd) {
    const PhysimMethod method = physim_method(preset);
    PhysimWorldDef def = physim_world_def();
    def.method = &method;
    def.threads = threads;
    def.simd = simd;
    PhysimWorld *world = NULL;
    assert_ok(physim_world_create(&def, &world));
    return world;
}

// Each heap is an island, and a ball is shot into it.
static PhysimWorld *heaps(PhysimPreset preset, uint32_t threads, PhysimSimd simd) {
    PhysimWorld *world = empty_world(preset, threads, simd);
    stage_floor(world);
    for (int heap = 0; heap < HEAPS; heap++) {
        for (PhysimSoftType type = 0; type <= LAST_SOFT_TYPE; type++) {
            PhysimSoftDef def = soft_def_at(type, 9 * heap, (double[]){0.03, 0.6, 1.7, 2.3}[type]);
            def.spacing = DIMENSIONS == 2 ? 0.25 : 1;
            def.hz = 20 * heap;
            def.damping = 0.2;
            def.self_collide = heap == 1;
            stage_soft(world, def);
        }
        stage_throw(world, stage_body(world, PHYSIM_BODY_DYNAMIC, 9 * heap, 3, stage_box(0.3, 0.2)),
                    1, -40);
    }
    return world;
}

static uint64_t finish(PhysimWorld *world, int steps) {
    stage_steps(world, steps);
    const uint64_t hash = physim_world_hash(world);
    physim_world_destroy(world);
    return hash;
}

TEST(the_bits_are_the_same) {
    static uint8_t saved[ROOM];
    const PhysimPreset presets[] = {PHYSIM_PRESET_CLAMP, PHYSIM_PRESET_GUARDED};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        PhysimWorld *world = heaps(presets[i], 1, PHYSIM_SIMD_AUTO);
        stage_steps(world, STEPS / 2);
        size_t size = 0;
        assert_ok(physim_world_save(world, saved, ROOM, &size));
        const uint64_t hash = finish(world, STEPS / 2);
        for (PhysimSimd simd = PHYSIM_SIMD_SCALAR; simd <= PHYSIM_SIMD_WASM128; simd++) {
            if (physim_simd_available(simd)) {
                assert_true(finish(heaps(presets[i], 1 + simd, simd), STEPS) == hash);
            }
        }
        world = empty_world(presets[i], 2, PHYSIM_SIMD_AUTO);
        assert_ok(physim_world_load(world, saved, size));
        assert_true(finish(world, STEPS / 2) == hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bits_are_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
