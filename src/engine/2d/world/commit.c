#include "engine/2d/world/commit.h"

#include "engine/2d/ccd/clamp.h"
#include "engine/2d/scene/place.h"
#include "engine/2d/scene/sleep.h"

#include <string.h>

enum {
    BODIES_PER_BLOCK = 128,
    BULLETS_PER_BLOCK = 32,
    BODIES_AT_ONCE = 32,
};

void check_finite(PhysimWorld *world) {
    Scene *scene = &world->scene;
    if (scene->largest_motion < INFINITY || scene_failed(scene)) {
        return;
    }
    for (uint32_t i = scene->awake.count; i-- > 0;) {
        const uint32_t body = scene->awake.at[i];
        const Quad sum = scene->shifts.at[body] + scene->end_velocities.at[body];
        if (i + 1 == scene->awake.count ||
            !isfinite(sum[LINEAR_X] + sum[LINEAR_Y] + sum[ANGULAR])) {
            world->failed_body = body;
        }
    }
    scene->failure = PHYSIM_NOT_FINITE;
}

// Being pushed out of an overlap is motion too, though it leaves no velocity.
static void update_rest_time(const Scene *scene, Body *body, Quad shift, Worker *worker) {
    const PhysimMethod *method = &scene->settings.method;
    bool resting =
        body->can_sleep & (body->force.x == 0) & (body->force.y == 0) & (body->torque == 0);
    for (int i = 0; i < 2; i++) {
        const Quad pace = i == 0 ? body->velocity : (0.5F / scene->dt) * shift;
        const float spare = (float)method->sleep_speed - fabsf(pace[ANGULAR]) * body->extent;
        const Vec linear = quad_linear(pace);
        resting &= (spare > 0) & (vec_dot(linear, linear) < spare * spare);
    }
    body->rest_time = resting ? body->rest_time + scene->dt : 0;
    worker->saw_rest |= resting & (body->rest_time >= (float)method->sleep_time);
}

static inline void move_body(Scene *scene, uint32_t index, Worker *worker) {
    Body *body = &scene->bodies.at[index];
    const Quad shift = scene->shifts.at[index];
    body->velocity = scene->end_velocities.at[index];
    body->center = dvec_add(body->center, dvec_from(quad_linear(shift)));
    body->displaced |= !quad_is_zero(shift);
    if (shift[ANGULAR] != 0) {
        body->angle += shift[ANGULAR];
        body->rotation = trig_cos_sin(body->angle);
    }
    if (scene->settings.sleep) {
        update_rest_time(scene, body, shift, worker);
    }
}

static inline void move_pieces(Scene *scene, uint32_t index, Worker *worker) {
    const Body *body = &scene->bodies.at[index];
    const Quad shift = scene->shifts.at[index];
    FOR_EACH_PIECE (scene, index, piece) {
        place_piece(scene, piece, body);
        const Box needed = piece_needed_box(scene, piece);
        // A crowded body's pairs must be known a step ahead.
        if (refresh_fat_box(
                scene, piece,
                body->crowded ? box_swept(needed, vec_scale(scene->dt, quad_linear(body->velocity)))
                              : needed,
                body->crowded ? vec_scale(0.5F, quad_linear(shift)) : quad_linear(shift))) {
            SCENE_PUSH(scene, worker->indices, piece);
        }
    }
}

// Returns false for a bullet that is to be clamped, which waits until all else has its final pose.
static inline bool sweep_body(PhysimWorld *world, uint32_t index, Worker *worker) {
    Scene *scene = &world->scene;
    const PhysimMethod *method = &scene->settings.method;
    const bool sweeps = method->ccd != PHYSIM_CCD_NONE &&
                        (method->ccd_substeps > 0 ||
                         (method->ccd != PHYSIM_CCD_CLAMP && method->ccd != PHYSIM_CCD_TOI));
    Body *body = &scene->bodies.at[index];
    body->ccd_active = sweeps && is_fast(scene, body, scene->shifts.at[index]);
    worker->counts[PHYSIM_COUNT_CCD_ACTIVE] += body->ccd_active;
    if (method->ccd != PHYSIM_CCD_CLAMP || !body->ccd_active) {
        return true;
    }
    if (body->bullet) {
        SCENE_PUSH(scene, worker->found, index);
        return false;
    }
    clamp_body(scene, world->timeline.cluster, index, worker);
    return true;
}

// A few bodies move before any of their pieces do, so that no piece waits for a sine.
static void commit_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    PhysimWorld *world = context;
    Scene *scene = &world->scene;
    Worker *worker = &scene->workers[worker_index];
    while (begin < end) {
        uint32_t moved[BODIES_AT_ONCE];
        uint32_t count = 0;
        for (; begin < end && count < BODIES_AT_ONCE; begin++) {
            if (sweep_body(world, scene->awake.at[begin], worker)) {
                move_body(scene, scene->awake.at[begin], worker);
                moved[count++] = scene->awake.at[begin];
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            move_pieces(scene, moved[i], worker);
        }
    }
}

static void commit_bullets(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    PhysimWorld *world = context;
    Scene *scene = &world->scene;
    for (uint32_t i = begin; i < end; i++) {
        clamp_body(scene, world->timeline.cluster, key_low(scene->keys.at[i]),
                   &scene->workers[worker]);
        move_body(scene, key_low(scene->keys.at[i]), &scene->workers[worker]);
        move_pieces(scene, key_low(scene->keys.at[i]), &scene->workers[worker]);
    }
}

void commit_motion(PhysimWorld *world) {
    Scene *scene = &world->scene;
    const uint32_t count = scene->awake.count;
    if (count == 0 || !SCENE_RESIZE(scene, scene->shifted, count)) {
        return;
    }
    memcpy(scene->shifted.at, scene->awake.at, count * sizeof *scene->awake.at);
    // Bodies that resolve their own impacts share one cluster, and change what they hit.
    const PhysimMethod *method = &scene->settings.method;
    const bool resolving = method->ccd == PHYSIM_CCD_CLAMP && method->ccd_substeps > 1;
    Pool *pool = resolving ? NULL : scene->pool;
    if (resolving && !timeline_equip(&world->timeline, scene)) {
        return;
    }
    pool_run(pool, commit_bodies, world, count, BODIES_PER_BLOCK);
    move_listed_pieces(scene);
    if (scene_collect_found(scene)) {
        pool_run(pool, commit_bullets, world, scene->keys.count, BULLETS_PER_BLOCK);
        move_listed_pieces(scene);
    }
    for (uint32_t i = count; i < scene->awake.count; i++) { // sleepers that such a bullet hit
        SCENE_PUSH(scene, scene->shifted, scene->awake.at[i]);
    }
    world->moved_count = scene->shifted.count;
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

void commit_sleep(Scene *scene, const Plan *plan) {
    bool saw_rest = false;
    for (uint32_t i = 0; i < scene->threads; i++) {
        saw_rest |= scene->workers[i].saw_rest;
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
