#include "world/commit.h"

#include "ccd/clamp.h"
#include "ccd/clamp_joints.h"
#include "scene/move.h"
#include "scene/sleep.h"
#include "soft/boxes.h"

#include <string.h>

enum {
    BODIES_PER_BLOCK = 128,
    BODIES_AT_ONCE = 32,
};

void check_finite(PhysimWorld *world) {
    Scene *scene = &world->scene;
    if (scene->step.largest_motion < INFINITY || scene_failed(scene)) {
        return;
    }
    for (uint32_t i = scene->awake.count; i-- > 0;) {
        const uint32_t body = scene->awake.at[i];
        const PackedTwist sum =
            packed_add(scene->shifts.at[body], scene->step.end_velocities.at[body]);
        if (i + 1 == scene->awake.count || !packed_is_finite(sum)) {
            world->failed_body = body;
        }
    }
    scene->work.failure = PHYSIM_NOT_FINITE;
}

// A few bodies move before any of their pieces do, so that no piece waits for a sine.
static void commit_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    PhysimWorld *world = context;
    Scene *scene = &world->scene;
    Worker *worker = &scene->scratch.workers[worker_index];
    while (begin < end) {
        uint32_t moved[BODIES_AT_ONCE];
        uint32_t count = 0;
        for (; begin < end && count < BODIES_AT_ONCE; begin++) {
            if (clamp_or_defer(scene, world->timeline.cluster, scene->awake.at[begin], worker)) {
                move_body(scene, scene->awake.at[begin], worker);
                moved[count++] = scene->awake.at[begin];
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            move_pieces(scene, moved[i], worker);
        }
    }
}

void commit_motion(PhysimWorld *world) {
    Scene *scene = &world->scene;
    const uint32_t count = scene->awake.count;
    if (count == 0 || !SCENE_RESIZE(scene, scene->shifted, count)) {
        return;
    }
    memcpy(scene->shifted.at, scene->awake.at, count * sizeof *scene->awake.at);
    const bool resolving = clamp_resolves_impacts(&scene->settings.method);
    Pool *pool = resolving ? NULL : scene->work.pool;
    if (resolving && !timeline_equip(&world->timeline, scene)) {
        return;
    }
    clamp_jointed_bodies(scene, &world->timeline.queue);
    pool_run(pool, commit_bodies, world, count, BODIES_PER_BLOCK);
    move_listed_pieces(scene);
    clamp_bullets(scene, world->timeline.cluster, pool);
    for (uint32_t i = count; i < scene->awake.count; i++) { // sleepers that such a bullet hit
        SCENE_PUSH(scene, scene->shifted, scene->awake.at[i]);
    }
    world->moved_count = scene->shifted.count;
    for (uint32_t i = 0; scene->fabrics && i < scene->fabrics->awake.count; i++) {
        fit_to_paths(scene, scene->fabrics->awake.at[i], NULL);
    }
}

static bool is_at_rest(const Scene *scene, const uint32_t *bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const float rest_time = scene->bodies.at[bodies[i]].rest_time;
        if (rest_time == 0 || rest_time < (float)scene->settings.method.sleep_time) {
            return false;
        }
    }
    return true;
}

// A conveyor may be slower than the speed of sleep, and what it presses on may yet give way.
static void keep_riders_awake(Scene *scene, const Plan *plan) {
    for (uint32_t i = 0; i < plan->links[CONTACTS].count; i++) {
        const Contact *contact = &scene->contacts.at[plan->links[CONTACTS].at[i].item];
        if (!spin_is_zero(contact->surface.speed) && contact->friction > 0 &&
            contact->impulse > 0) {
            scene->bodies.at[contact->body[SIDE_A]].rest_time = 0;
            scene->bodies.at[contact->body[SIDE_B]].rest_time = 0;
        }
    }
}

void commit_sleep(Scene *scene, const Plan *plan) {
    if (scene->settings.has_surfaces) {
        keep_riders_awake(scene, plan);
    }
    bool saw_rest = false;
    for (uint32_t i = 0; i < scene->work.threads; i++) {
        saw_rest |= scene->scratch.workers[i].saw_rest;
    }
    bool slept = false;
    for (uint32_t i = 0; saw_rest && i < plan->islands.count; i++) {
        const Island *island = &plan->islands.at[i];
        const uint32_t *bodies = plan->slots.at + island->first_slot;
        if (!island->driven && is_at_rest(scene, bodies, island->body_count)) {
            sleep_island(scene, bodies, island->body_count);
            slept = true;
        }
    }
    if (slept) {
        retire_sleepers(scene);
    }
    order_awake(scene);
}
