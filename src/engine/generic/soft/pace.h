// The sub-steps of an island with soft bodies, and what they mean for a constraint.
#pragma once

#include "soft/fabric.h"

typedef struct Pace {
    uint32_t substeps;
    float h;
    float recovery;      // the share of what is forgiven that a sub-step takes back
    float most_recovery; // in metres
} Pace;

// The shares of a constraint's error, and of that error's growth, that a sub-step takes out.
typedef struct Response {
    float stiffness, damping;
} Response;

// Zero hertz is rigid.
static inline Response response_of(float hz, float damping, float h) {
    const double a = 2 * TRIG_PI * hz * h;
    const double sum = 1 + a * (a + 2 * damping);
    return hz > 0 ? (Response){(float)(a * a / sum), (float)(2 * damping * a / sum)}
                  : (Response){1, 0};
}

// The part of an error that no load explains: someone has moved the particles since the last step.
// It cost no energy, so the constraint is slack over that much, which it takes back gently.
static inline float forgiven_error(float error, float borne) {
    return (float)minmod(error - borne, error);
}

// Of a length that is forgiven, in a sub-step.
static inline float pace_recovery(const Pace *pace, float forgiven) {
    return clampf(pace->recovery * forgiven, -pace->most_recovery, pace->most_recovery);
}

// A constraint that gives more than this length takes nothing back: working against a load would
// store energy without end. This much holds no more than a particle has at the speed of pushing
// out.
static inline float most_give(const Pace *pace, Response response) {
    return pace->most_recovery / sqrtf(response.stiffness);
}

// A constraint is stiffer in shorter sub-steps, so less of its error is then explained by its load.
static inline float borne_share(const SoftBody *soft, const Pace *pace, float hz) {
    const float ratio = clampf((float)soft->substeps / (float)pace->substeps, 0x1p-4F, 1);
    return 1 - response_of(hz, 0, pace->h / ratio).stiffness * (1 - ratio * ratio);
}

// The scene's, with the soft solver. If its own is another, the settings of that are the defaults.
PhysimMethod soft_island_method(const Scene *scene);

// For the soft bodies of one island, as the low halves of keys.
Pace pace_for(const Scene *scene, const uint64_t *members, uint32_t count);
