// What the parts of the referee share. A step runs them in the order in which they stand here.
#pragma once

#include "tool/referee/box_tree.h"
#include "tool/referee/referee.h"
#include "tool/referee/sweep.h"

#include <stdalign.h>
#include <stdatomic.h>

// A body, as the events so far have left it, and how it moved in this step.
typedef struct TrackedBody {
    Path path;
    PhysimBodyState state; // at the last frame, then after the events, then at this frame
    DVec force;
    double torque;
    DVec free_shift; // what free flight would have made of this step
    double free_turn;
    double deflection; // from free flight, if past the tolerance; otherwise 0
    bool deflected_in_speed;
    bool enabled, teleported;
    bool at_rest;                    // the last step changed nothing, and would not again
    uint32_t first_link, link_count; // its joints, in `links`
    uint32_t live_joints;
} TrackedBody;

// The little of a body that every one of its pairs reads.
typedef struct BodyMotion {
    DVec shift;
    double turn; // never negative
    double energy;
    bool moved, has_waypoints;
    bool disturbed;           // an event moved it, or changed what it may collide with
    _Atomic bool unexplained; // it was deflected, and is not yet known to have been near anything
} BodyMotion;

typedef struct JointState {
    bool enabled, live; // live: it and its bodies are all enabled
    bool has_limits;
    double lower, upper;
    double rigid_length; // of a rod or pulley
    DVec axis;           // of unit length
} JointState;

// Their numbers are stored by referee_save().
typedef enum PairState {
    PAIR_SHALLOW,
    PAIR_DEEP,
    PAIR_EXCUSED,
    PAIR_APART, // only with a one-sided chain; for others this is PAIR_SHALLOW too
    PAIR_OFF,   // they may not collide at present
} PairState;

// Two pieces whose boxes meet. `a` is the larger.
typedef struct WatchedPair {
    uint32_t a, b, body_a, body_b;
    PairState state;
    bool one_sided;
    bool exact;    // otherwise `depth` is only a bound from above
    double depth;  // as last measured
    double travel; // the most that it can have changed since
    double deep;   // the depth past which they are deep
    double arm_a, arm_b;
    DVec normal; // as last measured
    DVec entry;  // where they became deep: the normal, in a's frame
} WatchedPair;

// A pair with a one-sided chain, followed as far as its next change of state.
typedef struct Visit {
    uint32_t chain, visitor, segment; // a shape and two pieces
    uint32_t pair;
    bool changes; // false once the sweep has reached the end of the step
    Sweep sweep;
} Visit;

typedef ARRAY(Incident) IncidentArray;

// What one thread gathers. Nothing depends on which thread does what.
typedef struct RefereeWorker {
    alignas(64) Metrics metrics;
    IncidentArray incidents;
    IndexArray escaped; // pieces that left their boxes
    IndexArray found;
    KeyArray new_pairs;
    ARRAY(Visit) visits;
    uint64_t search_work;
    bool out_of_memory;
} RefereeWorker;

struct Referee {
    const Scenario *scenario;
    Pool *pool;
    Model model;
    const Frame *frame; // during a step
    uint32_t step, next_event;
    DVec gravity;
    bool driven; // something can add energy
    double first_energy;
    Metrics totals, latest;

    ARRAY(TrackedBody) bodies;
    ARRAY(BodyMotion) motions;
    ARRAY(Knot) waypoints;
    ARRAY(JointState) joints;
    IndexArray links; // joints, grouped by body

    // A piece's box covers both its real path and its free flight, with room to spare.
    ARRAY(Box) boxes;
    ARRAY(Box) old_boxes;
    ARRAY(bool) escaped;
    BoxTree tree;
    uint64_t search_work; // since the tree was built
    ARRAY(WatchedPair) pairs;

    _Atomic uint32_t worker_count; // those that have been used
    RefereeWorker workers[PHYSIM_MAX_THREADS];
};

// referee.c
RefereeWorker *referee_worker(Referee *referee, uint32_t worker_index);
void worker_report(RefereeWorker *worker, Incident incident);
// Moves all the items of one array to the end of another. False for want of memory.
bool array_take(RawArray *array, RawArray *from, size_t item_size);
// Takes a frame as the one to start from.
bool referee_begin(Referee *referee, const Frame *frame, Error *error);

// events.c
// Applies the events of all steps before `step` that are still to come.
void events_apply(Referee *referee, uint32_t step);

// motion.c
Pose motion_pose(const Referee *referee, uint32_t body, const PhysimBodyState *state);
// Puts every body at its place in the frame, standing still.
void motion_begin(Referee *referee);
// Lays out every body's path to the frame, and its free flight. False for want of memory.
bool motion_advance(Referee *referee);

// pairs.c
// Keeps a body's boxes around its paths, and notes those that had to change.
void pairs_cover(Referee *referee, uint32_t body, RefereeWorker *worker);
bool pairs_update(Referee *referee, Error *error);
bool bodies_may_collide(const Referee *referee, uint32_t a, uint32_t b);

// crossings.c
// Decides the state of a pair that is new to the referee, or that an event has disturbed.
void crossings_settle(const Referee *referee, WatchedPair *pair);
// Finds tunneling and penetration.
void crossings_judge(Referee *referee);

// ghosts.c
void ghosts_judge(Referee *referee);

// joints.c
// False for want of memory.
bool joints_create(Referee *referee);
// After a body, or one of its joints, was enabled or disabled.
void joints_refresh(Referee *referee, uint32_t body);
void joints_judge(Referee *referee);
