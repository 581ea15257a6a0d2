// Running a scenario again in another way that must not change its result, and comparing each step.
#pragma once

#include "tool/run/fields.h"
#include "tool/run/golden.h"
#include "tool/run/simulation.h"

typedef struct Replay {
    Machine machine;
    // At this many steps, chosen by the seed, the world is restored: in turn from a snapshot into a
    // new world on one of `machines`, and from a checkpoint after running ahead.
    uint32_t restores;
    uint64_t seed;
    const Machine *machines;
    uint32_t machine_count;
} Replay;

typedef struct StepRecord {
    uint64_t hash;
    uint64_t reports; // a digest of the waypoints, events and counters
} StepRecord;

// The run that replays are compared with.
typedef struct Baseline {
    const Scenario *scenario;
    Machine machine;
    uint64_t hash;
    ARRAY(StepRecord) steps;
} Baseline;

// Free it whether or not this succeeds.
bool baseline_create(const Scenario *scenario, Machine machine, Baseline *baseline, Error *error);
void baseline_free(Baseline *baseline);

typedef enum Restore {
    RESTORE_NONE,
    RESTORE_SNAPSHOT,
    RESTORE_ROLLBACK,
} Restore;

typedef struct Divergence {
    uint32_t step;   // NO_STEP if the replay was the same, and then the rest does not hold
    Machine machine; // that it was on by then
    Restore restore; // the latest
    uint32_t restore_step;
    bool reports_only; // the states were the same
    uint32_t body;     // SCENARIO_NONE if a second baseline agreed with the replay instead
    const char *field;
    double expected, found;
} Divergence;

bool replay_run(const Baseline *baseline, const Replay *replay, Divergence *divergence,
                Error *error);
