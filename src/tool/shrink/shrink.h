// Turns a scenario that fails into a small one that fails in the same way. docs/shrink.md says how.
#pragma once

#include "tool/run/describe.h"
#include "tool/run/run.h"

// A way to run a scenario.
typedef struct Runner {
    const char *name;   // of the method or engine; NULL for the scenario's own
    const char *method; // in place of the scenario's, or NULL
    double hz;          // in place of the scenario's, or 0
    RunOptions options;
} Runner;

typedef enum ControlChoice {
    CONTROL_AUTO,
    CONTROL_NONE,
    CONTROL_GIVEN,
} ControlChoice;

typedef struct ShrinkOptions {
    Runner tested;
    Metric keep; // METRIC_COUNT for the first failed expectation, or else the first incident
    // The control is a method that gets the scenario right, and must get the small one right too.
    ControlChoice control_choice;
    Runner control;
    uint32_t jobs;
    uint32_t most_tries;
} ShrinkOptions;

typedef struct SceneSize {
    uint32_t entries[LIST_COUNT];
    uint32_t particles, steps;
} SceneSize;

typedef enum ShrinkEnding {
    SHRINK_FINISHED, // nothing that it tries makes the scenario smaller
    SHRINK_OUT_OF_TRIES,
    SHRINK_INTERRUPTED,
} ShrinkEnding;

typedef struct Shrunk {
    Scenario *scenario; // with one expectation, which fails at its last step
    SceneSize before, after;
    uint32_t start; // the step of the original that is its step 0
    uint32_t tries;
    ShrinkEnding ending;
    bool keeps_value; // there is no control, so what was found had to stay as it was
    char method[METHOD_TEXT_SIZE];
    char control[METHOD_TEXT_SIZE + 32]; // empty if there is none
    char fault[FAILURE_SIZE];
} Shrunk;

// The result does not depend on `jobs`. When interrupt_pending(), it gives the best so far, or
// fails if it has not yet seen the fault. The caller destroys the result's scenario.
bool shrink_scenario(const Scenario *scenario, const ShrinkOptions *options, Shrunk *shrunk,
                     Error *error);

// `command` runs the result, and may be NULL. The caller checks the stream for errors.
void shrunk_print(const Shrunk *shrunk, const char *command, FILE *stream);
void shrunk_print_json(const Shrunk *shrunk, FILE *stream);
