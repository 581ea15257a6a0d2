// When two moving hulls meet, by conservative advancement (after Brian Mirtich).
//
// Each advance is as long as the present axis can be proved to keep the hulls apart. The bound is
// of second order in time, so hulls that turn while they touch do not creep.
#pragma once

#include "engine/2d/geometry/facing.h"

// A body's motion: its centre of mass goes in a straight line while it turns at a steady rate.
// Time is counted in steps.
typedef struct Glide {
    double start;
    DVec center; // at `start`
    double angle;
    CosSin rotation;
    DVec shift; // in a whole step
    double turn;
} Glide;

static inline DVec glide_center(const Glide *glide, double time) {
    return dvec_add_scaled(glide->center, time - glide->start, glide->shift);
}

static inline double glide_angle(const Glide *glide, double time) {
    return glide->angle + (time - glide->start) * glide->turn;
}

static inline CosSin glide_rotation(const Glide *glide, double time) {
    return glide->turn == 0 || time == glide->start ? glide->rotation
                                                    : trig_cos_sin(glide_angle(glide, time));
}

// The same motion, described from another time.
static inline Glide glide_from(const Glide *glide, double time) {
    return (Glide){time,
                   glide_center(glide, time),
                   glide_angle(glide, time),
                   glide_rotation(glide, time),
                   glide->shift,
                   glide->turn};
}

// A hull carried by a glide.
typedef struct Mover {
    const Hull *hull;
    DVec offset; // of its centroid from the centre of mass, in the body's frame
    Glide glide;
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

#define NO_IMPACT ((double)INFINITY)

// The time in [from, to] at which the hulls meet, or NO_IMPACT. It errs only towards too early.
double sweep_impact(const Mover *a, const Mover *b, double from, double to, SweepDepths depths);
