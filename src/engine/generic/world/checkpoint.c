// All state is in arrays that refer to each other by index, so a checkpoint is a copy of them.
#include "world/hull_store.h"
#include "world/state_arrays.h"
#include "world/world.h"

#include <string.h>

struct PhysimCheckpoint {
    Scene scene; // only its lasting state, failure and allocator are used
};

// On failure `to` is as it was.
static bool copy_state(Scene *to, const Scene *from) {
    for (size_t i = 0; i < state_array_count; i++) {
        RawArray *array = state_array(to, &state_arrays[i]);
        const uint32_t count = state_array((Scene *)from, &state_arrays[i])->count;
        if (count > array->capacity &&
            !raw_array_grow(&to->work.allocator, array, state_arrays[i].item_size, count)) {
            return false;
        }
    }
    // A tree adds to its list of changes without asking for room.
    for (int kind = 0; kind < TREE_KINDS; kind++) {
        if (!ARRAY_RESERVE(&to->work.allocator, to->trees[kind].changed,
                           from->trees[kind].settled.count)) {
            return false;
        }
    }
    for (size_t i = 0; i < state_array_count; i++) {
        RawArray *array = state_array(to, &state_arrays[i]);
        const RawArray *source = state_array((Scene *)from, &state_arrays[i]);
        array->count = source->count;
        if (source->count > 0) {
            memcpy(array->at, source->at, source->count * state_arrays[i].item_size);
        }
    }
    for (int kind = 0; kind < TREE_KINDS; kind++) {
        to->trees[kind].tally = from->trees[kind].tally;
    }
    to->settings = from->settings;
    to->work.failure = from->work.failure;
    return true;
}

PhysimStatus physim_world_checkpoint(PhysimWorld *world, PhysimCheckpoint **checkpoint) {
    PhysimCheckpoint *target = *checkpoint;
    if (!target) {
        target = memory_allocate(&world->scene.work.allocator, sizeof *target);
        if (!target) {
            return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
        }
        memset(target, 0, sizeof *target);
        target->scene.work.allocator = world->scene.work.allocator;
    }
    if (!copy_state(&target->scene, &world->scene)) {
        physim_checkpoint_destroy(*checkpoint ? NULL : target);
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    *checkpoint = target;
    return PHYSIM_OK;
}

PhysimStatus physim_world_rewind(PhysimWorld *world, const PhysimCheckpoint *checkpoint) {
    if (!checkpoint) {
        return refuse(world, PHYSIM_INVALID, "there is no checkpoint");
    }
    if (!copy_state(&world->scene, &checkpoint->scene)) {
        return refuse(world, PHYSIM_NO_MEMORY, "out of memory");
    }
    forget_step(world);
    forget_hulls(world);
    world->scene.graph_changed = world->scene.soft_changed = true;
    world->full_soft_slots = 0;
    return PHYSIM_OK;
}

void physim_checkpoint_destroy(PhysimCheckpoint *checkpoint) {
    if (checkpoint) {
        const PhysimAllocator allocator = checkpoint->scene.work.allocator;
        free_state_arrays(&checkpoint->scene);
        memory_release(&allocator, checkpoint);
    }
}
