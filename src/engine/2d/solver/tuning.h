// What a method's settings mean to the kernels.
#pragma once

#include "engine/2d/solver/kernels.h"

typedef struct Schedule {
    uint32_t substeps, iterations, projections;
    Tuning tuning;
} Schedule;

Schedule schedule_for(const Scene *scene, const Alarms *alarms);
