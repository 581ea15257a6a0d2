// A saved benchmark file, to judge new timings against.
#pragma once

#include "tool/batch/bench.h"

typedef ARRAY(Bench) Benches;

typedef struct BenchBaseline {
    Benches benches; // with their identity and `step_ms`
    struct cJSON *document;
} BenchBaseline;

// Free it whether or not this succeeds.
bool bench_baseline_read(const char *path, BenchBaseline *baseline, Error *error);
void bench_baseline_free(BenchBaseline *baseline);

// The record of the same method on the same scenario, which is known by its file or by its content.
// Failing that, with `any_method`, the scenario's only record. NULL if there is none.
const Bench *bench_baseline_find(const BenchBaseline *baseline, const Bench *bench,
                                 bool any_method);
// Fills in the part of `bench` that comes from a baseline. `threshold` is a share, such as 0.05.
void bench_baseline_judge(const Bench *before, double threshold, Bench *bench);
// What has changed, as in "the method". NULL if they measure the same thing.
const char *bench_difference(const Bench *before, const Bench *now);
