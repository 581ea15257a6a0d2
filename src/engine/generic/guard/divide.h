// Dividing the world among threads. How it is divided affects no result.
#pragma once

#include "guard/region.h"

// There are more regions than threads, since the cost of each is hard to foresee.
static inline uint32_t most_regions(const Scene *scene) {
    return scene->work.threads > 1 ? 4 * scene->work.threads : 1;
}

// An island with events.
typedef struct Workload {
    double place;  // along the axis
    uint32_t work; // in simple events
} Workload;

typedef ARRAY(Workload) WorkloadArray;

// Sets the borders and each island's region. `workloads` is scratch memory.
void divide_world(Commons *commons, const EventQueue *events, WorkloadArray *workloads);

// Undoes the regions that have interfered, and joins those that have with each other. Returns the
// work that is thrown away.
uint64_t join_regions(Commons *commons);

// Of what a region has done, in passes over a row.
uint64_t region_work(const Region *region);
