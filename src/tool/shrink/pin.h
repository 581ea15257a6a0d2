// Choosing the fault to keep, and pinning it with an expectation.
#pragma once

#include "tool/shrink/candidate.h"

// Makes the first candidate, and sees it fail. A scenario with no such fault is ERROR_INPUT. Free
// the candidate whether or not this succeeds.
bool pin_fault(const Scenario *scenario, const ShrinkOptions *options, Candidate *candidate,
               Error *error);
