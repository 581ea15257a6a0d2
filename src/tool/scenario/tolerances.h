// How far a run may stray before the referee counts a fault. docs/referee.md defines each.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ScenarioTolerances {
    double depth;          // m: an overlap that is deep, on the way through
    double ghost_speed;    // m/s from free flight; no figure counts a smaller change of speed
    double ghost_distance; // m from free flight, and from anything that could deflect it
    double limit_linear;   // m outside a limit
    double limit_angular;  // rad outside a limit
    double energy_spike;   // this one and the next three are shares of what is at stake
    double energy_leak;
    double momentum;
    double bounce;
    double joint_gap;    // m
    double overlap;      // m
    double overlap_time; // s
    double jump;         // m
} ScenarioTolerances;

#define TOLERANCE_DEFAULTS                                                                         \
    {                                                                                              \
        .depth = 0.02, .ghost_speed = 0.05, .ghost_distance = 0.025, .limit_linear = 0.005,        \
        .limit_angular = 0.01, .energy_spike = 0.05, .energy_leak = 0.05, .momentum = 0.02,        \
        .bounce = 0.05, .joint_gap = 0.02, .overlap = 0.02, .overlap_time = 0.1, .jump = 0.05,     \
    }

// Those that fingerprints and golden files hold only if one of them is not at its default.
#define OPTIONAL_TOLERANCES(t)                                                                     \
    (t).energy_spike, (t).energy_leak, (t).momentum, (t).bounce, (t).joint_gap, (t).overlap,       \
        (t).overlap_time, (t).jump

static inline bool optional_tolerances_are_set(const ScenarioTolerances *tolerances) {
    const ScenarioTolerances defaults = TOLERANCE_DEFAULTS;
    const double given[] = {OPTIONAL_TOLERANCES(*tolerances)};
    const double usual[] = {OPTIONAL_TOLERANCES(defaults)};
    bool set = false;
    for (size_t i = 0; i < sizeof given / sizeof *given; i++) {
        set |= given[i] != usual[i];
    }
    return set;
}
