// A scenario on physim's engine, which gives a frame a step. The rest of the program reaches the
// engine only through these functions, and they use only its public API.
#pragma once

#include "tool/run/playback.h"
#include "tool/trace/frame.h"

enum {
    COUNTER_COUNT = PHYSIM_COUNT_SUBSTEPS + 1,
};

// The last frame's step, with all that is needed to go on from it.
typedef struct SimulationMark {
    uint32_t step;
    WorldCheckpoint world;
    Bytes playback;
} SimulationMark;

// It may not be moved, since its frame points into it.
typedef struct Simulation {
    // Of the last step. What they point to lasts until the next.
    Frame frame;
    WorldEvents events;
    uint64_t counts[COUNTER_COUNT];
    double step_seconds; // inside the engine
    double stepped_at;   // the clock when that ended
    bool diverged;       // it failed because a state was not finite

    Playback playback;
    ScenarioWorld built;
    SimulationMark mark;
    ARRAY(double) states; // packed
    IndexArray changed;
    ARRAY(FrameWaypoint) waypoints;
} Simulation;

// It stands at step 0. Free it whether or not this succeeds.
bool simulation_create(const Scenario *scenario, Machine machine, Simulation *simulation,
                       Error *error);
void simulation_free(Simulation *simulation);

// Applies the events of the step at which it stands, and takes the next.
bool simulation_step(Simulation *simulation, Error *error);

// What a frame does not show. Bodies and joints go by the scenario's indices.
bool simulation_is_awake(const Simulation *simulation, uint32_t body);
bool simulation_is_broken(const Simulation *simulation, uint32_t joint);
ReactionSize simulation_reaction(const Simulation *simulation, uint32_t joint);
// With its whole turns, which 3D states do not show.
double simulation_coordinate(const Simulation *simulation, uint32_t joint);
PhysimSimd simulation_simd(const Simulation *simulation);
double simulation_phase_seconds(const Simulation *simulation, PhysimPhase phase);

// Remembers the step at which it stands, and goes back to it. The frame then names every body.
bool simulation_mark(Simulation *simulation, Error *error);
bool simulation_rewind(Simulation *simulation, Error *error);

typedef struct ByteSpan {
    const uint8_t *at;
    size_t size;
} ByteSpan;

// Appends the engine's snapshot to one array, and the playback's to another.
bool simulation_save(const Simulation *simulation, Bytes *engine, Bytes *playback, Error *error);
// Restores what was saved at `step`. After a failure it can only be freed.
bool simulation_load(Simulation *simulation, ByteSpan engine, ByteSpan playback, uint32_t step,
                     Error *error);
