// When two moving hulls meet, by conservative advancement (after Brian Mirtich).
//
// Each advance is as long as the present axis can be proved to keep the hulls apart. The bound is
// of second order in time, so hulls that turn while they touch do not creep.
//
// With h a vertex's height over the level of impact along that axis, ḣ its rate, and K a bound on
// its second derivative, the advance is the least positive root of  h + ḣ·t − K·t²/2  over the
// vertices.
#pragma once

#include "geometry/facing.h"
#include "math/pose.h"

// A hull carried by a sweep.
typedef struct Mover {
    const Hull *hull;
    DVec offset; // of its centroid from the centre of mass, in the body's frame
    BodySweep sweep;
} Mover;

PlacedHull mover_at(const Mover *mover, double time);

// At one time; exact only where they overlap.
float movers_separation(const Mover *a, const Mover *b, double time);

// Bounds the speed of any core vertex of one against the other, in metres a step.
double movers_top_speed(const Mover *a, const Mover *b);

// Holds the hull at all times in [from, to].
Box mover_box(const Mover *mover, double from, double to);

// What counts as an impact, in metres.
typedef struct SweepDepths {
    float touch;   // the separation at which hulls that start apart are said to meet
    float give;    // how much nearer hulls may come that start closer than `touch` + `give`
    float allowed; // an overlap that never grows deeper than this is no impact
    // Zero, or two rising overlaps. The give is at most a quarter of the way to the first that the
    // hulls have not passed, and hulls that start past both have no impact.
    float barriers[2];
} SweepDepths;

// Applies the barriers to hulls that start at this separation. False if they are past both.
static inline bool narrow_give(SweepDepths *depths, float separation) {
    // As a share of a barrier. Less would be lost in rounding, and hulls that part would seem to
    // meet.
    const float least_give = 0x1p-12F;
    if (depths->barriers[0] > 0) {
        const float barrier = depths->barriers[separation <= -depths->barriers[0]];
        depths->give = minf(depths->give, maxf((barrier + separation) / 4, least_give * barrier));
        return separation > -barrier;
    }
    return true;
}

#define NO_IMPACT ((double)INFINITY)

// The time in [from, to] at which the hulls meet, or NO_IMPACT. It errs only towards too early.
double sweep_impact(const Mover *a, const Mover *b, double from, double to, SweepDepths depths);
