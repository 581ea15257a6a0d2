// What it is to fail in the same way.
#pragma once

#include "tool/shrink/candidate.h"

// METRIC_COUNT for a kind that adds to no figure.
Metric figure_of_incident(IncidentKind kind);
bool figure_has_incidents(Metric metric);

typedef struct Watch {
    bool figure; // a figure is too high. Figures only grow, so the run ends as soon as it is
    const Culprits *culprits; // if not NULL, it takes an incident of theirs
    bool shows_progress;
} Watch;

// Runs a scenario with one expectation. The sighting's outcome is filled in even if it held.
bool fault_watch(const Scenario *scenario, const RunOptions *options, Watch watch,
                 Sighting *sighting, Error *error);

typedef struct Fault {
    Runner tested, control;
    bool has_control;
    bool figure;        // as in a Watch
    bool same_culprits; // the incident must stay with the same bodies or joint
    bool lenient;       // it need not after all, and other bodies may start strained
    Outcome first;      // in the original
} Fault;

// Of a candidate that has been seen to fail. It runs the controls, to find one that passes.
bool fault_define(const Candidate *first, const ShrinkOptions *options, Fault *fault, Error *error);

// With neither a referee nor a control to say what is right, all that is known of the fault is the
// value that was found.
static inline bool fault_keeps_value(const Fault *fault) {
    return !fault->figure && !fault->has_control;
}

// Sets the sighting of a candidate that was made from `best`: it is seen only if the candidate
// fails in the same way. One that cannot be run does not.
bool fault_test(const Fault *fault, const Candidate *best, Candidate *candidate, Error *error);
