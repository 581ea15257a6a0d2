// Dividing the world among threads. How it is divided affects no result.
#pragma once

#include "engine/2d/guard/region.h"

// An island with events.
typedef struct Workload {
    double place; // along the axis
    uint32_t events;
} Workload;

typedef ARRAY(Workload) WorkloadArray;

// Sets the borders and each island's region. `workloads` is scratch memory.
void divide_world(Commons *commons, const EventQueue *events, WorkloadArray *workloads);
