// The inside of a step, from event to event, for some of the world's islands.
//
// A body moves straight for an interval, at first the solver's whole step. Each pair that
// might meet is swept, and the impact queued. Taking the earliest event gives some bodies new
// intervals, which are swept in turn. So time only moves forward, and all paths up to now have been
// checked.
//
// A region changes nothing of the scene but forces, which it can restore. Regions therefore run on
// separate threads, and two that come near each other stop, to be run again as one.
#pragma once

#include "ccd/queue.h"
#include "guard/cluster.h"
#include "solver/kernels.h"

typedef struct Interval {
    BodySweep sweep;
    double end;
    Twist velocity[2]; // at its start and its end
    Twist bulge;       // what the velocity of its middle has over the mean of those
    Twist lag;         // how far its true path starts from its chord
    Twist pseudo;      // what the path's velocity has over the real one, push-out aside
} Interval;

// What a region knows of a body that has been part of an event.
typedef struct Trajectory {
    Interval interval;
    uint32_t body;
    uint32_t version; // counts its intervals
    uint32_t member;  // of the present cluster, or NONE
    // Bodies whose intervals were planned with forces between them are a cohort, and a ring.
    // Momentum balances only if all of them leave those intervals at once. The solver's islands
    // have NONE.
    uint32_t cohort, next_mate;
    uint32_t zone, next_in_zone; // or NONE
    uint32_t first_strike;       // or NONE
    uint32_t repeats, stalls;    // its own events, and how many in a row took next to no time
    double last_event;
    float spent; // as a share of its budget
    float laxity;
    bool coasting; // it has had all of this step's forces, and only impacts change its velocity
    bool changed;  // its interval or its final velocity is not the solver's
} Trajectory;

// Two pieces that may meet, in a list for each.
typedef struct Edge {
    uint32_t piece[2], next[2];
    uint32_t contact; // the solver's, or NONE
    bool engaged;     // as in Pair
    bool struck;      // it has had an event in this step
    uint32_t cluster; // the last that has looked at it
} Edge;

// An edge that has had an event, in a list for each of its dynamic bodies.
typedef struct Strike {
    uint32_t edge, piece; // the body's own
    uint32_t next;
} Strike;

// The box in which all of a piece's neighbours have edges, where that is not its fat box.
typedef struct Cover {
    Box box;
    Box visited; // all the boxes that it has had
    uint32_t piece;
} Cover;

// Bodies that have given up moving against each other.
typedef struct Zone {
    uint32_t slides;
    bool held;
} Zone;

typedef struct SavedForce {
    float *place;
    float value;
} SavedForce;

// What a joint or a contact has given in this step, where a repair has changed the solver's answer.
// A contact's is along x.
typedef struct Account {
    uint32_t item; // a joint's index, or the number of joints plus a contact's
    Twist given;   // with all that is planned
    Twist rate;    // of what is planned, for each step
    double end;    // of that
} Account;

// What the review made of an island.
typedef struct IslandPlan {
    uint32_t size, joints_size; // of a solve of it, and of its joints alone
    float laxity;
    float error; // in metres, at `worst`
    uint32_t worst;
    bool cheap;     // enough to be solved again for any event that it would help
    bool rough;     // its velocities within the step are unknown
    bool redone;    // the solver's answer is to be thrown away
    bool abandoned; // but solving it again took too much work
} IslandPlan;

// What all regions share. Each writes only the entries of its own bodies and pieces.
typedef struct Commons {
    struct Region *regions;
    Scene *scene;
    const Plan *plan;
    ARRAY(IslandPlan) islands;
    IndexArray trajectory_of;        // by body
    IndexArray account_of;           // by Account's `item`
    IndexArray first_edge, cover_of; // by piece
    ARRAY(Box) interval_boxes; // by piece: what its interval covers, if that is not the solver's
    ARRAY(Edge) edges;         // by pair
    uint32_t region_count;
    ARRAY(_Atomic uint32_t) claims; // by claim_leader(): the first region to need it, or NONE
} Commons;

typedef struct Region {
    _Alignas(64) Commons *commons;
    Scene *scene;
    uint32_t index;
    bool begun;
    _Atomic bool interfered; // it and another region have come near each other
    bool has_rival;
    uint32_t rival;     // the first whose claim it has met
    uint32_t heir;      // the region that it has been joined to, or itself
    IndexArray claimed; // the leaders whose claims it is to release
    Box strayed;        // holds its covers, if it has any
    double now;
    EventQueue queue;
    ARRAY(Trajectory) trajectories;
    ARRAY(Edge) edges; // numbered after the common ones
    ARRAY(Strike) strikes;
    ARRAY(Cover) covers;
    ARRAY(Zone) zones;
    uint32_t cohorts, clusters; // how many there have been
    Cluster cluster;
    ARRAY(NearPair) postponed;
    IndexArray drivers; // the cluster's kinematic members
    KeyArray keys, known_keys, spare_keys;
    KeyArray couples; // of soft bodies

    WaypointArray waypoints;
    EventArray events;
    BlowArray blows;
    ARRAY(Account) accounts;
    ARRAY(SavedForce) saved_forces;
    uint64_t counts[COUNTERS];
} Region;

void region_free(Region *region, const PhysimAllocator *allocator);

// Forgets its step, and with `undo` restores the forces that it changed.
void region_reset(Region *region, bool undo);

static inline bool region_has_stopped(const Region *region) {
    return scene_failed(region->scene) ||
           atomic_load_explicit(&region->interfered, memory_order_relaxed);
}

// The body whose claim goes for a dynamic one. A blow spreads through a pile, which is therefore
// claimed whole, but seldom from one linkage to the next.
static inline uint32_t claim_leader(const Commons *commons, uint32_t body) {
    const Island *island = plan_island(commons->plan, body);
    return island && island->joint_count == 0 ? commons->plan->slots.at[island->first_slot] : body;
}

// Of a dynamic body that has been claimed.
Region *body_region(const Commons *commons, uint32_t body);

bool claim_body(Region *region, uint32_t body);

// For a dynamic body, which it claims if none has. If it is another region's, they interfere.
static inline bool region_owns(Region *region, uint32_t body) {
    return region->commons->region_count == 1 || claim_body(region, body);
}

// The same for any body.
static inline bool region_may_read(Region *region, uint32_t body) {
    return region->commons->region_count == 1 ||
           !body_is_dynamic(&region->scene->bodies.at[body]) || claim_body(region, body);
}

// NULL if the body has none.
static inline Trajectory *find_trajectory(const Region *region, uint32_t body) {
    const uint32_t index = region->commons->trajectory_of.at[body];
    return index == NONE ? NULL : &region->trajectories.at[index];
}

// Makes one if need be; NULL if memory runs out. It lasts until the next is made.
Trajectory *body_trajectory(Region *region, uint32_t body);

static inline BodySweep present_sweep(const Region *region, uint32_t body) {
    const Trajectory *trajectory = find_trajectory(region, body);
    const Scene *scene = region->scene;
    return trajectory ? trajectory->interval.sweep
                      : body_sweep(&scene->bodies.at[body], scene->shifts.at[body]);
}

static inline BodyPose present_pose(const Region *region, uint32_t body) {
    const BodySweep sweep = present_sweep(region, body);
    return sweep_pose(&sweep, region->now);
}

static inline Twist sweep_velocity(const BodySweep *sweep, double dt) {
    return twist_scale(1 / dt, twist_of(sweep->shift, sweep->turn));
}

// Of a body that has no trajectory.
static inline float solver_laxity(const Commons *commons, uint32_t body) {
    const PlanNode *node = &commons->plan->nodes.at[body];
    return node_is_dynamic(node) ? commons->islands.at[node->island].laxity : 0;
}

static inline float body_laxity(const Region *region, uint32_t body) {
    const Trajectory *trajectory = find_trajectory(region, body);
    return trajectory ? trajectory->laxity : solver_laxity(region->commons, body);
}

// Holds a piece, and half the contact margin, for as long as its present interval lasts.
static inline Box interval_box(const Region *region, uint32_t piece, uint32_t body) {
    const Trajectory *trajectory = find_trajectory(region, body);
    return trajectory && trajectory->version > 0 ? region->commons->interval_boxes.at[piece]
                                                 : region->scene->placements.at[piece].fat;
}

static inline bool is_held(const Region *region, uint32_t body) {
    const Trajectory *trajectory = find_trajectory(region, body);
    return trajectory && trajectory->zone != NONE && region->zones.at[trajectory->zone].held;
}

// Starts a body on an interval from its pose now, whose path has the velocity `path`. The interval
// must then be swept.
void start_interval(Region *region, Trajectory *trajectory, BodyPose pose, Twist path,
                    Interval interval);

// Queues the event that is to give a body its next interval.
void queue_new_interval(Region *region, const Trajectory *trajectory, double time);

// Changes one of the scene's forces, in a way that can be undone.
void set_force(Region *region, float *place, double value);
// For a row that has a force of its own in the solver.
static inline void keep_row_force(Region *region, uint32_t row, double time) {
    float *force = region->cluster.meanings.at[row].force;
    if (force) {
        set_force(region, force, region->cluster.problem.rows.at[row].impulse / time + 0.0);
    }
}

// Leaves the solver the forces with which the cluster's rows give their impulses in a time.
void keep_cluster_forces(Region *region, double time);

PhysimEvent inexact_event(const Scene *scene, uint32_t body, DVec place, double error);
