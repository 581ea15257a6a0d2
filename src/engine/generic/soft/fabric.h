// What follows from the records of soft bodies, laid out for stepping. None of it is state.
//
// Particles and facets are counted over all soft bodies, as in the scene's lists. A particle that
// is on no facet, such as one inside a jelly, has a facet of one corner after those. Else a hard
// blow could drive it through the skin, and a wall behind that.
#pragma once

#include "soft/forms.h"
#include "soft/quads.h"

enum {
    MOST_LEVELS = 16,
    FIRST_EDGE_BIT = 3,
};

typedef struct LiveFacet {
    uint32_t particle[FACET_CORNERS];
    uint32_t soft;
    uint8_t count; // of its corners; 0 if one of them is missing
    // Each corner and edge of a surface is looked after by one of its facets (Curtis, Tamstorf and
    // Manocha). Bit i is for corner i, and bit FIRST_EDGE_BIT + i for the edge that starts there.
    uint8_t owned;
} LiveFacet;

// Of a balloon's volume, in a step: what is forgiven of its error, what the last sub-step left, and
// how much of that was for want of sub-steps.
typedef struct Pressure {
    float forgiven, last, strain;
    double energy;
} Pressure;

// The least measure that a cell may have, and how that rises in a sub-step.
typedef struct Floor {
    float measure, recovery;
} Floor;

// One soft body's.
typedef struct Fabric {
    // Its facets' boxes, and then level after level of boxes that each hold four of the last.
    uint32_t level_start[MOST_LEVELS + 1], top_level;
    uint32_t stamp;    // of the boxes that changed at the last fitting
    QuadBox changed;   // holds the facets among those
    QuadBox published; // its box in the tree of all
    SoftRun facets, lone_facets, batches;
    float thickness; // its radius, but never nothing
    float mean_link;
    bool whole; // no particle is missing

    // Of this step.
    bool awake;
    bool healing;         // some link has something forgiven
    bool driven;          // something may have given it energy
    double held_energy;   // by its constraints, at the end
    double spring_energy; // the part of that which is sure
    bool free;            // all its particles are dynamic
    uint32_t island;      // of the plan, or NONE
    uint32_t host;        // a dynamic body in the island that it is solved with, or NONE
    DVec anchor;          // a point near it
    Twist drift;          // see note_drift()
    Pressure pressure;
    ARRAY(SoftTouch) touches;
    ARRAY(SoftBlow) blows;
    IndexArray stopped; // the bodies that it has pushed; of another soft body, its host
} Fabric;

// For each particle, a run of `items`.
typedef struct Incidence {
    IndexArray first, items;
} Incidence;

typedef struct Fabrics {
    ARRAY(Fabric) of; // by soft body
    ARRAY(LiveFacet) facets;
    Incidence facets_at, links_at; // that are live, and that can move something
    ARRAY(QuadBox) rooms;          // by particle: where it may be, as far as `boxes` know
    ARRAY(QuadBox) boxes;
    IndexArray stamps; // by box
    Tree tree;         // of whole soft bodies

    uint32_t lanes;
    IndexArray batched;     // links, in batches of `lanes` that share no particle
    ARRAY(float) link_data; // what the kernel has of each batch

    // By particle, within a step. All but `origins` are in metres from there, or from the anchor.
    ARRAY(DVec) origins;
    ARRAY(Quad) starts;  // its origin, from the anchor
    ARRAY(Quad) befores; // where it began the sub-step
    ARRAY(Quad) moves;   // how far its velocity takes it in one
    ARRAY(Quad) places;  // where it is to end it
    ARRAY(Quad) kicks;   // what forces add to its move; the last lane is what damping leaves
    ARRAY(Quad) slopes;  // of a balloon's volume
    ARRAY(float) masses, inverse_masses; // zero unless it is dynamic
    ARRAY(bool) crushed;                 // it is a corner of a crushed cell
    ARRAY(Floor) floors;                 // by cell

    IndexArray awake;            // soft bodies
    KeyArray neighbors, earlier; // see neighbors.h; and those of the step before
    KeyArray members;            // an island of the plan, and a soft body that is solved with it
    KeyArray pressed;            // a soft body, and a body that it has pushed
    ARRAY(SoftTouch) spare_touches;
} Fabrics;

// Brings `scene->fabrics` up to date, for a kernel of this many lanes. False if there are none.
bool weave_fabrics(Scene *scene, uint32_t lanes);

void fabrics_free(Scene *scene);

// NULL if it is destroyed or disabled.
static inline Body *live_particle(const Scene *scene, uint32_t particle) {
    const uint32_t body = scene->particles.at[particle];
    return body != NONE && scene->bodies.at[body].enabled ? &scene->bodies.at[body] : NULL;
}

static inline uint32_t particle_of(const Scene *scene, uint32_t body) {
    const BodyProfile *profile = &scene->profiles.at[body];
    return scene->soft_bodies.at[profile->soft].particles.first + profile->place;
}

static inline void link_bodies(const Scene *scene, uint32_t soft, uint32_t link,
                               uint32_t bodies[2]) {
    for (int side = 0; side < 2; side++) {
        bodies[side] =
            scene->particles
                .at[scene->soft_bodies.at[soft].particles.first + scene->links.at[link].end[side]];
    }
}

// Whether both its particles are live, and one can be moved.
bool link_is_working(const Scene *scene, uint32_t soft, uint32_t link);

// NOLINTBEGIN(bugprone-macro-parentheses): they declare a variable.
#define FOR_EACH_IN(run, index)                                                                    \
    for (uint32_t index = (run).first, index##_end = index + (run).count; index < index##_end;     \
         index++)

#define FOR_EACH_INCIDENT(incidence, particle, item)                                               \
    for (uint32_t item##_at = (incidence)->first.at[particle],                                     \
                  item##_end = (incidence)->first.at[(particle) + 1], item;                        \
         item##_at < item##_end && (item = (incidence)->items.at[item##_at], true); item##_at++)
// NOLINTEND(bugprone-macro-parentheses)
