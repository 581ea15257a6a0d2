// The ways to make a candidate smaller. Each lists the items that it could do without, and makes
// the scenario that lacks some of them. Whether that still fails is for the search to find out.
#pragma once

#include "tool/scenario/document.h"
#include "tool/shrink/fault.h"

// The smallest candidate so far.
typedef struct Best {
    Candidate candidate;
    Document document; // of its text
    Fault fault;
} Best;

// Runs it as it was tested, but without the referee.
static inline bool best_run(const Best *best, StepVisitor visitor, Error *error) {
    RunOptions options = best->fault.tested.options;
    options.no_referee = true;
    return run_while(best->candidate.scenario, &options, visitor, NULL, error);
}

typedef enum Schedule {
    SCHEDULE_HALVES, // all the items, then each half, each quarter and so on
    SCHEDULE_RANKED, // the same, after trying all but the last 1, 2, 4 and so on
    SCHEDULE_SINGLY, // one at a time
} Schedule;

// What it must bring about, besides the fault.
typedef enum Gain {
    GAIN_ANY,     // the reduction has an end of its own, so the search ends
    GAIN_SMALLER, // a shorter text
    GAIN_NEATER,  // that too, with the fault no later: a body put somewhere else is not neater
} Gain;

typedef struct Items {
    const uint32_t *at;
    uint32_t count;
} Items;

typedef struct Reduction Reduction;
struct Reduction {
    const char *activity; // as in "dropping bodies"
    Schedule schedule;
    Gain gain;
    int digits; // for rounding: how many are significant
    // Adds to an empty list.
    bool (*list)(const Reduction *reduction, const Best *best, IndexArray *items, Error *error);
    // On any thread. The caller destroys the scenario whether or not this succeeds. ERROR_INPUT
    // says that there can be no such scenario.
    bool (*apply)(const Reduction *reduction, const Best *best, Items items, Scenario **scenario,
                  Error *error);
};

enum {
    ROUNDING_COUNT = 7
};

extern const Reduction start_later;       // its items are steps to start from
extern const Reduction schedule_triggers; // gives triggered events the steps at which they fired
extern const Reduction drop_bodies, drop_joints, drop_shapes, drop_events, drop_points;
extern const Reduction drop_pins, coarsen_lattices; // of soft bodies
extern const Reduction drop_keys, roundings[ROUNDING_COUNT];
