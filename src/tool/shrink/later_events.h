// The events of a scenario that starts from a later step of another.
#pragma once

#include "tool/run/run.h"

// `later` is a copy of the run's scenario. What lasts of the events before the step becomes part of
// it, and the rest are moved back. False when memory runs out.
bool events_start_from(const RunStep *step, Scenario *later);
