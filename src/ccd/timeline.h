// The inside of a step, from event to event. `toi` and `guarded` are both built on it.
//
// Every body is on a straight leg, at first the one that the solver gave it. Each pair of legs that
// might meet is swept, and the impact queued. Taking the earliest event gives some bodies new legs,
// which are swept in turn. So time only moves forward, and all paths up to now have been checked.
#pragma once

#include "ccd/cluster.h"
#include "solver/plan.h"

// Up to this, a bounce in a crowd is left to the solver.
#define SLIGHT_RESTITUTION 0.25F

typedef struct Leg {
    Glide glide;
    double end;
    Twist velocity[2]; // at its start and its end, which is not quite the glide's
} Leg;

// A body that the timeline has changed or has had to remember something about.
typedef struct Track {
    uint32_t body;
    uint32_t version;        // counts its legs, so that events for an earlier one can be told
    uint32_t spent;          // work, against a budget
    uint32_t events, nudges; // guarded: of its own, solved locally and by nudges
    uint32_t first_tally;
    bool frozen; // it stands still for the rest of the step
    Scale scale; // guarded: it counts as in an island at least this large
    Leg leg;
} Track;

typedef struct Event {
    double time;
    uint32_t body[2], version[2];
    uint32_t piece[2]; // NONE where body[0] has only come to the end of its leg
} Event;

typedef struct Timeline Timeline;

// Whether two pieces are swept, and how. It may be called from any thread, and changes nothing.
typedef bool SweepRule(const Timeline *timeline, const uint32_t body[2], float deep,
                       SweepDepths *depths);

// How often a body has hit one piece.
typedef struct Tally {
    uint64_t pieces;
    uint32_t count, next;
} Tally;

struct Timeline {
    Scene *scene;
    Plan *plan;
    SweepRule *rule;
    double now;
    uint64_t spent;      // guarded: work on medium islands
    IndexArray track_of; // by body
    ARRAY(Track) tracks;
    ARRAY(Event) queue; // a binary heap
    ARRAY(Tally) tallies;
    IndexArray nearby;
    IndexArray strain;  // guarded: by island
    IndexArray sinking; // guarded: bodies
    Cluster *cluster;
};

bool timeline_equip(Timeline *timeline, Scene *scene);
void timeline_free(const PhysimAllocator *allocator, Timeline *timeline);

// A step is: begin, any changes at time 0, sweep, take each next event, and finish.
bool timeline_begin(Timeline *timeline, Scene *scene, Plan *plan, SweepRule *rule);
void timeline_sweep(Timeline *timeline);
bool timeline_next(Timeline *timeline, Event *event);
void timeline_finish(Timeline *timeline);

// NULL if the body has none.
static inline Track *find_track(const Timeline *timeline, uint32_t body) {
    const uint32_t index = timeline->track_of.at[body];
    return index == NONE ? NULL : &timeline->tracks.at[index];
}

// Makes one if need be; NULL if memory runs out. It lasts until the next is made.
Track *body_track(Timeline *timeline, uint32_t body);

static inline Glide current_glide(const Timeline *timeline, uint32_t body) {
    const Track *track = find_track(timeline, body);
    return track ? track->leg.glide
                 : body_glide(&timeline->scene->bodies.at[body], timeline->scene->shifts.at[body]);
}
Leg current_leg(const Timeline *timeline, uint32_t body);
Twist leg_velocity(const Leg *leg, double time);

static inline bool is_frozen(const Timeline *timeline, uint32_t body) {
    const Track *track = find_track(timeline, body);
    return track && track->frozen;
}

// Puts a member of the cluster on a leg from now to `end`, at `pace` (its path's velocity), and
// wakes it. Once all have theirs, call sweep_new_legs().
void begin_leg(Timeline *timeline, uint32_t member, Twist pace, double end, Twist start_velocity,
               Twist end_velocity);
void sweep_new_legs(Timeline *timeline);

// Changes only the velocity at the end of a body's leg, and wakes it.
void set_final_velocity(Timeline *timeline, uint32_t body, Twist velocity);

// Ends a body's leg now, and queues the event that is to give it another.
void interrupt_leg(Timeline *timeline, uint32_t body);

// Queues that event for the end of its leg.
void queue_leg_end(Timeline *timeline, uint32_t body);

// Stops the cluster's members until the step ends, keeping their velocities, and reports the loss.
void freeze_cluster(Timeline *timeline);

// Fills `nearby` with the pieces whose fat boxes overlap a box and that may collide with `piece`,
// in an order that must not affect a result.
void list_nearby(Timeline *timeline, uint32_t piece, Box box);
