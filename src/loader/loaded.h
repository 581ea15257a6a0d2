// What is behind PhysimScenario.
#pragma once

#include "physim/loader.h"
#include "tool/run/playback.h"
#include "tool/scenario/names.h"

struct PhysimScenario {
    Scenario *scenario;
    uint64_t fingerprint;
    ScenarioWorld built;
    Playback playback;
    bool playback_failed; // it ran out of memory, and has lost track until it is restored
    NameTable shape_names;
    IndexArray joints; // the scenario's index of each, by its id's
};
