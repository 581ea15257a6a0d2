// A scenario gives a soft body in the shape that it has at rest, with one velocity. So it can start
// later only while every soft body is still like that.
#pragma once

#include "tool/shrink/reduction.h"

// Lowers `*step` to the last such step, if that is earlier.
bool limit_start_to_rest_shapes(const Best *best, uint32_t *step, Error *error);

// Places each soft body of `later` as it is at such a step.
void soft_bodies_start_from(const RunStep *step, Scenario *later);
