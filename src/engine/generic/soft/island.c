#include "soft/island.h"

#include "soft/guests.h"
#include "soft/neighbors.h"
#include "soft/particles.h"
#include "soft/presses.h"
#include "soft/touches.h"
#include "soft/volumes.h"
#include "soft/watches.h"

// Contacts are gone over again while one moves something far, since that may be into another.
enum {
    MOST_CONTACT_PASSES = 8,
};

void choose_soft_island(SoftIsland *island, Scene *scene, const Plan *plan, uint32_t index) {
    const KeyArray *members = &scene->fabrics->members;
    const uint32_t first = keys_lower_bound(members, key_of(index, 0));
    island->scene = scene;
    island->fabrics = scene->fabrics;
    island->plan = plan;
    island->index = index;
    island->members = members->at + first;
    island->member_count = keys_lower_bound(members, key_of(index + 1, 0)) - first;
    island->pace = pace_for(scene, island->members, island->member_count);
    island->substep = 0;
    island->sweeps = method_sweeps(&scene->settings.method);
}

void begin_soft_island(SoftIsland *island) {
    island->jointed.count = island->presses.count = 0;
    for (uint32_t i = 0; i < island->member_count; i++) {
        const uint32_t soft = member_at(island, i);
        load_particles(island, soft);
        load_volumes(island->scene, soft, &island->pace);
        load_links(island->scene, soft, &island->pace);
    }
    invite_guests(island);
    forget_watches(island);
}

void step_soft_island(SoftIsland *island) {
    Scene *scene = island->scene;
    if (scene_failed(scene)) {
        return;
    }
    for (uint32_t i = 0; i < island->member_count; i++) {
        predict_particles(island, member_at(island, i));
    }
    follow_joints(island);
    for (uint32_t i = 0; i < island->member_count; i++) {
        const uint32_t soft = member_at(island, i);
        const LinkPass pass = link_pass(scene, soft, &island->pace);
        island->relax_links(&pass);
        keep_volumes(scene, soft, &island->pace);
        note_drift(island, soft);
    }
    predict_guests(island);
    bool unsettled = true;
    for (uint32_t pass = 0; pass < MOST_CONTACT_PASSES && unsettled; pass++) {
        update_watches(island, island->substep + pass == 0);
        unsettled = press_couples(island, pass == 0);
    }
    push_guests(island);
    pull_joints(island);
    island->substep++;
}

void finish_soft_island(SoftIsland *island) {
    Scene *scene = island->scene;
    if (scene_failed(scene)) {
        return;
    }
    report_touches(island);
    for (uint32_t i = 0; i < island->member_count; i++) {
        const uint32_t soft = member_at(island, i);
        SoftBody *record = &scene->soft_bodies.at[soft];
        const Pace *pace = &island->pace;
        record->strain = maxf(store_links(scene, soft, pace), store_volumes(scene, soft));
        record->substeps = pace->substeps;
        store_particles(island, soft);
        island->worker->counts[PHYSIM_COUNT_SOLVES] +=
            (uint64_t)pace->substeps * (record->links.count + record->cells.count);
    }
}

void soft_island_free(const PhysimAllocator *allocator, SoftIsland *island) {
    RawArray *arrays[] = {&island->jointed.raw,   &island->guests.raw,     &island->visits.raw,
                          &island->guest_of.raw,  &island->watches[0].raw, &island->watches[1].raw,
                          &island->presses.raw,   &island->table.raw,      &island->keys.raw,
                          &island->spare_keys.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(allocator, arrays[i]);
    }
}
