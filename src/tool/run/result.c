#include "tool/run/result.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const counter_names[COUNTER_COUNT] = {
    [PHYSIM_COUNT_AWAKE] = "awake",           [PHYSIM_COUNT_CONTACTS] = "contacts",
    [PHYSIM_COUNT_CCD_ACTIVE] = "ccd_active", [PHYSIM_COUNT_SOLVES] = "solves",
    [PHYSIM_COUNT_MANIFOLDS] = "manifolds",   [PHYSIM_COUNT_CASTS] = "casts",
    [PHYSIM_COUNT_SUBSTEPS] = "substeps",
};

const char *const phase_names[PHASE_COUNT] = {
    [PHYSIM_PHASE_BROAD] = "broad",   [PHYSIM_PHASE_NARROW] = "narrow",
    [PHYSIM_PHASE_SOLVE] = "solve",   [PHYSIM_PHASE_CCD] = "ccd",
    [PHYSIM_PHASE_COMMIT] = "commit",
};

const char *const simd_names[] = {"auto", "scalar", "sse2", "avx2", "neon", NULL};

const char *const grade_names[GRADE_COUNT] = {"passed", "failed", "skipped"};

const char *hash_text(uint64_t hash, char text[HASH_TEXT_SIZE]) {
    snprintf(text, HASH_TEXT_SIZE, "%016" PRIx64, hash);
    return text;
}

bool hash_parse(const char *text, uint64_t *hash) {
    if (strlen(text) != HASH_TEXT_SIZE - 1 || text[strspn(text, "0123456789abcdefABCDEF")]) {
        return false;
    }
    *hash = strtoull(text, NULL, 16);
    return true;
}

Metrics metrics_unknown(void) {
    Metrics metrics;
    for (int i = 0; i < METRIC_COUNT; i++) {
        metrics.values[i] = NAN;
    }
    return metrics;
}

bool metrics_show_fault(const Metrics *metrics) {
    bool fault = false;
    for (Metric i = 0; i < METRIC_COUNT; i++) {
        fault |= (metric_is_fault(i) || metric_needs_engine(i)) && metrics->values[i] > 0;
    }
    return fault;
}

const char *verdict_name(bool failed, const Metrics *metrics) {
    return failed ? "failed" : metrics_show_fault(metrics) ? "faulty" : "passed";
}

void run_result_free(RunResult *result) {
    ARRAY_FREE(&default_allocator, result->hashes);
    ARRAY_FREE(&default_allocator, result->outcomes);
    ARRAY_FREE(&default_allocator, result->incidents);
    ARRAY_FREE(&default_allocator, result->breaks);
}
