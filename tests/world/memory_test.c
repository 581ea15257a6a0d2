// The allocator hook: any allocation may fail, nothing leaks, and a steady step needs none.
#include "support/churn.h"
#include "support/forms.h"
#include "support/ledger.h"
#include "support/stage.h"

enum {
    STEPS = 3,
    SNAPSHOT_ROOM = 1 << 18,
};

static PhysimStatus create(Ledger *ledger, const PhysimMethod *method, PhysimWorld **world) {
    PhysimWorldDef def = physim_world_def();
    def.method = method;
    def.threads = method->ccd == PHYSIM_CCD_NONE ? 2 : 1;
    def.contact_events = true;
    def.allocator = ledger_allocator(ledger);
    return physim_world_create(&def, world);
}

// What a user does who meets a failure: read the world, try it again, and go back.
static void recover(PhysimWorld *world, Churn *churn, const PhysimCheckpoint *checkpoint) {
    assert_string_equal(physim_world_error(world), "out of memory");
    physim_world_read_moved(world, NULL, NULL);
    churn_digest(churn, world);
    for (int i = 0; i < 8; i++) {
        churn_change(churn, world);
    }
    churn_advance(churn, world);
    assert_ok(physim_world_rewind(world, checkpoint));
}

static PhysimStatus step_through_snapshot(Churn *churn, PhysimWorld *world) {
    static uint8_t bytes[SNAPSHOT_ROOM];
    size_t size = 0;
    PhysimStatus status = physim_world_save(world, bytes, sizeof bytes, &size);
    status = status == PHYSIM_OK ? physim_world_load(world, bytes, size) : status;
    return status == PHYSIM_OK ? churn_step(churn, world) : status;
}

// Each call that fails is made again, so the result must be that of a run with no failure.
static uint64_t play(Ledger *ledger, const PhysimMethod *method) {
    PhysimWorld *world = NULL;
    if (create(ledger, method, &world) == PHYSIM_NO_MEMORY) {
        assert_null(world);
        assert_ok(create(ledger, method, &world));
    }
    PhysimCheckpoint *checkpoint = NULL;
    Churn churn = {.random = {method->ccd}};
    for (int step = 0; step < STEPS; step++) {
        if (physim_world_checkpoint(world, &checkpoint) == PHYSIM_NO_MEMORY) {
            assert_ok(physim_world_checkpoint(world, &checkpoint));
        }
        Churn attempt = churn;
        const PhysimStatus status =
            step == 2 ? step_through_snapshot(&attempt, world) : churn_step(&attempt, world);
        if (status != PHYSIM_OK) {
            assert_int_equal(status, PHYSIM_NO_MEMORY);
            recover(world, &attempt, checkpoint);
            attempt = churn;
            assert_ok(churn_step(&attempt, world));
        }
        churn = attempt;
    }
    const uint64_t digest = churn_digest(&churn, world);
    physim_checkpoint_destroy(checkpoint);
    physim_world_destroy(world);
    assert_int_equal(ledger->held, 0);
    return digest;
}

TEST(every_allocation_can_fail_and_the_run_be_taken_up_again) {
    static const uint32_t methods[] = {0, 29, 30, 32, 33}; // one for each kind of CCD
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const PhysimMethod method = churn_method(methods[i]);
        Ledger ample = {0};
        const uint64_t expected = play(&ample, &method);
        assert_true(ample.requests > 100);
        for (uint32_t refused = 1; refused <= ample.requests; refused++) {
            if (play(&(Ledger){.refused = refused}, &method) != expected) {
                fail_msg("method %u differs after request %u fails", methods[i], refused);
            }
        }
    }
}

TEST(steady_steps_and_rollbacks_allocate_nothing) {
    for (PhysimPreset preset = 0; preset <= PHYSIM_PRESET_GUARDED; preset++) {
        const PhysimMethod method = physim_method(preset);
        Ledger ledger = {0};
        PhysimWorld *world = NULL;
        assert_ok(create(&ledger, &method, &world));
        stage_floor(world);
        for (int i = 0; i < 30; i++) {
            const int row = i / 10;
            const PhysimBodyId box =
                stage_body(world, PHYSIM_BODY_DYNAMIC, 2 * (i % 10), 0.5 + row, stage_box(1, 1));
            assert_ok(physim_body_set_force(world, box, planar(0, -1))); // keeps it awake
        }
        PhysimCheckpoint *checkpoint = NULL;
        stage_steps(world, 60);
        assert_ok(physim_world_checkpoint(world, &checkpoint));
        const uint32_t requests = ledger.requests;
        stage_steps(world, 60);
        assert_ok(physim_world_rewind(world, checkpoint));
        stage_steps(world, 60);
        assert_ok(physim_world_checkpoint(world, &checkpoint));
        assert_int_equal(ledger.requests, requests);
        assert_int_equal(physim_world_count(world, PHYSIM_COUNT_AWAKE), 30);
        physim_checkpoint_destroy(checkpoint);
        physim_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_can_fail_and_the_run_be_taken_up_again),
        cmocka_unit_test(steady_steps_and_rollbacks_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
