// An allocator that counts, and refuses one request.
#pragma once

#include "physim/world.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct Ledger {
    _Atomic uint32_t requests, held;
    uint32_t refused; // the request that fails, counted from 1; or 0
} Ledger;

static inline void *ledger_allocate(void *context, size_t size) {
    Ledger *ledger = context;
    if (++ledger->requests == ledger->refused) {
        return NULL;
    }
    ledger->held++;
    return aligned_alloc(64, size);
}

static inline void ledger_release(void *context, void *memory) {
    ((Ledger *)context)->held--;
    free(memory);
}

static inline PhysimAllocator ledger_allocator(Ledger *ledger) {
    return (PhysimAllocator){ledger_allocate, ledger_release, ledger};
}
