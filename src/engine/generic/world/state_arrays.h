// The one list of a scene's arrays that last from step to step.
#pragma once

#include "scene/scene.h"

typedef struct StateArray {
    size_t offset; // in Scene, of its RawArray
    size_t item_size;
} StateArray;

extern const StateArray state_arrays[];
extern const size_t state_array_count;

static inline RawArray *state_array(Scene *scene, const StateArray *entry) {
    return (RawArray *)((char *)scene + entry->offset);
}

void free_state_arrays(Scene *scene);
