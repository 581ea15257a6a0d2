// Saving a world between steps: see physim/snapshot.h. A 2D world's snapshot is refused.
#pragma once

#include "physim/3d/types.h"

typedef struct Physim3Checkpoint Physim3Checkpoint;

PHYSIM_API PhysimStatus physim3_world_checkpoint(Physim3World *world,
                                                 Physim3Checkpoint **checkpoint);
PHYSIM_API PhysimStatus physim3_world_rewind(Physim3World *world,
                                             const Physim3Checkpoint *checkpoint);
PHYSIM_API void physim3_checkpoint_destroy(Physim3Checkpoint *checkpoint);

PHYSIM_API PhysimStatus physim3_world_save(Physim3World *world, void *buffer, size_t capacity,
                                           size_t *size);
PHYSIM_API PhysimStatus physim3_world_load(Physim3World *world, const void *buffer, size_t size);
