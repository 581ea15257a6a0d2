// A scenario that starts wrong, such as with a joint outside its limits, fails under any method and
// shows nothing.
#pragma once

#include "tool/shrink/candidate.h"

// Sets `*fair` if a candidate that was seen to fail starts no worse than the one it was made from.
// If `lenient`, a later start is held to that only for the culprits.
bool starts_fairly(const Candidate *best, const Candidate *candidate, bool lenient, bool *fair,
                   Error *error);
