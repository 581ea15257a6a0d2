#include "tool/batch/bench.h"

#include "tool/support/utf8.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_REPEATS = 5,
    MOST_REPEATS = 100,
    ENOUGH_MS = 500,
    BLOCK_HEADER = 64, // holds a block's size, and keeps its alignment
};

typedef ARRAY(double) Samples;

typedef struct Meter {
    atomic_size_t held, peak;
} Meter;

static void *allocate_metered(void *context, size_t size) {
    Meter *meter = context;
    size_t *block =
        size < SIZE_MAX / 2 ? memory_allocate(&default_allocator, size + BLOCK_HEADER) : NULL;
    if (!block) {
        return NULL;
    }
    *block = size;
    const size_t held = atomic_fetch_add(&meter->held, size) + size;
    size_t peak = atomic_load(&meter->peak);
    while (peak < held && !atomic_compare_exchange_weak(&meter->peak, &peak, held)) {
    }
    return block + BLOCK_HEADER / sizeof *block;
}

static void release_metered(void *context, void *memory) {
    Meter *meter = context;
    size_t *block = (size_t *)memory - BLOCK_HEADER / sizeof *block;
    atomic_fetch_sub(&meter->held, *block);
    memory_release(&default_allocator, block);
}

// Metering takes time, so it has a run of its own.
static bool measure_memory(const Scenario *scenario, RunOptions options, Bench *bench,
                           Error *error) {
    Meter meter = {0};
    options.allocator = (PhysimAllocator){allocate_metered, release_metered, &meter};
    RunResult run = {0};
    const bool ok = options.engine || run_scenario(scenario, &options, &run, error);
    bench->peak_bytes = run.built_in ? (double)atomic_load(&meter.peak) : NAN;
    bench->threads = run.built_in ? (double)run.threads : NAN;
    bench->simd = run.built_in ? simd_names[run.simd] : NULL;
    run_result_free(&run);
    return ok;
}

// So does profiling. There are as many such runs as counted ones, since a single one that is
// disturbed would give its delay to whichever phase it fell in.
static bool measure_phases(const Scenario *scenario, RunOptions options, Bench *bench,
                           Error *error) {
    options.profile = true;
    RunTiming sum = {0};
    bool ok = true;
    for (size_t k = 0; ok && !options.engine && k < bench->step_ms.count; k++) {
        RunResult run;
        ok = run_scenario(scenario, &options, &run, error);
        sum.step_ms += run.timing.step_ms;
        for (int i = 0; i < PHASE_COUNT; i++) {
            sum.phase_ms[i] += run.timing.phase_ms[i];
        }
        run_result_free(&run);
    }
    const double scale = sum.step_ms > 0 ? bench->step_ms.median / sum.step_ms : NAN;
    bench->phase_ms[PHASE_COUNT] = scale * sum.step_ms;
    for (int i = 0; i < PHASE_COUNT; i++) {
        bench->phase_ms[i] = scale * sum.phase_ms[i];
        bench->phase_ms[PHASE_COUNT] -= bench->phase_ms[i];
    }
    return ok;
}

typedef struct Timings {
    Samples step_us;           // of the run in hand
    Samples total, p99, worst; // one for each counted run
    double spent_ms;
} Timings;

static bool note_step(void *context, const RunStep *step, Error *error) {
    Samples *step_us = context;
    return !step->simulation || step->frame.step == 0 ||
           ARRAY_PUSH(&default_allocator, *step_us, 1e6 * step->step_seconds) ||
           error_no_memory(error);
}

static bool count_run(Timings *timings, double step_ms, Error *error) {
    Samples *steps = &timings->step_us;
    timings->spent_ms += step_ms;
    return (ARRAY_PUSH(&default_allocator, timings->total, step_ms) &&
            ARRAY_PUSH(&default_allocator, timings->p99,
                       spread_percentile(steps->at, steps->count, 0.99)) &&
            ARRAY_PUSH(&default_allocator, timings->worst,
                       steps->count > 0 ? steps->at[steps->count - 1] : NAN)) ||
           error_no_memory(error);
}

static bool wants_more(BenchPlan plan, const Timings *timings, bool outside) {
    const uint32_t done = timings->total.count;
    if (plan.repeat > 0) {
        return done < plan.repeat;
    }
    return done < FEWEST_REPEATS ||
           (!outside && done < MOST_REPEATS && timings->spent_ms < ENOUGH_MS);
}

static bool time_runs(const Scenario *scenario, RunOptions options, BenchPlan plan,
                      Timings *timings, Bench *bench, Error *error) {
    options.observers = &(RunObserver){note_step, &timings->step_us};
    options.observer_count = 1;
    bool ok = true;
    for (uint32_t i = 0; ok && wants_more(plan, timings, options.engine != NULL); i++) {
        RunResult run;
        timings->step_us.count = 0;
        ok = run_scenario(scenario, &options, &run, error) &&
             (i < plan.warmup || count_run(timings, run.timing.step_ms, error));
        if (ok && i > 0 && run.hash != bench->hash && run.built_in) {
            ok = error_set(error, ERROR_RUN, "%s: two runs gave different hashes", scenario->name);
        }
        bench->hash = run.hash;
        run_result_free(&run);
    }
    return ok;
}

bool bench_measure(const Trial *trial, const Scenario *scenario, BenchPlan plan, Bench *bench,
                   Error *error) {
    *bench = (Bench){.fingerprint = scenario_fingerprint(scenario),
                     .hz = scenario->hz,
                     .steps = scenario->steps,
                     .bodies = scenario->bodies.count};
    char own[METHOD_TEXT_SIZE];
    snprintf(bench->scenario, sizeof bench->scenario, "%s", scenario->name);
    utf8_mend_cut(bench->scenario);
    snprintf(bench->method, sizeof bench->method, "%s",
             trial->name ? trial->name : method_name(&scenario->method, own));
    RunOptions options = trial->options;
    options.no_referee = true;
    Timings timings = {0};
    const bool ok = time_runs(scenario, options, plan, &timings, bench, error);
    if (ok) {
        bench->step_ms = spread_of(timings.total.at, timings.total.count);
        bench->p99_step_us = spread_of(timings.p99.at, timings.p99.count).median;
        bench->worst_step_us = spread_of(timings.worst.at, timings.worst.count).median;
    }
    ARRAY_FREE(&default_allocator, timings.step_us);
    ARRAY_FREE(&default_allocator, timings.total);
    ARRAY_FREE(&default_allocator, timings.p99);
    ARRAY_FREE(&default_allocator, timings.worst);
    return ok && measure_phases(scenario, options, bench, error) &&
           measure_memory(scenario, options, bench, error);
}
