// The soft bodies of one island, as they are stepped together with its rigid ones.
//
// In each sub-step particles go where their velocities take them, links and volumes correct that,
// and contacts have the last word. A correction changes the velocity too. Rigid bodies have had
// their own constraints by then, and have yet to move.
#pragma once

#include "engine/common/plan.h"
#include "soft/couple.h"
#include "soft/links.h"

// A rigid body that may meet a surface. Its motions are from its pose as the step began.
typedef struct Guest {
    PackedTwist before, move; // as of a particle
    PackedTwist gain;         // what surfaces have added to its move
    QuadBox room;             // of its centre
    Spin fitted_turn;         // when that was set
    float swing, swing_room;  // in this sub-step, and since then
    const Body *body;
    uint32_t slot; // NONE unless it can be pushed
    float until;   // the sub-step in which something rigid stops it, unless a surface has by then
    bool changed;  // its room, at the last fitting
} Guest;

// The guest that stands for all static bodies.
enum {
    STILL_GUEST = 0,
};

// One of a guest's pieces, and a soft body that it is near.
typedef struct Visit {
    QuadBox box;
    uint32_t soft, piece, guest;
} Visit;

// A couple that the solver keeps an eye on.
typedef struct Watch {
    Couple couple;
    uint8_t press_count;
    uint32_t last_press; // one more than the last sub-step in which it pushed, or 0
    uint32_t guest;
    float slack;          // how far the two may move against each other before it is examined again
    float motion;         // in this sub-step
    uint32_t first_press; // or NONE
    uint64_t key;
} Watch;

// A point at which a couple is all but touching. Its gap is linear in the shifts.
typedef struct Press {
    Quad normal;
    Quad belt; // how far a conveyor moves the second side's surface in a sub-step
    float weight[COUPLE_PARTICLES];
    float give[COUPLE_PARTICLES]; // each weight over its particle's mass
    float yield;                  // the inverse mass of the particles at this point
    Vec arm;                      // from a guest's centre
    float gap;                    // with no shifts
    float forgiven;               // of an overlap
    float mass;
    // The rest is of the whole couple, and kept in its first.
    Materials materials;
    float radius;
    float pushed; // over the step, in kg·m
} Press;

typedef ARRAY(Watch) WatchArray;

typedef struct JointedParticle {
    uint32_t particle, slot;
} JointedParticle;

typedef struct SoftIsland {
    Scene *scene;
    Fabrics *fabrics;
    const Plan *plan;
    uint32_t index;
    const uint64_t *members; // its part of the fabrics'
    uint32_t member_count;
    Pace pace;
    uint32_t substep;
    bool sweeps;
    // Set these before it begins. The motions are by slot.
    PackedTwist *velocities, *shifts;
    LinkKernel *relax_links;
    Worker *worker;

    ARRAY(JointedParticle) jointed;
    ARRAY(Guest) guests;
    ARRAY(Visit) visits;
    IndexArray guest_of;   // by slot
    WatchArray watches[2]; // those with something that cannot be pushed are second
    ARRAY(Press) presses;
    IndexArray table; // finds a watch by its key
    KeyArray keys, spare_keys;
} SoftIsland;

// Sets the pace, for an island of the plan.
void choose_soft_island(SoftIsland *island, Scene *scene, const Plan *plan, uint32_t index);

// Once the slots are loaded.
void begin_soft_island(SoftIsland *island);
void step_soft_island(SoftIsland *island);

// Leaves each dynamic particle's shift and velocity in its slot.
void finish_soft_island(SoftIsland *island);

void soft_island_free(const PhysimAllocator *allocator, SoftIsland *island);

static inline uint32_t member_at(const SoftIsland *island, uint32_t i) {
    return key_low(island->members[i]);
}
