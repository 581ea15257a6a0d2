// Turning a scenario's definitions and events into calls of the engine's API.
#pragma once

#include "physim/physim.h"
#include "physim/physim3d.h"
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
    PhysimWorld *world;   // in 2D
    Physim3World *world3; // in 3D; the other is NULL
    ARRAY(PhysimBodyId) bodies;
    ARRAY(PhysimSoftId) soft_bodies;
    ARRAY(PhysimJointId) joints;
} ScenarioWorld;

// Calls a function that takes the same further arguments, or none, in both APIs.
#define WORLD_CALL(built, name, ...)                                                               \
    ((built)->world3 ? physim3_##name((built)->world3, __VA_ARGS__)                                \
                     : physim_##name((built)->world, __VA_ARGS__))
#define WORLD_ASK(built, name)                                                                     \
    ((built)->world3 ? physim3_##name((built)->world3) : physim_##name((built)->world))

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

PhysimStatus built_state(const ScenarioWorld *built, PhysimBodyId body, BodyState *state);

typedef struct ReactionSize {
    double force, torque;
} ReactionSize;

ReactionSize built_reaction(const ScenarioWorld *built, PhysimJointId joint);

// The last step's. One of the lists is NULL.
typedef struct WorldEvents {
    const PhysimEvent *plane;
    const Physim3Event *space;
    size_t count;
} WorldEvents;

WorldEvents built_events(const ScenarioWorld *built);

static inline Physim3Event world_event(const WorldEvents *events, size_t index) {
    if (!events->plane) {
        return events->space[index];
    }
    const PhysimEvent *e = &events->plane[index];
    return (Physim3Event){e->type,
                          e->body_a,
                          e->body_b,
                          {e->shape_a},
                          e->shape_b,
                          vec2_in_space(e->point),
                          vec2_in_space(e->normal),
                          e->size};
}

// Zeroed, it holds none yet.
typedef struct WorldCheckpoint {
    PhysimCheckpoint *plane;
    Physim3Checkpoint *space;
} WorldCheckpoint;

PhysimStatus built_checkpoint(const ScenarioWorld *built, WorldCheckpoint *checkpoint);
PhysimStatus built_rewind(const ScenarioWorld *built, const WorldCheckpoint *checkpoint);
void world_checkpoint_free(WorldCheckpoint *checkpoint);
