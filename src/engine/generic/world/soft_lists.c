// Listing soft bodies and their parts.
#include "world/soft.h"

size_t physim_world_soft_bodies(const PhysimWorld *world, PhysimSoftId *soft, size_t capacity) {
    size_t total = 0;
    for (uint32_t i = 0; i < world->scene.soft_bodies.count; i++) {
        const SoftBody *record = &world->scene.soft_bodies.at[i];
        if (record->alive && soft && total < capacity) {
            soft[total] = (PhysimSoftId){i, record->generation};
        }
        total += record->alive;
    }
    return count_written(soft, capacity, total);
}

size_t physim_soft_particles(const PhysimWorld *world, PhysimSoftId soft, PhysimBodyId *particles,
                             size_t capacity) {
    const Scene *scene = &world->scene;
    const uint32_t index = soft_index(scene, soft);
    const SoftRun run = index == NONE ? (SoftRun){0} : scene->soft_bodies.at[index].particles;
    for (uint32_t i = 0; particles && i < run.count && i < capacity; i++) {
        const uint32_t body = scene->particles.at[run.first + i];
        particles[i] = body == NONE ? (PhysimBodyId){0} : body_id(scene, body);
    }
    return count_written(particles, capacity, run.count);
}

size_t physim_soft_facets(const PhysimWorld *world, PhysimSoftId soft, PhysimFacet *facets,
                          size_t capacity) {
    const Scene *scene = &world->scene;
    const uint32_t index = soft_index(scene, soft);
    const SoftRun run = index == NONE ? (SoftRun){0} : scene->soft_bodies.at[index].facets;
    for (uint32_t i = 0; facets && i < run.count && i < capacity; i++) {
        const Facet facet = scene->facets.at[run.first + i];
        facets[i] = (PhysimFacet){.corner_count = facet_corner_count(facet)};
        for (uint32_t k = 0; k < facets[i].corner_count; k++) {
            facets[i].corners[k] = facet.corner[k];
        }
    }
    return count_written(facets, capacity, run.count);
}
