// Independent pieces of work on several threads, with their results delivered in order, in memory
// that does not grow with their number.
#pragma once

#include "tool/support/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Jobs {
    uint64_t count;
    uint32_t threads; // at most; the caller is one of them
    size_t result_size;
    // Fills in a result, which may be dropped undelivered and so must own nothing.
    void (*work)(void *context, uint64_t index, void *result);
    // Called for one result at a time, on any of the threads. False stops the work.
    bool (*deliver)(void *context, uint64_t index, const void *result, Error *error);
    void *context;
} Jobs;

bool jobs_run(const Jobs *jobs, Error *error);
