#include "tool/batch/baseline.h"

#include "tool/support/input.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>

enum {
    LARGEST_FILE = 64 << 20,
};

// NULL or NaN if it has no such member.
static const char *text_in(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static double number_in(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

// Returns the key that is missing or wrong, or NULL.
static const char *read_record(const cJSON *record, Bench *bench) {
    const char *method = text_in(record, "method"), *fingerprint = text_in(record, "fingerprint");
    const double repeats = number_in(record, "repeats");
    *bench = (Bench){.file = text_in(record, "file"),
                     .threads = number_in(record, "threads"),
                     .simd = text_in(record, "simd"),
                     .step_ms = {.median = number_in(record, "step_ms"),
                                 .deviation = number_in(record, "step_ms_spread")}};
    if (!bench->file || !method) {
        return method ? "file" : "method";
    }
    if (!fingerprint || !hash_parse(fingerprint, &bench->fingerprint)) {
        return "fingerprint";
    }
    if (!(repeats >= 1 && repeats <= UINT32_MAX)) {
        return "repeats";
    }
    snprintf(bench->method, sizeof bench->method, "%s", method);
    bench->step_ms.count = (size_t)repeats;
    return isfinite(bench->step_ms.median) && bench->step_ms.median >= 0 ? NULL : "step_ms";
}

bool bench_baseline_read(const char *path, BenchBaseline *baseline, Error *error) {
    *baseline = (BenchBaseline){0};
    Text text = {0};
    if (!input_read_text(path, LARGEST_FILE, &text, error)) {
        return false;
    }
    baseline->document = cJSON_ParseWithOpts(text.at, NULL, true);
    text_free(&text);
    const cJSON *records = cJSON_GetObjectItemCaseSensitive(baseline->document, "benchmarks");
    if (number_in(baseline->document, "format") > BENCH_FORMAT) {
        return error_set(error, ERROR_INPUT, "%s: written by a later release of physim", path);
    }
    if (!cJSON_IsArray(records)) {
        return error_set(error, ERROR_INPUT,
                         "%s: not a benchmark file; `physim bench -o FILE.json` makes one", path);
    }
    for (const cJSON *record = records->child; record; record = record->next) {
        Bench bench;
        const char *fault = read_record(record, &bench);
        if (fault) {
            return error_set(error, ERROR_INPUT, "%s: benchmarks[%u].%s is missing or wrong", path,
                             baseline->benches.count, fault);
        }
        if (!ARRAY_PUSH(&default_allocator, baseline->benches, bench)) {
            return error_no_memory(error);
        }
    }
    return true;
}

void bench_baseline_free(BenchBaseline *baseline) {
    ARRAY_FREE(&default_allocator, baseline->benches);
    cJSON_Delete(baseline->document);
    baseline->document = NULL;
}

const Bench *bench_baseline_find(const BenchBaseline *baseline, const Bench *bench,
                                 bool any_method) {
    const Bench *best = NULL, *other = NULL;
    int best_likeness = 0, others = 0;
    for (uint32_t i = 0; i < baseline->benches.count; i++) {
        const Bench *record = &baseline->benches.at[i];
        const int likeness = 2 * (record->fingerprint == bench->fingerprint) +
                             (strcmp(record->file, bench->file) == 0);
        if (likeness > 0 && strcmp(record->method, bench->method) != 0) {
            other = record;
            others++;
        } else if (likeness > best_likeness) {
            best = record;
            best_likeness = likeness;
        }
    }
    return best || !any_method || others != 1 ? best : other;
}

void bench_baseline_judge(const Bench *before, double threshold, Bench *bench) {
    const double median = before->step_ms.median;
    bench->has_baseline = true;
    bench->baseline_ms = before->step_ms;
    bench->change = (bench->step_ms.median - median) / median;
    bench->noise = spread_noise(&before->step_ms, &bench->step_ms) / median;
    const double size = fabs(bench->change);
    if (size > threshold && size > bench->noise) {
        bench->verdict = bench->change > 0 ? BENCH_SLOWER : BENCH_FASTER;
    } else {
        bench->verdict =
            size <= threshold && bench->noise <= threshold ? BENCH_SAME : BENCH_INCONCLUSIVE;
    }
}

const char *bench_difference(const Bench *before, const Bench *now) {
    if (before->fingerprint != now->fingerprint) {
        return "the scenario or its length";
    }
    if (strcmp(before->method, now->method) != 0) {
        return "the method";
    }
    const bool machines = before->simd && now->simd;
    return machines && (before->threads != now->threads || strcmp(before->simd, now->simd) != 0)
               ? "--threads or --simd"
               : NULL;
}
