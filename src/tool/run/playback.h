// Playing a scenario's events on its world: one call before each step, and one after it. The world
// may have gained or lost bodies since it was built.
#pragma once

#include "tool/run/build.h"
#include "tool/run/touches.h"
#include "tool/scenario/agenda.h"

typedef ARRAY(uint8_t) Bytes;

typedef struct Playback {
    uint32_t step; // at which the world stands
    Agenda agenda;
    History history;
    bool follows_touches; // false if nothing asked for them when the run began
    Touches touches;
    IndexArray triggers; // the events that have a `when`
    IndexArray targets;  // the bodies that the latest events were for, perhaps more than once
} Playback;

// It stands at step 0. False when memory runs out; free it in either case.
bool playback_create(const Scenario *scenario, Playback *playback);
void playback_free(Playback *playback);

// Applies the events of the step at which it stands. One whose target is gone is passed over.
PhysimStatus playback_before_step(Playback *playback, const ScenarioWorld *built);
// Notes what began to touch and what broke. False when memory runs out.
bool playback_after_step(Playback *playback, const ScenarioWorld *built);

// Appends what it cannot work out again from the scenario and the step: nothing, unless it follows
// touches or a joint has broken. False when memory runs out.
bool playback_save(const Playback *playback, Bytes *bytes);
// PHYSIM_BAD_SNAPSHOT if the bytes do not fit the scenario. After a failure it can only be loaded
// again or freed.
PhysimStatus playback_load(Playback *playback, uint32_t step, const void *bytes, size_t size);
