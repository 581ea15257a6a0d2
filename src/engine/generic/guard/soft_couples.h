// The couples of soft bodies, on their present intervals. A world that has any is one region.
#pragma once

#include "guard/region.h"
#include "soft/couple.h"

enum {
    COUPLE_BODIES = COUPLE_PARTICLES,
};

// One couple, as it is moving now.
typedef struct SweptCouple {
    CoupleName name;
    Couple couple;
    uint32_t body[COUPLE_BODIES], body_count; // the particles', and then the piece's
    Encounter encounter;
    double end;       // of the first of its bodies' intervals
    uint32_t version; // the sum of theirs
    float deep;
    bool movable; // some of them can still be moved against the others
    bool driven;  // one is kinematic
} SweptCouple;

// Returns how many there are.
uint32_t couple_bodies(const Scene *scene, CoupleName name, uint32_t bodies[COUPLE_BODIES]);

void load_couple(const Region *region, CoupleName name, SweptCouple *swept);

// Adds to the region's `couples` those of a body that may meet within its present interval, or for
// an instant only if `margin` is not zero, and then within that.
void list_couples_of(Region *region, uint32_t body, float margin);

// Puts them in order.
bool sort_couples(Region *region);

// Adds all that have something awake, on the solver's paths.
void list_solved_couples(Region *region);

// Of an event or a row. A tether is a soft one whose second piece is NONE: see soft_links.h.
static inline bool is_soft(const uint32_t piece[2]) {
    return piece[0] != NONE && (piece[0] & OTHER_FACET);
}

static inline bool is_tether(const uint32_t piece[2]) {
    return is_soft(piece) && piece[1] == NONE;
}

static inline CoupleName event_couple(const Event *event) {
    return (CoupleName){event->piece[0] & ~OTHER_FACET, event->piece[1], event->feature};
}

// One for the end of an interval, two for an impact of pieces, and a couple's own.
uint32_t event_bodies(const Scene *scene, const Event *event, uint32_t bodies[COUPLE_BODIES]);
