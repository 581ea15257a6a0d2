// Building a scenario: for the reader and the importers.
#pragma once

#include "tool/scenario/arena.h"
#include "tool/scenario/names.h"

// Beyond this, a square overflows single precision once a few factors are applied.
#define SCENARIO_MAX_MAGNITUDE 1e12
#define SCENARIO_MIN_SIZE 1e-6
#define SCENARIO_MAX_FORCE 1e18
#define SCENARIO_MIN_HZ 1e-3
#define SCENARIO_MAX_HZ 1e7

// On reading one file, in units of a few nanoseconds. A fuzzer sets it lower, to keep its pace.
#ifndef SCENARIO_MAX_WORK
#define SCENARIO_MAX_WORK 2000000000
#endif

enum {
    SCENARIO_FORMAT = 1,
    SCENARIO_MAX_STEPS = 1000000000,
    SCENARIO_MAX_BODIES = 4000000, // with the particles
    SCENARIO_MAX_SOFT_BODIES = 100000,
    SCENARIO_MAX_SHAPES = 8000000,
    SCENARIO_MAX_JOINTS = 4000000,
    SCENARIO_MAX_POINTS = 16000000, // vertices, heights and triangles, over all shapes
    SCENARIO_MAX_SIDES = 2048,
    SCENARIO_MAX_EVENTS = 1000000,
    SCENARIO_MAX_EXPECTATIONS = 100000,
    SCENARIO_MAX_NAME = 1000, // bytes
};

typedef struct ScenarioStorage {
    Arena arena; // all text, and the arrays of shapes and expectations
    NameTable body_names, soft_names, joint_names;
} ScenarioStorage;

// Every default, and no bodies.
extern const Scenario scenario_defaults;

// NULL when memory runs out.
Scenario *scenario_new(void);

// Adds to its warnings. False when memory runs out.
__attribute__((format(printf, 2, 3))) bool scenario_warn(Scenario *scenario, const char *format,
                                                         ...);

// For qsort() and bsearch(), of uint32_t.
int compare_indices(const void *a, const void *b);

// Drawing tools repeat vertices, above all the first of a closed outline at its end. Returns how
// many are left.
uint32_t vertices_drop_repeats(PhysimVec2 *vertices, uint32_t count, bool closed);

// A joint's angle, translation or length at step 0.
double scenario_joint_start(const Scenario *scenario, const ScenarioJoint *joint);

// Only for 2D. The state of a body at step 0; for SCENARIO_NONE, that of the fixed world.
PhysimBodyState scenario_start(const Scenario *scenario, uint32_t body);
PhysimVec2 state_to_world(PhysimBodyState state, PhysimVec2 local);
PhysimVec2 state_to_local(PhysimBodyState state, PhysimVec2 world);
