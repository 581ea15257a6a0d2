// The inside of a step under `toi`, from impact to impact.
//
// A body moves straight for an interval, at first the solver's whole step. Each pair that
// might meet is swept, and the impact queued. Taking the earliest event gives some bodies new
// intervals, which are swept in turn. So time only moves forward, and all paths up to now have been
// checked.
#pragma once

#include "ccd/cluster.h"
#include "ccd/queue.h"

// A body that the timeline has changed or has had to remember something about.
typedef struct Track {
    uint32_t body;
    uint32_t version; // counts its intervals
    uint32_t first_tally;
    bool frozen; // it stands still for the rest of the step
    BodySweep sweep;
    Twist velocity[2]; // at the start of its interval and at the end of the step
} Track;

// How often a body has hit one piece.
typedef struct Tally {
    uint64_t pieces;
    uint32_t count, next;
} Tally;

typedef struct Timeline {
    Scene *scene;
    double now;
    IndexArray track_of; // by body
    ARRAY(Track) tracks;
    EventQueue queue;
    ARRAY(Tally) tallies;
    IndexArray nearby;
    ContactCluster *cluster;
} Timeline;

bool timeline_equip(Timeline *timeline, Scene *scene);
void timeline_free(const PhysimAllocator *allocator, Timeline *timeline);

// A step is: begin, sweep, take each next event, and finish.
bool timeline_begin(Timeline *timeline, Scene *scene);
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

static inline BodySweep current_sweep(const Timeline *timeline, uint32_t body) {
    const Track *track = find_track(timeline, body);
    return track ? track->sweep
                 : body_sweep(&timeline->scene->bodies.at[body], timeline->scene->shifts.at[body]);
}

// That it will have at the end of the step, if nothing more happens to it.
Twist final_velocity(const Timeline *timeline, uint32_t body);

// Dynamic bodies are swept against each other only if one is a bullet.
static inline bool is_swept_against(const Scene *scene, uint32_t a, uint32_t b) {
    const Body *first = &scene->bodies.at[a];
    const Body *second = &scene->bodies.at[b];
    return !body_is_dynamic(first) || !body_is_dynamic(second) || first->bullet || second->bullet;
}

static inline bool is_frozen(const Timeline *timeline, uint32_t body) {
    const Track *track = find_track(timeline, body);
    return track && track->frozen;
}

// Starts a member of the cluster on an interval now, and wakes it. Once all have theirs, call
// sweep_new_intervals().
void begin_interval(Timeline *timeline, uint32_t member, Twist path_velocity, Twist velocity);
void sweep_new_intervals(Timeline *timeline);

// Stops the cluster's members until the step ends, keeping their velocities, and reports the loss.
void freeze_cluster(Timeline *timeline);

// Fills `nearby` with the pieces whose fat boxes overlap a box and that may collide with `piece`,
// in an order that must not affect a result.
void list_nearby(Timeline *timeline, uint32_t piece, Box box);
