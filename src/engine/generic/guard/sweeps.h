// Finding the impacts between intervals.
//
// No sweep lets a pair sink more than a quarter of the way from where it is to its cores, so no
// number of sweeps lets it reach them.
#pragma once

#include "guard/region.h"

// Two pieces on their intervals.
typedef struct SweptPair {
    uint32_t piece[2];
    Mover movers[2];
    double from, to;
    float laxity; // of both bodies
    bool engaged; // as in Pair
} SweptPair;

// At the start of the step.
static inline float first_separation(const Scene *scene, const Contact *contact) {
    float least = INFINITY;
    for (uint32_t point = 0; point < CONTACT_POINTS; point++) {
        least = minf(least, contact->separation[point] - contact_parting(scene, contact, point));
    }
    return least;
}

// Fills in the time and pieces of their next event, if they have one.
bool sweep_pair(const Scene *scene, const SweptPair *pair, Event *event);

// Sweeps a body's new interval. Members before it that have new intervals must have been swept.
void sweep_interval(Region *region, uint32_t body);

// Call it for every body with a new interval before any is swept.
void cover_interval(Region *region, uint32_t body);

// Whether an event's pair has all but used up the room that sweeps leave it.
bool is_at_barrier(const Region *region, const Event *event);

// The pair of an event that has left both on their intervals.
void sweep_again(Region *region, const Event *event);

// For an event in which a piece comes to the front of a one-sided one, or lands on a one-way one.
void engage(Region *region, const Event *event);

// Whether an impact is on the open side of a one-way piece. If so it is none, and is swept again.
bool release(Region *region, const Event *event);

// A kinematic body that has reached another's core is crushing it, and is no longer stopped.
static inline bool can_crush(const Scene *scene, const uint32_t piece[2]) {
    return scene->bodies.at[scene->pieces.at[piece[0]].body].type == PHYSIM_BODY_KINEMATIC ||
           scene->bodies.at[scene->pieces.at[piece[1]].body].type == PHYSIM_BODY_KINEMATIC;
}
