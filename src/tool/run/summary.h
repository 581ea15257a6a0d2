// What is printed of one run: a page for a person, or a JSON document.
#pragma once

#include "tool/run/run.h"
#include "tool/support/json.h"

enum {
    SUMMARY_ROWS = 16,
};

typedef struct SummaryRow {
    uint32_t step;
    uint64_t hash;
    Metrics metrics;
    double seconds;
} SummaryRow;

// Start with the first three fields and the rest zeroed.
typedef struct Summary {
    const Scenario *scenario;
    const char *engine; // the name of the outside engine that made the motion, or NULL
    const char *trace;  // the path of the trace that was judged, or NULL
    SummaryRow rows[SUMMARY_ROWS];
    uint32_t row_count, incident_rows;
} Summary;

// Picks a few steps for the page: the first, some at even spaces and the first with incidents.
RunObserver summary_observer(Summary *summary);

bool summary_print(const Summary *summary, const RunResult *result, FILE *stream, Error *error);
void summary_print_json(const Summary *summary, const RunResult *result, FILE *stream);

// Parts of the document, for other commands: the settings that have an effect, and the figures.
void summary_method(Json *json, const char *key, const Method *method);
void summary_metrics(Json *json, const char *key, const Metrics *metrics);
