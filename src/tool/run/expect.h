// Checking a scenario's expectations as a run goes by.
#pragma once

#include "tool/run/joint_gauge.h"

// What has been seen of one expectation.
typedef struct Tally {
    Outcome
        outcome; // passed until a value is out of range; for "any" step, failed until all are in
    uint64_t begins, ends; // of a sensor's overlaps, or of a touch
    bool incomplete;       // a part of it could not be tested
    JointGauge gauge;      // for a 3D joint
} Tally;

typedef struct Checker {
    const Scenario *scenario;
    ARRAY(Tally) tallies; // for each expectation
    Agenda agenda;        // tells which bodies are disabled
    uint32_t first_step;  // at which the run began, or was resumed
    bool counts_overlaps;
    bool has_triggers, triggers_enable; // a trace does not say when they fired
    KeyArray begins, ends; // the step's overlaps, as a sensor's shape and a body; sorted
} Checker;

Tally tally_start(const Expectation *expectation);

// Free it whether or not this succeeds.
bool checker_create(const Scenario *scenario, Checker *checker, Error *error);
void checker_free(Checker *checker);

// False for want of memory.
bool checker_step(Checker *checker, const RunStep *step);

// Grades every expectation, given the result's metrics and last step. The result must have room
// for the outcomes.
void checker_finish(const Checker *checker, RunResult *result);
