// The floating-point environment that results are defined in: round to nearest, subnormals kept,
// no traps. Every entry to the library sets it and puts the caller's back.
#pragma once

#include "engine/common/platform/platform.h"

#include <float.h>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||     \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
#error "physim's results would differ under fast-math; build without it"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "physim needs float and double arithmetic without excess precision"
#endif

// Returns the mode that it replaced.
FloatMode float_mode_enter(void);
void float_mode_leave(const FloatMode *saved);

// Holds the standard mode until the enclosing block ends.
#define STANDARD_FLOAT_MODE                                                                        \
    __attribute__((cleanup(float_mode_leave), unused)) const FloatMode callers_mode =              \
        float_mode_enter()
