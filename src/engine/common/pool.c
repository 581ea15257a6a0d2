#include "engine/common/pool.h"

#include "engine/common/float_mode.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    BLOCKS_PER_THREAD = 8,
    SPINS_BEFORE_STEALING = 128,
    SPINS_BEFORE_YIELD = 2000,
    YIELDS_BEFORE_SLEEP = 400,
};

// Each worker has a share of the blocks, which it takes from the front while others steal from
// the back. So the same thread meets the same data pass after pass, and finds it in its cache.
typedef struct Worker {
    alignas(64) _Atomic uint32_t share; // first block in the low half, end in the high half
    Pool *pool;
    Thread thread;
    alignas(64) _Atomic uint64_t turn; // the last stretch in which its part has been claimed
} Worker;

struct Pool {
    alignas(64) _Atomic uint32_t job; // counts calls of pool_run
    PoolTask *task;
    void *context;
    uint32_t count, blocks;
    alignas(64) _Atomic uint32_t unfinished;
    alignas(64) _Atomic uint32_t sleepers;
    _Atomic bool closing;
    Monitor monitor;
    PhysimAllocator allocator;
    uint32_t threads, started;
    alignas(64) uint64_t stretches; // how many there have been
    Worker workers[];
};

static void pause_or_yield(uint32_t attempt) {
    if (attempt < SPINS_BEFORE_YIELD) {
        processor_pause();
    } else {
        thread_yield();
    }
}

static bool claim(Worker *owner, bool from_front, uint32_t *block) {
    uint32_t share = atomic_load_explicit(&owner->share, memory_order_relaxed);
    while ((share & 0xffffU) < (share >> 16)) {
        const uint32_t rest = from_front ? share + 1 : share - 0x10000U;
        if (atomic_compare_exchange_weak(&owner->share, &share, rest)) {
            *block = from_front ? share & 0xffffU : rest >> 16;
            return true;
        }
    }
    return false;
}

// The job's description is read only while holding one of its blocks, when it cannot change.
static void work(Pool *pool, uint32_t worker) {
    uint32_t done = 0;
    for (uint32_t offset = 0; offset < pool->threads; offset++) {
        Worker *owner = &pool->workers[(worker + offset) % pool->threads];
        for (uint32_t block = 0; claim(owner, offset == 0, &block); done++) {
            const uint64_t count = pool->count;
            pool->task(pool->context, (uint32_t)(count * block / pool->blocks),
                       (uint32_t)(count * (block + 1) / pool->blocks), worker);
        }
    }
    if (done > 0) {
        atomic_fetch_sub(&pool->unfinished, done);
    }
}

static void await_job(Pool *pool, uint32_t last_job) {
    for (uint32_t attempt = 0; attempt < SPINS_BEFORE_YIELD + YIELDS_BEFORE_SLEEP; attempt++) {
        if (atomic_load(&pool->job) != last_job) {
            return;
        }
        pause_or_yield(attempt);
    }
    monitor_enter(&pool->monitor);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&pool->job) == last_job) {
        monitor_wait(&pool->monitor);
    }
    atomic_fetch_sub(&pool->sleepers, 1);
    monitor_leave(&pool->monitor);
}

static void worker_main(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    STANDARD_FLOAT_MODE;
    for (;;) {
        const uint32_t job = atomic_load(&pool->job);
        if (atomic_load(&pool->closing)) {
            return;
        }
        work(pool, (uint32_t)(worker - pool->workers));
        await_job(pool, job);
    }
}

static void announce(Pool *pool) {
    atomic_fetch_add(&pool->job, 1);
    if (atomic_load(&pool->sleepers) > 0) {
        monitor_enter(&pool->monitor);
        monitor_wake_all(&pool->monitor);
        monitor_leave(&pool->monitor);
    }
}

Pool *pool_create(const PhysimAllocator *allocator, uint32_t threads) {
    Pool *pool = memory_allocate(allocator, sizeof(Pool) + threads * sizeof(Worker));
    if (!pool) {
        return NULL;
    }
    *pool = (Pool){.allocator = *allocator, .threads = threads, .started = 1};
    monitor_init(&pool->monitor);
    for (uint32_t i = 0; i < threads; i++) {
        pool->workers[i] =
            (Worker){.pool = pool, .thread = {.run = worker_main, .argument = &pool->workers[i]}};
    }
    for (; pool->started < threads; pool->started++) {
        if (!thread_start(&pool->workers[pool->started].thread)) {
            pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool) {
        return;
    }
    atomic_store(&pool->closing, true);
    announce(pool);
    for (uint32_t i = 1; i < pool->started; i++) {
        thread_join(&pool->workers[i].thread);
    }
    monitor_destroy(&pool->monitor);
    const PhysimAllocator allocator = pool->allocator;
    memory_release(&allocator, pool);
}

void pool_run(Pool *pool, PoolTask *task, void *context, uint32_t count, uint32_t grain) {
    if (!pool || pool->threads == 1 || count / grain < 2) {
        if (count > 0) {
            task(context, 0, count, 0);
        }
        return;
    }
    const uint32_t most = pool->threads * BLOCKS_PER_THREAD;
    const uint32_t blocks = count / grain < most ? count / grain : most;
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->blocks = blocks;
    atomic_store_explicit(&pool->unfinished, blocks, memory_order_relaxed);
    for (uint32_t i = 0; i < pool->threads; i++) {
        const uint32_t first = blocks * i / pool->threads;
        const uint32_t end = blocks * (i + 1) / pool->threads;
        atomic_store_explicit(&pool->workers[i].share, first | end << 16, memory_order_release);
    }
    announce(pool);
    work(pool, 0);
    for (uint32_t attempt = 0; atomic_load(&pool->unfinished) > 0; attempt++) {
        pause_or_yield(attempt);
    }
}

// One job, in which each thread does its own part of each stretch and then waits for the others.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the counter has a line to itself.
typedef struct Relay {
    Pool *pool;
    PoolTask *task;
    void *context;
    const Stretch *stretches;
    uint32_t count, grain;
    uint64_t first_turn;
    alignas(64) _Atomic uint32_t parts_done;
} Relay;

// A stretch that is split, or as many as follow each other of those that are not.
typedef struct Stage {
    uint64_t turn, first, count;
    uint32_t parts;
} Stage;

static uint32_t part_count(const Relay *relay, uint32_t index) {
    const Stretch *stretch = &relay->stretches[index];
    const uint32_t most = stretch->serial ? 1 : stretch->count / relay->grain;
    return most < 1 ? 1 : (most < relay->pool->threads ? most : relay->pool->threads);
}

static Stage next_stage(const Relay *relay, uint32_t *index) {
    Stage stage = {relay->first_turn + *index, relay->stretches[*index].first, 0,
                   part_count(relay, *index)};
    do {
        stage.count += relay->stretches[(*index)++].count;
    } while (*index < relay->count && stage.parts + part_count(relay, *index) == 2);
    return stage;
}

// False if another has claimed it.
static bool run_part(Relay *relay, const Stage *stage, uint32_t part, uint32_t worker) {
    _Atomic uint64_t *turn = &relay->pool->workers[part].turn;
    uint64_t last = atomic_load_explicit(turn, memory_order_relaxed);
    if (last >= stage->turn || !atomic_compare_exchange_strong(turn, &last, stage->turn)) {
        return false;
    }
    relay->task(relay->context, (uint32_t)(stage->first + stage->count * part / stage->parts),
                (uint32_t)(stage->first + stage->count * (part + 1) / stage->parts), worker);
    atomic_fetch_add(&relay->parts_done, 1);
    return true;
}

// Looking at another's claim takes it out of that thread's cache, so it is given some time first,
// unless one has been found missing before.
static void run_stages(void *context, uint32_t own, uint32_t end, uint32_t worker) {
    (void)end;
    Relay *relay = context;
    uint32_t patience = SPINS_BEFORE_STEALING;
    for (uint32_t index = 0, due = 0; index < relay->count;) {
        const Stage stage = next_stage(relay, &index);
        due += stage.parts;
        if (own < stage.parts) {
            run_part(relay, &stage, own, worker);
        }
        for (uint32_t attempt = 0; atomic_load(&relay->parts_done) < due; attempt++) {
            const bool stealing = attempt == patience;
            for (uint32_t part = 0; stealing && part < stage.parts; part++) {
                patience = run_part(relay, &stage, part, worker) ? 0 : patience;
            }
            pause_or_yield(attempt);
        }
    }
}

void pool_run_stretches(Pool *pool, PoolTask *task, void *context, const Stretch *stretches,
                        uint32_t count, uint32_t grain) {
    Relay relay = {pool, task, context, stretches, count, grain, pool->stretches + 1, 0};
    pool->stretches += count;
    bool split = false;
    for (uint32_t i = 0; i < count; i++) {
        split |= part_count(&relay, i) > 1;
    }
    pool_run(pool, run_stages, &relay, split ? pool->threads : 1, 1);
}
