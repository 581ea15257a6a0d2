// Whatever a user does between steps, the scene stays sound and a restored world goes on the same.
#include "collision/narrow.h"
#include "collision/pairs.h"
#include "scene/sleep.h"
#include "support/churn.h"
#include "support/forms.h"
#include "support/stage.h"
#include "world/world.h"

#include <fenv.h>
#include <stdlib.h>

enum {
    STEPS = 150,
};

// The guard works hard in these jumbles, and gets fewer.
static int steps_of(uint32_t index) {
    return churn_method(index).ccd == PHYSIM_CCD_GUARDED ? STEPS / 5 : STEPS;
}

static PhysimWorld *world_for(uint32_t index, double gravity) {
    const PhysimMethod method = churn_method(index);
    return stage_game_world(&method, gravity);
}

static uint64_t digest_with_contacts(const Churn *churn, PhysimWorld *world) {
    uint64_t digest = churn_digest(churn, world);
    for (uint32_t i = 0; i < CHURN_BODIES; i++) {
        PhysimContact first = {0};
        physim_body_contacts(world, churn->bodies[i], &first, 1);
        MIX(digest, first.shape_b);
        MIX(digest, first.normal);
        MIX(digest, first.impulse);
        MIX(digest, first.friction);
    }
    return digest;
}

static uint64_t step_and_digest(Churn *churn, PhysimWorld *world) {
    assert_ok(churn_step(churn, world));
    return digest_with_contacts(churn, world);
}

static void record(uint32_t index, uint64_t digests[STEPS]) {
    PhysimWorld *world = world_for(index, 10);
    Churn churn = {.random = {index}};
    for (int step = 0; step < steps_of(index); step++) {
        digests[step] = step_and_digest(&churn, world);
    }
    physim_world_destroy(world);
}

static void check_step(const char *how, uint32_t index, int step, uint64_t digest,
                       const uint64_t *expected) {
    if (digest != expected[step]) {
        fail_msg("with %s, run %u differs at step %d", how, index, step + 1);
    }
}

// The new world has another method, gravity and instruction set, and it is not empty.
static PhysimWorld *move_to_new_world(PhysimWorld *world, uint32_t threads) {
    size_t size = 0;
    assert_ok(physim_world_save(world, NULL, 0, &size));
    void *bytes = malloc(size);
    assert_ok(physim_world_save(world, bytes, size, &size));
    physim_world_destroy(world);
    PhysimWorldDef def = physim_world_def();
    def.gravity.x = 3;
    def.simd = PHYSIM_SIMD_SCALAR;
    def.threads = threads;
    assert_ok(physim_world_create(&def, &world));
    stage_body(world, PHYSIM_BODY_DYNAMIC, 0, 0, stage_box(1, 1));
    stage_steps(world, 1);
    assert_ok(physim_world_load(world, bytes, size));
    free(bytes);
    return world;
}

// A snapshot is taken before every step, and between the changes that lead up to it.
static void replay_from_snapshots(uint32_t index, const uint64_t *expected) {
    PhysimWorld *world = world_for(index, 10);
    Churn churn = {.random = {index}};
    for (int step = 0; step < steps_of(index); step++) {
        while (churn_is_changing(&churn)) {
            world = step % 2 ? move_to_new_world(world, 1) : world;
            assert_ok(churn_change(&churn, world));
        }
        world = move_to_new_world(world, step % 50 ? 1 : 2);
        assert_ok(churn_advance(&churn, world));
        check_step("snapshots", index, step, digest_with_contacts(&churn, world), expected);
    }
    physim_world_destroy(world);
}

// Before every step it goes another way for a while, and comes back.
static void replay_with_rollbacks(uint32_t index, const uint64_t *expected) {
    PhysimWorld *world = world_for(index, 10);
    PhysimCheckpoint *checkpoint = NULL;
    Churn churn = {.random = {index}};
    for (int step = 0; step < steps_of(index); step++) {
        assert_ok(physim_world_checkpoint(world, &checkpoint));
        Churn detour = churn;
        detour.random.state++;
        for (int i = 0; i < step % 3; i++) {
            assert_ok(churn_step(&detour, world));
        }
        assert_ok(physim_world_rewind(world, checkpoint));
        check_step("rollbacks", index, step, step_and_digest(&churn, world), expected);
    }
    physim_world_destroy(world);
    physim_checkpoint_destroy(checkpoint);
}

TEST(a_restored_world_goes_on_the_same) {
    for (uint32_t index = 0; index < CHURN_METHODS; index++) {
        uint64_t digests[STEPS];
        record(index, digests);
        replay_from_snapshots(index, digests);
        replay_with_rollbacks(index, digests);
    }
}

TEST(the_callers_rounding_changes_nothing_and_is_put_back) {
    for (uint32_t index = 0; index < CHURN_METHODS; index += 5) {
        uint64_t expected[STEPS] = {0};
        uint64_t digests[STEPS] = {0};
        record(index, expected);
        PhysimWorld *world = world_for(index, 10);
        Churn churn = {.random = {index}};
        fesetround(FE_UPWARD);
        for (int step = 0; step < steps_of(index); step++) {
            digests[step] = step_and_digest(&churn, world);
        }
        const volatile double one = 1;
        const volatile double sum = one + 0x1p-60;
        fesetround(FE_TONEAREST);
        assert_true(sum > 1);
        assert_memory_equal(digests, expected, sizeof digests);
        physim_world_destroy(world);
    }
}

static bool is_solid(const Scene *scene, uint32_t piece) {
    return scene->pieces.at[piece].shape != NONE &&
           scene->bodies.at[scene->pieces.at[piece].body].enabled;
}

static const Pair *find_pair(const Scene *scene, uint32_t a, uint32_t b) {
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        if (scene->pairs.at[i].piece[0] == a && scene->pairs.at[i].piece[1] == b) {
            return &scene->pairs.at[i];
        }
    }
    return NULL;
}

// Pieces that overlap must have a contact, unless a seam or a side that is open excuses them.
static uint32_t check_contact(const Scene *scene, uint32_t a, uint32_t b) {
    const Body *bodies[2] = {&scene->bodies.at[scene->pieces.at[a].body],
                             &scene->bodies.at[scene->pieces.at[b].body]};
    const Pair *pair = find_pair(scene, a, b);
    const bool in_contact = pair && pair->contact < PAIR_ENDED;
    if (!is_solid(scene, a) || !is_solid(scene, b) || !pieces_may_collide(scene, a, b)) {
        assert_false(in_contact);
        return 0;
    }
    const PlacedHull placed[2] = {piece_placed(scene, a), piece_placed(scene, b)};
    if (!(bodies[0]->awake || bodies[1]->awake) || hull_separation(&placed[0], &placed[1], 0) > 0) {
        return 0;
    }
    const uint32_t traits = scene->placements.at[a].traits | scene->placements.at[b].traits;
    assert_true(in_contact ||
                (traits & (PIECE_SMOOTH | PIECE_STATIC | PIECE_ONE_SIDED | PIECE_ONE_WAY)));
    return in_contact;
}

// Brings contacts up to date, as the next step would, and returns how many overlaps it saw.
static uint32_t check_scene(PhysimWorld *world) {
    const Scene *scene = &world->scene;
    purge_pairs(&world->scene);
    for (uint32_t awake = NONE; awake != scene->awake.count;) {
        order_awake(&world->scene);
        awake = scene->awake.count;
        find_pairs(&world->scene);
        update_contacts(&world->scene, guard_foresight());
    }
    uint32_t overlaps = 0;
    for (uint32_t a = 0; a < scene->pieces.count; a++) {
        for (uint32_t b = a + 1; b < scene->pieces.count; b++) {
            overlaps += check_contact(scene, a, b);
        }
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        const Joint *joint = &scene->joints.at[i];
        const Body *a = &scene->bodies.at[joint->body[SIDE_A]];
        const Body *b = &scene->bodies.at[joint->body[SIDE_B]];
        if (joint->alive && joint_is_on(scene, joint) && a->awake != b->awake) {
            assert_false(body_is_dynamic(a->awake ? b : a));
        }
    }
    return overlaps;
}

TEST(no_contact_is_missed_and_no_sleeper_is_pulled) {
    uint32_t overlaps = 0;
    for (uint32_t index = 0; index < CHURN_METHODS; index++) {
        PhysimWorld *world = world_for(index, index % 2 ? 10 : 0);
        Churn churn = {.random = {1000 + index}};
        for (int step = 0; step < steps_of(index); step++) {
            while (churn_is_changing(&churn)) {
                assert_ok(churn_change(&churn, world));
            }
            overlaps += step % 5 == 0 ? check_scene(world) : 0;
            assert_ok(churn_advance(&churn, world));
        }
        physim_world_destroy(world);
    }
    assert_true(overlaps > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_the_same),
        cmocka_unit_test(the_callers_rounding_changes_nothing_and_is_put_back),
        cmocka_unit_test(no_contact_is_missed_and_no_sleeper_is_pulled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
