// The figures of a run that an expectation may bound. docs/referee.md defines them.
#pragma once

#include <stdbool.h>

// Snapshots store them by number, so new ones go last.
typedef enum Metric {
    METRIC_TUNNELING,
    METRIC_GHOSTS,
    METRIC_LIMIT_VIOLATIONS,
    METRIC_MAX_LIMIT_LINEAR,
    METRIC_MAX_LIMIT_ANGULAR,
    METRIC_MAX_PENETRATION,
    METRIC_MAX_JOINT_ERROR,
    METRIC_ENERGY_GAIN,
    METRIC_SNAGS,
    METRIC_MISSED_SENSORS,
    METRIC_LOST_TIME,
    METRIC_ENERGY_SPIKES,
    METRIC_ENERGY_LEAKS,
    METRIC_MOMENTUM_ERRORS,
    METRIC_BOUNCE_ERRORS,
    METRIC_JOINT_GAPS,
    METRIC_DEEP_OVERLAPS,
    METRIC_JUMPS,
    METRIC_COUNT,
} Metric;

// Those that every stored file has. Later ones may be missing, and their columns go last.
enum {
    FIRST_METRICS = METRIC_LOST_TIME + 1
};

// The states cannot tell these.
static inline bool metric_needs_engine(Metric metric) {
    return metric >= METRIC_SNAGS && metric <= METRIC_LOST_TIME;
}

// The counts that the referee finds in any engine's states. A run with one above 0 is at fault.
static inline bool metric_is_fault(Metric metric) {
    return metric <= METRIC_LIMIT_VIOLATIONS || metric >= METRIC_ENERGY_SPIKES;
}

// Ends with NULL.
extern const char *const metric_names[METRIC_COUNT + 1];
