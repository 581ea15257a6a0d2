// Checking a scenario's expectations as a run goes by.
#pragma once

#include "tool/run/run.h"

// What has been seen of one expectation.
typedef struct Tally {
    Outcome outcome;       // passed until a value is out of range
    uint64_t begins, ends; // of a sensor's overlaps
    bool incomplete;       // a part of it could not be tested
} Tally;

typedef struct Checker {
    const Scenario *scenario;
    ARRAY(Tally) tallies; // for each expectation
    ARRAY(bool) disabled; // for each body
    uint32_t first_step;  // at which the run began, or was resumed
    uint32_t next_event;
    bool counts_overlaps;
    KeyArray begins, ends; // the step's overlaps, as a sensor's shape and a body; sorted
} Checker;

// Free it whether or not this succeeds.
bool checker_create(const Scenario *scenario, Checker *checker, Error *error);
void checker_free(Checker *checker);

// `bodies` are the ids in the step's world, if it has one. False for want of memory.
bool checker_step(Checker *checker, const RunStep *step, const PhysimBodyId *bodies);

// Grades every expectation, given the result's metrics and last step. The result must have room
// for the outcomes.
void checker_finish(const Checker *checker, RunResult *result);
