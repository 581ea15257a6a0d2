// What a method's settings mean to the kernels.
#pragma once

#include "solver/plan.h"

typedef struct Schedule {
    uint32_t substeps, iterations, projections;
    Tuning tuning;
} Schedule;

Schedule schedule_for(const Scene *scene, const Group *group);

// What the guard will not let stand in an island.
Alarms guard_alarms(const Scene *scene, Scale scale);
