// The steps at which every run of a thinned report keeps its frame, so that an incident can be seen
// as it was, and beside what the other runs did at that step.
#pragma once

#include "tool/report/replay.h"

// Fills an empty list with at most `most` steps, in ascending order. The first incident of each
// kind in each run comes first, and then others ever more closely spread. False for want of memory.
bool moments_choose(const Replay *replay, uint32_t most, KeyArray *steps);

// Pins the frames of those steps. False if it has none for one that it reached.
bool moments_pin(Recording *run, const KeyArray *steps);
