// How near a part of a surface is to something else, and when the two meet.
#pragma once

#include "soft/forms.h"

// A particle, an edge or a triangle, whose corners move in straight lines.
typedef struct Corners {
    uint32_t count;
    float radius;
    DVec point[FACET_CORNERS]; // at time 0
    DVec shift[FACET_CORNERS]; // by time 1
} Corners;

// The second side is a piece if it has no corners. Else the two have at most four.
typedef struct Encounter {
    Corners side[2];
    Mover piece;
} Encounter;

typedef struct NearPoint {
    float separation;
    float weight[2][FACET_CORNERS]; // of each side's corners, adding up to one
    DVec point;                     // on the first side's core
} NearPoint;

typedef struct Nearness {
    double time;
    float separation; // never over
    Vec normal;       // from the first side to the second
    uint32_t count;   // of the points within the margin
    NearPoint points[CONTACT_POINTS];
} Nearness;

void encounter_at(const Encounter *encounter, double time, float margin, Nearness *nearness);

// Takes `nearness` on in time until the separation is within `tolerance` of `level`. False if it
// does not get there by `to`: then the last normal keeps the two apart until then. It errs only
// towards too early, as sweep_impact() does.
bool advance_encounter(const Encounter *encounter, double to, float level, float tolerance,
                       float margin, Nearness *nearness);

static inline DVec corner_at(const Corners *corners, uint32_t i, double time) {
    return dvec_add_scaled(corners->point[i], time, corners->shift[i]);
}

// The separation at which the two cores touch, with its sign turned.
static inline float encounter_radius(const Encounter *encounter) {
    return encounter->side[SIDE_A].radius + encounter->side[SIDE_B].radius;
}

// As sweep_impact(). At an impact it leaves `nearness` there, with no points.
double sweep_encounter(const Encounter *encounter, double from, double to, SweepDepths depths,
                       Nearness *nearness);
