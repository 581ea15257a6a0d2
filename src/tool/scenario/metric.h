// The figures of a run that an expectation may bound. docs/referee.md defines them.
#pragma once

typedef enum Metric {
    METRIC_TUNNELING,
    METRIC_GHOSTS,
    METRIC_LIMIT_VIOLATIONS,
    METRIC_MAX_LIMIT_LINEAR,
    METRIC_MAX_LIMIT_ANGULAR,
    METRIC_MAX_PENETRATION,
    METRIC_MAX_JOINT_ERROR,
    METRIC_ENERGY_GAIN,
    METRIC_SNAGS, // this one and the rest need the engine's own word
    METRIC_MISSED_SENSORS,
    METRIC_LOST_TIME,
    METRIC_COUNT,
} Metric;

// Ends with NULL.
extern const char *const metric_names[METRIC_COUNT + 1];
