// Saving a world between steps. A restored world goes on to the same results, bit for bit, and
// every id means what it meant. It keeps its own threads, instruction set and allocator.
#pragma once

#include "physim/types.h"

// A checkpoint is a plain copy in memory, cheap enough for rollback.
typedef struct PhysimCheckpoint PhysimCheckpoint;

// Makes a checkpoint if `*checkpoint` is NULL, and otherwise reuses its memory.
PHYSIM_API PhysimStatus physim_world_checkpoint(PhysimWorld *world, PhysimCheckpoint **checkpoint);
PHYSIM_API PhysimStatus physim_world_rewind(PhysimWorld *world, const PhysimCheckpoint *checkpoint);
PHYSIM_API void physim_checkpoint_destroy(PhysimCheckpoint *checkpoint);

// A snapshot is portable, versioned and checksummed: for files and for other machines.
// Sets `*size` to the bytes needed, and writes them unless `buffer` is NULL. Returns
// PHYSIM_TOO_LARGE if they exceed `capacity`.
PHYSIM_API PhysimStatus physim_world_save(PhysimWorld *world, void *buffer, size_t capacity,
                                          size_t *size);

// Replaces all that the world holds, its method too. On failure the world is as it was.
PHYSIM_API PhysimStatus physim_world_load(PhysimWorld *world, const void *buffer, size_t size);
