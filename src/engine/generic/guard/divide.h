// Dividing the world among threads. How it is divided affects no result.
#pragma once

#include "guard/region.h"

// There are far more regions than threads, since the cost of each is hard to foresee, and so that
// little is lost when two interfere.
static inline uint32_t most_regions(const Scene *scene) {
    return scene->work.threads > 1 ? 2 * scene->work.threads + 60 : 1;
}

// A pile or a body with events. Those that are likely to meet are joined in a tree.
typedef struct Workload {
    uint32_t leader, parent;
    uint32_t work; // roughly, in members of clusters; a root has that of its tree
    uint32_t region;
} Workload;

typedef struct Division {
    ARRAY(Workload) workloads;
    KeyArray ranking, spare_keys;
} Division;

void division_free(Division *division, const PhysimAllocator *allocator);

// Gives the regions their first claims, the one with most work first.
void divide_world(Commons *commons, const EventQueue *events, const IndexArray *redone,
                  Division *division);

void release_claims(Commons *commons);
