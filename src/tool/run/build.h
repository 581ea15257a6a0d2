// Turning a scenario's definitions and events into calls of the engine's API.
#pragma once

#include "tool/run/simulation.h"

// Makes the simulation's world, and fills in its ids.
bool build_world(Simulation *simulation, Machine machine, Error *error);

PhysimStatus apply_event(const Simulation *simulation, const ScenarioEvent *event);

// Reports that the engine refused what `format` names. Returns false.
__attribute__((format(printf, 4, 5))) bool engine_error(const Simulation *simulation,
                                                        PhysimStatus status, Error *error,
                                                        const char *format, ...);
