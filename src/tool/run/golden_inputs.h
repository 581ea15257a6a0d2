// The outline of its scenario that a golden file keeps, so that a change can be named. Only the
// fingerprint decides whether there is one.
#pragma once

#include "tool/scenario/scenario.h"
#include "tool/support/text.h"

#include <stdio.h>

enum {
    INPUT_SETTING_COUNT = 5,
    INPUT_COUNT = INPUT_SETTING_COUNT + LIST_COUNT,
    INPUT_TEXT_SIZE = 352,
};

// A setting is its value. A list is its length, a colon, and four hexadecimal digits for each
// entry, or for each of at most 32 equal stretches of a longer one.
typedef struct GoldenInputs {
    bool known; // a file of format 1 has none
    char texts[INPUT_COUNT][INPUT_TEXT_SIZE];
} GoldenInputs;

GoldenInputs golden_inputs_of(const Scenario *scenario);

// As lines of "input NAME TEXT".
void golden_inputs_write(const GoldenInputs *inputs, FILE *stream);
bool golden_inputs_set(GoldenInputs *inputs, const char *name, const char *text, Error *error);

// Adds each difference to `changes`, as in "hz 60, now 30; body ball".
void golden_inputs_compare(const GoldenInputs *then, const Scenario *now, Text *changes);
