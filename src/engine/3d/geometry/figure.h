// What queries and explosions ask of two hulls, in double precision.
#pragma once

#include "geometry/hull.h"

// Figures reach this many metres past their edges, so that rounding opens no crack between them.
#define QUERY_TOLERANCE 1e-9

// A hull's core, placed and rounded afresh. A ray is a figure of hull_point() that slides.
typedef struct Figure {
    const Hull *hull;
    DVec center;
    DRot rotation;
    double radius;
} Figure;

typedef struct Touch {
    double fraction;    // infinite for a miss
    DVec point, normal; // on and out of the target
} Touch;

// Where `own` first meets `target` as it moves by multiples of `shift`. They must start apart.
Touch slide(const Figure *own, DVec shift, const Figure *target);

// The direction out of the target along which the two are farthest apart, or overlap least.
typedef struct Parting {
    double gap;
    DVec normal;
} Parting;

// The search ends at any direction whose gap is above `enough`.
Parting find_parting(const Figure *own, const Figure *target, double enough);

// Of its core.
DVec farthest_vertex(const Figure *figure, DVec direction);

// Whether its centroid is at the back of a flat figure.
bool is_behind(const Figure *figure, const Figure *one_sided);
