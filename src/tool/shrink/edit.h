// Changing a candidate as JSON, so that whatever the format has can be left out or rounded. A value
// is known by its number in the document.
#pragma once

#include "tool/shrink/reduction.h"

static inline uint32_t value_number(const cJSON *node) {
    return (uint32_t)node->valueint;
}

// Whole digits are all kept. With no digits, what is small becomes 0 and the rest stays.
double edit_rounded(double value, int digits);

// Each is a Reduction's `apply`. Whatever refers to a body or joint that is left out goes with it.
bool edit_omit(const Reduction *reduction, const Best *best, Items items, Scenario **scenario,
               Error *error);
bool edit_round(const Reduction *reduction, const Best *best, Items items, Scenario **scenario,
                Error *error);
