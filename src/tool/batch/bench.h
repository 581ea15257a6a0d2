// Careful timing of one scenario under one method, and its record in a benchmark file.
#pragma once

#include "tool/batch/trial.h"
#include "tool/support/table.h"

typedef struct BenchPlan {
    uint32_t warmup; // runs that are not counted
    uint32_t repeat; // 0: at least 5, and up to 100 until they have taken half a second
} BenchPlan;

typedef enum BenchVerdict {
    BENCH_SAME,   // both the change and the noise are within the threshold
    BENCH_SLOWER, // beyond both the threshold and the noise
    BENCH_FASTER,
    BENCH_INCONCLUSIVE, // the noise could hide a change that counts, or there is no time
} BenchVerdict;

// What an outside engine cannot tell is NaN.
typedef struct Bench {
    const char *file; // as a baseline knows it
    char scenario[256];
    char method[METHOD_TEXT_SIZE];
    uint64_t fingerprint, hash;
    double hz, steps, bodies, threads;
    const char *simd;                  // or NULL
    Spread step_ms;                    // of whole runs
    double p99_step_us, worst_step_us; // the median over the runs of each one's
    double phase_ms[PHASE_COUNT + 1];  // the last is the remainder; they add up to the median
    double peak_bytes;                 // that the world held

    // From a baseline, if one knows this benchmark.
    bool has_baseline;
    Spread baseline_ms;
    double change, noise; // as shares of the baseline's median
    BenchVerdict verdict;
} Bench;

// Fills in all but `file` and what comes from a baseline.
bool bench_measure(const Trial *trial, const Scenario *scenario, BenchPlan plan, Bench *bench,
                   Error *error);

// The JSON form is the benchmark file, which baseline.h reads.
bool bench_print(const Bench *benches, size_t count, TableFormat format, FILE *stream,
                 Error *error);

enum {
    BENCH_FORMAT = 1,
};
