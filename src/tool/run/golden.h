// Golden files: what a run gave, as text that reads well in a diff. docs/determinism.md shows one.
#pragma once

#include "tool/run/golden_inputs.h"
#include "tool/run/result.h"
#include "tool/support/text.h"

#include <stdio.h>

#define GOLDEN_TITLE "physim golden file"

typedef struct Golden {
    uint32_t physics;
    uint64_t scenario; // its fingerprint
    GoldenInputs inputs;
    char engine[128]; // the name of an outside engine, or empty where `method` holds
    Method method;
    Metrics metrics;
    uint64_t hash;
    KeyArray hashes; // of each step from 0
} Golden;

// Takes the result's step hashes. `engine` may be NULL.
Golden golden_of_run(const Scenario *scenario, const char *engine, RunResult *result);
void golden_free(Golden *golden);

// The caller checks the stream for errors.
void golden_write(const Golden *golden, FILE *stream);

// Free the golden whether or not these succeed. Parsing overwrites the text.
bool golden_read(const char *path, Golden *golden, Error *error);
bool golden_parse(const char *path, char *text, Golden *golden, Error *error);

#define NO_STEP UINT32_MAX

// The first step whose hashes differ, or that only one of them has. NO_STEP if there is none.
uint32_t golden_first_difference(const Golden *a, const Golden *b);

// Whether the settings that have an effect are the same. Adds the others to `changes`, as in
// "solver ngs, now soft".
bool golden_same_method(const Golden *then, const Golden *now, Text *changes);
