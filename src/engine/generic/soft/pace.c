#include "soft/pace.h"

enum {
    LEAST_DIVISION = 8, // of each of the method's sub-steps
    MOST_DIVISION = 32, // past which gravity is lost in a float's rounding
    // Links and cells times divisions, past which an island is too dear to divide further.
    MOST_WORK = 1 << 18,
};

// Halving the sub-step leaves a quarter of the strain, so these two are well apart.
static const float most_strain = 0x1p-8F;
static const float least_strain = 0x1p-12F;

// In shares a second. What is taken back leaves a speed, so it is slow.
static const double recovery_rate = 6;

static uint32_t wanted_substeps(const SoftBody *soft) {
    return soft->strain > most_strain    ? 2 * soft->substeps
           : soft->strain < least_strain ? soft->substeps / 2
                                         : soft->substeps;
}

Pace pace_for(const Scene *scene, const uint64_t *members, uint32_t count) {
    const PhysimMethod *method = &scene->settings.method;
    uint64_t size = 0;
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < count; i++) {
        const SoftBody *soft = &scene->soft_bodies.at[key_low(members[i])];
        size += (uint64_t)soft->links.count + soft->cells.count;
        wanted = wanted_substeps(soft) > wanted ? wanted_substeps(soft) : wanted;
    }
    uint32_t division = LEAST_DIVISION;
    while (division * method->substeps < wanted && division < MOST_DIVISION &&
           2 * size * division <= MOST_WORK) {
        division *= 2;
    }
    const uint32_t substeps = division * method->substeps;
    const double h = scene->step.exact_dt / substeps;
    return (Pace){substeps, (float)h, (float)dmin(recovery_rate * h, 0.5 / substeps),
                  (float)(method->push_speed * h)};
}
