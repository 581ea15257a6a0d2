// The memory and threads that a world's stages work with, and how that work has gone. No result
// depends on any of it.
#pragma once

#include "engine/common/pool.h"

#include <stdatomic.h>

typedef struct Workspace {
    PhysimAllocator allocator;
    Pool *pool;
    uint32_t threads;
    _Atomic PhysimStatus failure;
} Workspace;

// These note a lack of memory as the failure, and may be used from any worker.
#define WORK_RESERVE(work, array, wanted)                                                          \
    work_allocated(work, ARRAY_RESERVE(&(work)->allocator, array, wanted))
#define WORK_RESIZE(work, array, wanted)                                                           \
    work_allocated(work, ARRAY_RESIZE(&(work)->allocator, array, wanted))
#define WORK_PUSH(work, array, ...)                                                                \
    work_allocated(work, ARRAY_PUSH(&(work)->allocator, array, __VA_ARGS__))

static inline bool work_allocated(Workspace *work, bool succeeded) {
    if (!succeeded) {
        work->failure = PHYSIM_NO_MEMORY;
    }
    return succeeded;
}

static inline bool work_failed(const Workspace *work) {
    return atomic_load_explicit(&work->failure, memory_order_relaxed) != PHYSIM_OK;
}
