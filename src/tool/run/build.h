// Turning a scenario's definitions and events into calls of the engine's API.
#pragma once

#include "physim/physim.h"
#include "tool/scenario/scenario.h"

// What a world runs on. None of it changes a result.
typedef struct Machine {
    uint32_t threads; // 0 counts as 1
    PhysimSimd simd;
    bool profile;
    PhysimAllocator allocator;
    const PhysimWorldDef *base; // for what neither this nor the scenario says; may be NULL
} Machine;

// Bodies and shapes are made in the scenario's order, so an id's index is the scenario's.
typedef struct ScenarioWorld {
    const Scenario *scenario;
    PhysimWorld *world;
    ARRAY(PhysimBodyId) bodies;
    ARRAY(PhysimJointId) joints;
} ScenarioWorld;

// Free it whether or not this succeeds.
bool build_world(const Scenario *scenario, Machine machine, ScenarioWorld *built, Error *error);
void scenario_world_free(ScenarioWorld *built);

// Whether a trigger or an expectation needs to know what touches what.
bool scenario_needs_touches(const Scenario *scenario);

// Takes a plain event, as an agenda gives them.
PhysimStatus apply_event(const ScenarioWorld *built, const ScenarioEvent *event);

// Reports that the engine refused what `format` names. Returns false.
__attribute__((format(printf, 4, 5))) bool engine_error(const ScenarioWorld *built,
                                                        PhysimStatus status, Error *error,
                                                        const char *format, ...);
