// What a method's settings mean to the kernels.
//
// A soft constraint is a spring of angular frequency ω and damping ratio ζ, taken implicitly over a
// sub-step h. With k = h·ω·(2ζ + h·ω):
//     bias_rate = ω/(2ζ + h·ω)      mass_scale = k/(1 + k)      impulse_scale = 1/(1 + k)
// The other solvers are rigid, with bias_rate = correction/h for `baumgarte` and 0 for `ngs`.
#pragma once

#include "solver/kernels.h"

typedef struct Schedule {
    uint32_t substeps, iterations, projections;
    Tuning tuning;
} Schedule;

Schedule schedule_for(const Scene *scene, const Alarms *alarms);

// An island with soft bodies takes this many sub-steps of the soft solver, whatever the method's.
// Its joints are the stiffer for that, since they may hold a particle.
Schedule soft_island_schedule(const Scene *scene, const Alarms *alarms, uint32_t substeps);
