// What a method's settings mean to the kernels.
#pragma once

#include "solver/plan.h"

// A level of heat quarters the depth under a steady load, but only slowly. So that a stack does not
// heat and cool by turns, it cools only from a depth two levels short of its alarm.
enum {
    COOL_DEPTH_RATIO = 16,
};

typedef struct Schedule {
    uint32_t substeps, iterations, projections;
    Tuning tuning;
} Schedule;

Schedule schedule_for(const Scene *scene, const Group *group);

// What the guard will not let stand in an island.
Alarms guard_alarms(const Scene *scene, Scale scale);
