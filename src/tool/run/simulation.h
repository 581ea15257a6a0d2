// A scenario on physim's engine, through the public API alone. It gives a frame a step.
#pragma once

#include "physim/physim.h"
#include "tool/scenario/scenario.h"
#include "tool/trace/frame.h"

// What a world runs on. None of it changes a result.
typedef struct Machine {
    uint32_t threads; // 0 counts as 1
    PhysimSimd simd;
    bool profile;
    PhysimAllocator allocator;
} Machine;

// Bodies and shapes are made in the scenario's order, so an id's index is the scenario's.
typedef struct Simulation {
    const Scenario *scenario;
    PhysimWorld *world;
    Frame frame;
    double step_seconds; // inside the engine, in the last step
    double stepped_at;   // the clock when that ended
    bool diverged;       // the last step failed because a state was not finite
    uint32_t next_event;
    ARRAY(PhysimBodyId) bodies;
    ARRAY(PhysimJointId) joints;
    ARRAY(PhysimBodyState) states;
    IndexArray changed;
    ARRAY(FrameWaypoint) waypoints;
} Simulation;

// It stands at step 0. Free it whether or not this succeeds.
bool simulation_create(const Scenario *scenario, Machine machine, Simulation *simulation,
                       Error *error);
void simulation_free(Simulation *simulation);

// Applies the events of the step at which it stands, and takes the next.
bool simulation_step(Simulation *simulation, Error *error);

// Call it when the world has been restored to `step`. The frame then names every body.
void simulation_stand_at(Simulation *simulation, uint32_t step);

typedef ARRAY(uint8_t) Bytes;

// Appends the engine's snapshot.
bool simulation_save(const Simulation *simulation, Bytes *bytes, Error *error);
// Restores a snapshot that was taken at `step`. After a failure it can only be freed.
bool simulation_load(Simulation *simulation, const void *bytes, size_t size, uint32_t step,
                     Error *error);
