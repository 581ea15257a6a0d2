// A saved benchmark file, to judge new timings against.
#pragma once

#include "batch/bench.h"

typedef ARRAY(Bench) Benches;

typedef struct Baseline {
    Benches benches; // with their identity and `step_ms`
    struct cJSON *document;
} Baseline;

// Free it whether or not this succeeds.
bool baseline_read(const char *path, Baseline *baseline, Error *error);
void baseline_free(Baseline *baseline);

// The record of the same method on the same scenario, which is known by its file or by its content.
// Failing that, with `any_method`, the scenario's only record. NULL if there is none.
const Bench *baseline_find(const Baseline *baseline, const Bench *bench, bool any_method);
// Fills in the part of `bench` that comes from a baseline. `threshold` is a share, such as 0.05.
void baseline_judge(const Bench *before, double threshold, Bench *bench);
