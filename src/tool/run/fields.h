// The six numbers of a body's state, by the names that a trace gives them.
#pragma once

#include "physim/body.h"
#include "tool/support/text.h"

typedef enum StateField {
    FIELD_X,
    FIELD_Y,
    FIELD_ANGLE,
    FIELD_VX,
    FIELD_VY,
    FIELD_OMEGA,
    FIELD_COUNT,
} StateField;

extern const char *const field_names[FIELD_COUNT];

double field_value(const PhysimBodyState *state, StateField field);

// The first whose values are further apart than the tolerance, or FIELD_COUNT.
StateField field_that_differs(const PhysimBodyState *a, const PhysimBodyState *b, double tolerance);

uint64_t bits_of(double value);

// In decimal, as a hexadecimal float and as its bits, in columns that line up.
void add_exact_value(Text *text, double value);
