// What the referee knows of soft bodies. Each particle of a surface is a small ball among the
// model's pieces, and is judged against rigid pieces as they are against each other. Facets are no
// pieces, since they change their shape.
#pragma once

#include "tool/referee/generic/box_tree.h"
#include "tool/referee/generic/trail.h"

typedef struct TrackedSoft {
    const ScenarioSoft *soft;
    double radius;
    ARRAY(Box) boxes; // around each facet's corners' tight boxes; nowhere if one is disabled
    BoxTree tree;     // of those
    // The piece of a particle that stands for it, dynamic if any is; NONE if it has no facet left.
    uint32_t piece;
    bool strained; // an event of this step may have put any energy into it
    // Soft bodies that have been in one group may hold each other's energy, and so share a reserve.
    uint32_t keeper; // an earlier one that knows more of it, or itself
    double reserve;  // J: the most that they can hold
} TrackedSoft;

// In place of a piece, marks the index of a rope that visits a surface with its edges.
#define VISITING_ROPE 0x80000000U

// How a visitor stood to a soft body in this step.
typedef enum Nearness {
    NEARNESS_APART,
    NEARNESS_TOUCHING, // perhaps
    NEARNESS_EXCUSED,
} Nearness;

// One probe's way through a surface, since the visitor was last clear of it.
typedef struct Passage {
    DVec way;     // of its first crossing, or zero
    bool through; // its latest crossing went the same way
} Passage;

// What is remembered of a visitor and a surface, while they are in the middle of something.
typedef struct Encounter {
    uint64_t key;  // the soft body, then the visitor
    uint32_t sunk; // as in a WatchedPair
    bool excused;
    Passage passages[PROBES];
    // Of the first crossing: the visitor's body and the nearest particle, where, and at what m/s.
    uint32_t bodies[2];
    DVec place;
    double speed;
} Encounter;

typedef ARRAY(Encounter) EncounterArray;

// A facet that is near a visitor, and the visitor's own facet if it is a rope.
typedef struct FacetContact {
    uint32_t facet, own;
} FacetContact;

// One thread's part.
typedef struct SoftWorker {
    ARRAY(FacetContact) contacts;
    Trail visitor, facet;
    CrossingArray crossings;
    EncounterArray encounters; // that go on to the next step
} SoftWorker;

// Zeroed, it has none.
typedef struct SoftBodies {
    ARRAY(TrackedSoft) tracked;
    ARRAY(Box) boxes;          // around each
    BoxTree tree;              // of those
    IndexArray counting;       // 0, 1, 2 and so on, as far as any has facets
    KeyArray visits, spare;    // this step's, as the keys of encounters
    ARRAY(Nearness) nearness;  // of each visit
    EncounterArray encounters; // in order of key
} SoftBodies;
