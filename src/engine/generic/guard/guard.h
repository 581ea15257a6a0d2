// The `guarded` method: checks the step that the solver has tried, and repairs what is wrong.
#pragma once

#include "collision/narrow.h"
#include "solver/solver.h"

typedef struct Guard Guard;

// What it asks of the solver and of the narrow phase.
const Alarms *guard_alarms(void);
const Foresight *guard_foresight(void);

// Makes `*made` if it is NULL. It is scratch memory, and no result depends on what it has seen.
void guard_step(Guard **made, Scene *scene, const Solver *solver);
void guard_free(Guard *guard, const Scene *scene);
