// Reading what the last step did.
#include "world/world.h"

size_t physim_world_read_moved(const PhysimWorld *world, PhysimBodyState *states,
                               uint32_t *indices) {
    STANDARD_FLOAT_MODE;
    for (uint32_t i = 0; i < world->moved_count; i++) {
        const uint32_t body = world->scene.shifted.at[i];
        if (states) {
            states[body - 1] = body_state(&world->scene, body);
        }
        if (indices) {
            indices[i] = body - 1;
        }
    }
    return world->moved_count;
}

const PhysimWaypoint *physim_world_waypoints(const PhysimWorld *world, size_t *count) {
    *count = world->waypoints.count;
    return world->waypoints.at;
}

const PhysimEvent *physim_world_events(const PhysimWorld *world, size_t *count) {
    const EventArray *events = &world->scene.step.events;
    *count = events->count;
    while (*count > 0 && events->at[*count - 1].type > world->last_event_type) {
        --*count;
    }
    return events->at;
}

// Between steps the list may hold bodies twice, or that have left it.
static uint64_t count_awake(const Scene *scene) {
    if (!scene->settings.awake_stale) {
        return scene->awake.count;
    }
    uint64_t count = 0;
    for (uint32_t body = 0; body < scene->bodies.count; body++) {
        count += scene->bodies.at[body].awake;
    }
    return count;
}

uint64_t physim_world_count(const PhysimWorld *world, PhysimCounter counter) {
    const Scene *scene = &world->scene;
    if (counter == PHYSIM_COUNT_AWAKE) {
        return count_awake(scene);
    }
    if (counter == PHYSIM_COUNT_CONTACTS) {
        return scene->settings.contact_count;
    }
    return (uint32_t)counter < COUNTERS ? scene->step.counts[counter] : 0;
}

double physim_world_phase_seconds(const PhysimWorld *world, PhysimPhase phase) {
    return (uint32_t)phase < PHASES ? world->phase_seconds[phase] : 0;
}
