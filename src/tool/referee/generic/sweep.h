// Following two pieces along their paths, to the first moment when their depth leaves a band.
#pragma once

#include "tool/referee/generic/overlap.h"

typedef struct Sample {
    double time;
    Pose a, b;
    Overlap overlap;
} Sample;

// Depths above `low`, up to and including `high`.
typedef struct Band {
    double low, high;
} Band;

static inline bool band_holds(Band band, double depth) {
    return !(depth <= band.low || depth > band.high);
}

typedef struct Sweep {
    const ModelPiece *a, *b;
    const Path *path_a, *path_b;
    double resolution; // m; the band is never left unseen by more than this
    double range;      // as for overlap_measure()
    // The rest is filled in by sweep_begin().
    Sample now, interval_end;
    uint32_t next_a, next_b; // knots
    uint32_t samples_left;   // on this interval
    uint32_t samples_taken;
} Sweep;

// Puts `now` at the start of the step. `end` is the overlap at its end if that is known, or NULL.
void sweep_begin(Sweep *sweep, const Overlap *end);

// Moves `now` on to the first sample outside the band and is true, or to the end of the step.
bool sweep_leaves(Sweep *sweep, Band band);

// In m a step: how fast the two bodies move past each other at a point, on the present interval.
double sweep_speed_at(const Sweep *sweep, DVec point);
