// Snapshot files: the engine's snapshot, with all that a run has gathered by that step.
//
// After the mark, everything is little-endian 64-bit words, and blocks that start with their size
// in bytes. The last word is the XXH3-64 of all before it. Format 1:
//
//   format, size of the file, physics revision, scenario, step
//   blocks: the method's name, the hashes from step 0, the latest step's figures, the totals,
//           the incidents, the expectations, the referee's state, the engine's snapshot,
//           and the playback's unless that is empty
#pragma once

#include "tool/run/state.h"

#include <assert.h>

static const char snapshot_mark[16] =
    "physim run\r\n\x1a\n"; // a transfer in text mode would change it

enum {
    SNAPSHOT_FORMAT = 1,
    WORD = sizeof(uint64_t),
};

typedef struct Header {
    uint64_t format, size, physics, scenario, step;
} Header;

typedef enum Block {
    BLOCK_METHOD,
    BLOCK_HASHES,
    BLOCK_LATEST,
    BLOCK_TOTALS,
    BLOCK_INCIDENTS,
    BLOCK_TALLIES,
    BLOCK_REFEREE, // empty for a run without one
    BLOCK_ENGINE,
    BLOCK_PLAYBACK,
    BLOCK_COUNT,
} Block;

// The records hold only 64-bit fields, so they have no padding. They may grow at their ends only
// with a new format.
typedef struct SavedFigures {
    double metrics[11]; // the referee's state has the later ones
    double energy;
    uint64_t counts[7];
    uint64_t incidents;
} SavedFigures;

static_assert(FIRST_METRICS == 11 && COUNTER_COUNT == 7, "more figures need a new format");

typedef struct SavedIncident {
    uint64_t step, kind, body_a, body_b, joint;
    double x, y, size;
    char unit[WORD];
    double z; // left out in 2D
} SavedIncident;

static inline size_t saved_incident_size(const Scenario *scenario) {
    return scenario->dimensions == 3 ? sizeof(SavedIncident) : offsetof(SavedIncident, z);
}

typedef struct SavedTally {
    uint64_t key, failed, bound, step, body;
    double value;
    uint64_t begins, ends, incomplete;
} SavedTally;

// What a snapshot belongs to: the scenario, whatever the length of the run.
uint64_t snapshot_scenario_key(const Scenario *scenario);

// The same for two expectations that have asked the same things up to `step`.
uint64_t snapshot_expectation_key(const Expectation *expectation, uint32_t step);
