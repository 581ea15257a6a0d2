// A scenario on the way to the smallest. What is run is always read from its text, so the file that
// is written at the end is one that was seen to fail. Every body and joint has a name, by which it
// is known from one candidate to the next, and there is one expectation.
#pragma once

#include "tool/shrink/shrink.h"
#include "tool/support/terminal.h"
#include "tool/support/text.h"

// Where a run broke the expectation.
typedef struct Sighting {
    bool seen;
    uint32_t step; // by which it is plain: the outcome's, unless any step would have done
    Outcome outcome;
    bool has_incident;
    Incident incident;
} Sighting;

// How far out of range a failure was: positive above the range, and negative below it.
double outcome_miss(const Expectation *expectation, const Outcome *outcome);

typedef struct Candidate {
    Text text;
    Scenario *scenario;
    uint32_t start; // the step of the original that is its step 0
    Sighting sighting;
} Candidate;

void candidate_free(Candidate *candidate);

// Makes a scenario from the text, for the caller to change. `runner` may be NULL.
bool candidate_read(const Candidate *candidate, const Runner *runner, Scenario **scenario,
                    Error *error);

// Replaces the text and the scenario. What the reader refuses is ERROR_INPUT.
bool candidate_set(Candidate *candidate, const Scenario *scenario, Error *error);

static inline const Expectation *candidate_expectation(const Candidate *candidate) {
    return candidate->scenario->expectations.at;
}

// A soft body counts as one.
static inline uint32_t candidate_body_count(const Candidate *candidate) {
    return scenario_rigid_count(candidate->scenario) + candidate->scenario->soft_bodies.count;
}

// Ends a scenario at that step, without the events that then have no effect.
void end_run_at(Scenario *scenario, uint32_t step);

// The bodies and the joint that the fault is about. Each may be SCENARIO_NONE. A particle
// stands for its whole soft body, whose particles change as it gets coarser.
typedef struct Culprits {
    uint32_t bodies[2];
    uint32_t joint;
} Culprits;

Culprits candidate_culprits(const Candidate *candidate);
// Those of the same names in another scenario.
Culprits culprits_in(Culprits culprits, const Scenario *own, const Scenario *other);

bool culprits_have(Culprits culprits, const Scenario *scenario, uint32_t body);

// Sees each step of a run, and returns whether to take another.
typedef struct StepVisitor {
    bool (*visit)(void *context, const RunStep *step); // may be NULL
    void *context;
    Progress *progress; // may be NULL
} StepVisitor;

// As run_scenario(), but `result` may be NULL, and it fails when interrupt_pending().
bool run_while(const Scenario *scenario, const RunOptions *options, StepVisitor visitor,
               RunResult *result, Error *error);
