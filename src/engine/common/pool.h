// A pool of threads that share out ranges of work. The caller is worker 0.
//
// Workers claim blocks as they come free, and the caller waits only for blocks that were claimed.
// So a worker that the system has not scheduled delays nobody, and spare threads cost little.
#pragma once

#include "engine/common/memory.h"

typedef struct Pool Pool;

// Does items [begin, end). Nothing that affects a result may depend on `worker` or on the split.
typedef void PoolTask(void *context, uint32_t begin, uint32_t end, uint32_t worker);

// NULL on failure.
Pool *pool_create(const PhysimAllocator *allocator, uint32_t threads);
void pool_destroy(Pool *pool);

// Returns when all `count` items are done. A block has at least `grain` items, and work that
// makes only one block runs on the caller alone, as does all work for a NULL pool.
void pool_run(Pool *pool, PoolTask *task, void *context, uint32_t count, uint32_t grain);

// Items that may be done in any order, or one after another if `serial`.
typedef struct Stretch {
    uint32_t first, count;
    bool serial;
} Stretch;

// As pool_run() for each of some adjoining stretches in turn, but threads meet at far less cost. A
// task may be given several stretches at once, and must then do its items in order.
void pool_run_stretches(Pool *pool, PoolTask *task, void *context, const Stretch *stretches,
                        uint32_t count, uint32_t grain);
