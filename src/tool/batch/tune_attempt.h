// Trying one candidate of a search on every case, and giving up as soon as it is lost.
#pragma once

#include "tool/batch/tune.h"

typedef enum AttemptEnd {
    ATTEMPT_HOLDS,
    ATTEMPT_FAILS,
    ATTEMPT_TOO_DEAR, // its work passed the budget
} AttemptEnd;

typedef struct Attempt {
    double budget;
    uint64_t first_case; // tried first; a failure sets it, since that case may well fail again
    AttemptEnd end;
    IndexArray suspects; // after a failure, the two bodies of each incident
} Attempt;

// Sets the candidate's `work` and `failure`, and adds to its `runs`. False only for lack of memory.
bool tune_attempt(const Tuning *tuning, Tuned *candidate, Attempt *attempt, Error *error);

// The trial's overrides with the candidate's rate and method, which is written in `name`.
Trial tuned_trial(const Tuning *tuning, const Tuned *tuned, char name[METHOD_TEXT_SIZE]);
// The scenario of one case under a candidate.
bool tuned_scenario(const Tuning *tuning, const Tuned *tuned, uint64_t point, Scenario **scenario,
                    Error *error);
