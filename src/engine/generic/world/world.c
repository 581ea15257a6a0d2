// Making and destroying a world.
#include "world/world.h"

#include "engine/common/platform/platform.h"
#include "engine/common/simd.h"
#include "scene/sleep.h"
#include "soft/fabric.h"
#include "world/state_arrays.h"

#include <string.h>

PhysimStatus world_outcome(PhysimWorld *world) {
    return world->scene.work.failure == PHYSIM_NO_MEMORY
               ? refuse(world, PHYSIM_NO_MEMORY, "out of memory")
               : PHYSIM_OK;
}

// For an instruction set that this machine has.
static const Kernels *kernels_for(PhysimSimd simd) {
#if defined(__x86_64__)
    if (processor_lanes(simd) == 8) {
        return &kernels_8_lanes;
    }
#endif
    return processor_lanes(simd) == 1 ? &kernels_1_lane : &kernels_4_lanes;
}

static void *allocate_zeroed(const PhysimAllocator *allocator, size_t size) {
    void *memory = memory_allocate(allocator, size);
    return memory ? memset(memory, 0, size) : NULL;
}

static bool add_ground(Scene *scene) {
    const Body body = {.rotation = DROT_IDENTITY, .first_piece = NONE, .enabled = true};
    const BodyProfile profile = {
        .alive = true, .first_shape = NONE, .first_joint = NONE, .first_dormant = NONE};
    return SCENE_PUSH(scene, scene->bodies, body) && SCENE_PUSH(scene, scene->profiles, profile) &&
           SCENE_PUSH(scene, scene->shifts, PACKED_ZERO);
}

static bool equip(PhysimWorld *world, const PhysimWorldDef *def, const PhysimMethod *method) {
    Scene *scene = &world->scene;
    scene->work.allocator = def->allocator;
    scene->work.threads = def->threads;
    scene->settings = (Settings){.method = *method,
                                 .gravity = def->gravity,
                                 .restitution_threshold = (float)def->restitution_threshold,
                                 .least_deep = INFINITY,
                                 .sleep = def->sleep,
                                 .hit_speed = (float)def->hit_speed,
                                 .contact_events = def->contact_events,
                                 .destroy_events = def->destroy_events};
    scene->settings.method.size = sizeof *method;
    scene->graph_changed = true;
    scene->scratch.workers = allocate_zeroed(&def->allocator, def->threads * sizeof(Worker));
    scene->work.pool = def->threads > 1 ? pool_create(&def->allocator, def->threads) : NULL;
    world->simd = resolve_simd(def->simd);
    world->solver.kernels = kernels_for(world->simd);
    world->solver.benches = allocate_zeroed(&def->allocator, def->threads * sizeof(Workbench));
    world->profile = def->profile;
    world->last_event_type =
        def->size < sizeof *def ? PHYSIM_EVENT_LOST_TIME : PHYSIM_EVENT_JOINT_BREAK;
    world->error = physim_status_text(PHYSIM_OK);
    return scene->scratch.workers && world->solver.benches &&
           (scene->work.pool || def->threads == 1) && add_ground(scene);
}

PhysimStatus physim_world_create(const PhysimWorldDef *def, PhysimWorld **world) {
    STANDARD_FLOAT_MODE;
    PhysimWorldDef own = physim_world_def();
    PhysimMethod method = physim_method(PHYSIM_PRESET_GUARDED);
    *world = NULL;
    if (!read_sized(&own, sizeof own, def) ||
        (own.method && !read_sized(&method, sizeof method, own.method)) ||
        method_problem(&method) || own.threads < 1 || own.threads > PHYSIM_MAX_THREADS ||
        !dvec_is_usable(own.gravity) || !is_usable_size(own.restitution_threshold) ||
        !is_usable_size(own.hit_speed) || !allocator_is_whole(&own.allocator)) {
        return PHYSIM_INVALID;
    }
    if (!physim_simd_available(own.simd)) {
        return PHYSIM_UNSUPPORTED;
    }
    PhysimWorld *made = allocate_zeroed(&own.allocator, sizeof *made);
    if (!made || !equip(made, &own, &method)) {
        physim_world_destroy(made);
        return PHYSIM_NO_MEMORY;
    }
    *world = made;
    return PHYSIM_OK;
}

// Does `action` to each array of a worker.
#define EACH_WORKER_ARRAY(action)                                                                  \
    action(found), action(indices), action(new_contacts), action(noted_contacts),                  \
        action(noted_joints), action(waypoints), action(events)

void forget_step(PhysimWorld *world) {
    Scene *scene = &world->scene;
    for (uint32_t i = 0; i < scene->work.threads; i++) {
#define CLEAR(array) scene->scratch.workers[i].array.count = 0
        EACH_WORKER_ARRAY(CLEAR);
        memset(scene->scratch.workers[i].counts, 0, sizeof scene->scratch.workers[i].counts);
        scene->scratch.workers[i].saw_rest = false;
    }
    memset(scene->step.counts, 0, sizeof scene->step.counts);
    scene->step.blows.count = scene->step.soft_blows.count = 0;
    scene->step.waypoints.count = scene->step.events.count = world->waypoints.count =
        world->moved_count = 0;
}

void physim_world_destroy(PhysimWorld *world) {
    if (!world) {
        return;
    }
    Scene *scene = &world->scene;
    const PhysimAllocator allocator = scene->work.allocator;
    pool_destroy(scene->work.pool);
    for (uint32_t i = 0; scene->scratch.workers && i < scene->work.threads; i++) {
#define FREE(array) ARRAY_FREE(&allocator, scene->scratch.workers[i].array)
        EACH_WORKER_ARRAY(FREE);
    }
    memory_release(&allocator, scene->scratch.workers);
    solver_free(&world->solver, scene);
    timeline_free(&allocator, &world->timeline);
    guard_free(world->guard, scene);
    fabrics_free(scene);
    free_state_arrays(scene);

    RawArray *scratch[] = {&scene->step.end_velocities.raw, &scene->step.waypoints.raw,
                           &scene->step.events.raw,         &scene->step.blows.raw,
                           &scene->scratch.keys.raw,        &scene->scratch.spare_keys.raw,
                           &scene->scratch.new_pairs.raw,   &scene->scratch.spare_pairs.raw,
                           &scene->scratch.tree.raw,        &world->waypoints.raw,
                           &world->shape_pieces.raw,        &world->finds.raw,
                           &world->sightings.raw,           &scene->step.soft_blows.raw};
    for (size_t i = 0; i < COUNT_OF(scratch); i++) {
        raw_array_free(&allocator, scratch[i]);
    }
    memory_release(&allocator, world);
}

PhysimStatus physim_world_set_gravity(PhysimWorld *world, DVec gravity) {
    STANDARD_FLOAT_MODE;
    if (!dvec_is_usable(gravity)) {
        return refuse(world, PHYSIM_INVALID, "gravity is not finite, or is too large");
    }
    Scene *scene = &world->scene;
    scene->settings.gravity = gravity;
    for (uint32_t body = 0; body < scene->bodies.count; body++) {
        wake_body(scene, body);
        scene->bodies.at[body].rest_time = 0;
    }
    return world_outcome(world);
}

PhysimSimd physim_world_simd(const PhysimWorld *world) {
    return world->simd;
}

const char *physim_world_error(const PhysimWorld *world) {
    return world->error;
}

PhysimBodyId physim_world_failed_body(const PhysimWorld *world) {
    return world->scene.work.failure == PHYSIM_NOT_FINITE &&
                   world->failed_body < world->scene.bodies.count
               ? body_id(&world->scene, world->failed_body)
               : (PhysimBodyId){0};
}
