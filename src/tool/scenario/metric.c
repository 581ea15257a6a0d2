#include "tool/scenario/metric.h"

const char *const metric_names[METRIC_COUNT + 1] = {
    [METRIC_TUNNELING] = "tunneling",
    [METRIC_GHOSTS] = "ghosts",
    [METRIC_LIMIT_VIOLATIONS] = "limit_violations",
    [METRIC_MAX_LIMIT_LINEAR] = "max_limit_linear",
    [METRIC_MAX_LIMIT_ANGULAR] = "max_limit_angular",
    [METRIC_MAX_PENETRATION] = "max_penetration",
    [METRIC_MAX_JOINT_ERROR] = "max_joint_error",
    [METRIC_ENERGY_GAIN] = "energy_gain",
    [METRIC_SNAGS] = "snags",
    [METRIC_MISSED_SENSORS] = "missed_sensors",
    [METRIC_LOST_TIME] = "lost_time",
    [METRIC_ENERGY_SPIKES] = "energy_spikes",
    [METRIC_ENERGY_LEAKS] = "energy_leaks",
    [METRIC_MOMENTUM_ERRORS] = "momentum_errors",
    [METRIC_BOUNCE_ERRORS] = "bounce_errors",
    [METRIC_JOINT_GAPS] = "joint_gaps",
    [METRIC_DEEP_OVERLAPS] = "deep_overlaps",
    [METRIC_JUMPS] = "jumps",
};
