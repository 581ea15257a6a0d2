// Showing a number of a body's state exactly.
#pragma once

#include "tool/scenario/body_state.h"
#include "tool/support/text.h"

uint64_t bits_of(double value);

// In decimal, as a hexadecimal float and as its bits, in columns that line up.
void add_exact_value(Text *text, double value);
