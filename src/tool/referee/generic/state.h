// What the parts of the referee share. A step runs them in the order in which they stand here.
#pragma once

#include "bearing.h"
#include "tool/referee/generic/box_tree.h"
#include "tool/referee/generic/group.h"
#include "tool/referee/generic/soft.h"
#include "tool/referee/generic/sweep.h"
#include "tool/referee/rules.h"

#include <stdalign.h>
#include <stdatomic.h>

// A body, as the events so far have left it, and how it moved in this step.
typedef struct TrackedBody {
    Path path;
    State state; // at the last frame, then after the events, then at this frame
    DVec force;
    DSpin torque;
    DVec free_shift; // what free flight would have made of this step
    DSpin free_turn;
    double deflection; // from free flight, if past the tolerance; otherwise 0
    bool deflected_in_speed;
    bool enabled, teleported;
    bool doubtful;       // it may have been teleported, enabled or disabled
    bool at_rest;        // the last step changed nothing, and would not again
    bool bare, was_bare; // it is a particle that is disabled, or has lost all its facets
    uint32_t first_link, link_count; // its joints, in `links`
    uint32_t live_joints;            // a particle's links count as one
} TrackedBody;

// The little of a body that every one of its pairs reads.
typedef struct BodyMotion {
    DVec shift;
    double turn; // never negative
    double energy;
    bool moved, has_waypoints;
    bool disturbed;           // an event moved it, or changed what it may collide with
    bool driven;              // an event changed its velocity
    bool unknown;             // an event acted on it in a way that the states do not show
    _Atomic bool unexplained; // it was deflected, and is not yet known to have been near anything
} BodyMotion;

// The end of its range at which a joint stands.
typedef enum Stop {
    STOP_NONE,
    STOP_LOWER,
    STOP_UPPER,
} Stop;

typedef struct JointState {
    uint32_t ends[2];   // its bodies; a gear's are the ones that its joints move
    bool enabled, live; // live: it and its bodies are all enabled, and it is no gear
    bool has_limits;
    bool changed;  // by an event of this step
    bool doubtful; // it may have broken
    bool unknown;  // it may have been changed in any way
    bool broken;   // for certain
    bool excused;  // it was put together open, and has not closed yet
    Stop stop;
    uint32_t frames_at_stop; // in a row
    uint32_t jerked;         // steps for which it may still be stopping what it does not allow
    double lower, upper, motor_speed;
    double rigid_length; // of a rod or pulley
    DVec axis;           // of unit length
    Datum datum;
    double angle;   // at the last frame; in 3D the states do not show its whole turns
    JointWork work; // in this step
} JointState;

// A joint at one moment.
typedef struct Reading {
    double coordinate;
    double strain;      // how far it is from where its spring pulls
    double beyond_cone; // as in a Bearing
    double drift, gap;  // m; the gap is the greater of the drift and the bend
    double excess;      // over its limits or its cone, or 0
    bool violated;
} Reading;

// Their numbers are stored by referee_save().
typedef enum PairState {
    PAIR_SHALLOW,
    PAIR_DEEP,
    PAIR_EXCUSED,
    PAIR_APART, // only for a sided pair; for others this is PAIR_SHALLOW too
    PAIR_OFF,   // they may not collide at present
    PAIR_NEAR,  // above a one-way shape, and about to touch it
} PairState;

// In place of a count of steps for which a pair has been sunk.
enum {
    SUNK_COUNTED = INT32_MAX - 1,
    SUNK_EXCUSED = INT32_MAX, // it was put there
};

// Two pieces whose boxes meet. `a` is the larger.
typedef struct WatchedPair {
    uint32_t a, b, body_a, body_b;
    PairState state;
    uint32_t sunk; // steps in a row that it has ended deeper than the tolerance for overlaps
    Surface surface;
    bool sided;    // one of them is a one-sided chain or mesh, or a one-way shape
    bool one_way;  // the latter
    bool fixed;    // one of them is not dynamic
    bool excused;  // in any way, at the start of this step
    bool exact;    // otherwise `depth` is only a bound from above
    double depth;  // as last measured
    double travel; // the most that it can have changed since
    double deep;   // the depth past which they are deep
    double arm_a, arm_b;
    DVec normal; // as last measured
    DVec entry;  // where they became deep: the normal, in a's frame
} WatchedPair;

// A sided pair, followed as far as its next change of state.
typedef struct Visit {
    uint32_t host;    // the shape that has sides
    uint32_t visitor; // the body, or the first of the pieces, that shares an excuse
    uint64_t pieces;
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
    IndexArray strays; // bodies that may have left their tight boxes
    SoftWorker soft;
    uint64_t search_work;
    bool out_of_memory;
} RefereeWorker;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): `rules` has to come first.
struct Referee {
    const Rules *rules; // first, where referee.c looks for it
    RefereeWorker workers[PHYSIM_MAX_THREADS];
    _Atomic uint32_t worker_count; // those that have been used
    uint32_t step;
    const Scenario *scenario;
    Pool *pool;
    Model model;
    const Frame *frame; // during a step
    Agenda agenda;
    double dt; // the length of a step
    DVec gravity;
    uint32_t next_break; // in the history
    bool driven;         // something can add energy
    bool has_breakable_joints, has_triggers;
    bool joined_late; // it went on from a snapshot that had only the first figures
    double first_energy;
    Metrics totals, latest;

    ARRAY(TrackedBody) bodies;
    ARRAY(BodyMotion) motions;
    ARRAY(BodyChange) changes;
    ARRAY(Knot) waypoints;
    ARRAY(JointState) joints;
    IndexArray links; // joints, grouped by body

    // A piece's tight box covers both its real path and its free flight. Its box has room to spare.
    ARRAY(Box) tight_boxes;
    ARRAY(Box) boxes;
    ARRAY(Box) old_boxes;
    ARRAY(bool) escaped;
    BoxTree particles;     // apart, since they are many and never pair with each other
    BoxTree tree, scenery; // the latter is built once, since its bodies are rigid and few
    uint64_t search_work;  // since the tree was built
    ARRAY(WatchedPair) pairs;
    SoftBodies soft;

    ARRAY(Company) companies; // of each body
    IndexArray roots;         // the first member of each body's group
    ARRAY(Ledger) ledgers;    // of each body
    ARRAY(Bounce) bounces;    // that are not over yet
};

// step.c
RefereeWorker *referee_worker(Referee *referee, uint32_t worker_index);
void worker_report(RefereeWorker *worker, Incident incident);
// Moves all the items of one array to the end of another. False for want of memory.
bool array_take(RawArray *array, RawArray *from, size_t item_size);
// Takes a frame as the one to start from.
bool referee_begin(Referee *referee, const Frame *frame, Error *error);

// survey.c
bool survey_start(const Scenario *scenario, Survey *survey);

// save.c
bool tape_save(Referee *referee, uint8_t **bytes, size_t *size, Error *error);
bool tape_resume(Referee *referee, const Frame *frame, const uint8_t *bytes, size_t size,
                 Error *error);

// events.c
// Applies the events of all steps before the present one that are still to come.
void events_apply(Referee *referee);

// soft.c
// False for want of memory.
bool soft_create(Referee *referee);
void soft_free(Referee *referee);
// Finds what the events have left of each surface.
void soft_take_events(Referee *referee, bool beginning);
// Brings the boxes up to date, and lists the visits. False for want of memory.
bool soft_list_visits(Referee *referee);
// As pieces_search(), for soft bodies.
bool soft_search(const Referee *referee, const Box *box, RefereeWorker *worker);
// Whether a soft body's surface is solid to a piece, joints aside.
bool soft_may_meet(const Referee *referee, uint32_t index, const ModelPiece *piece);
// The one that holds its reserve.
TrackedSoft *soft_keeper(const Referee *referee, uint32_t index);
void soft_share_reserve(Referee *referee, uint32_t a, uint32_t b);

// motion.c
Pose motion_pose(const Referee *referee, uint32_t body, const State *state);
// Puts every body at its place in the frame, standing still.
void motion_begin(Referee *referee);
// Where free flight would have taken it in this step.
Path motion_free_path(const TrackedBody *tracked);
// Lays out every body's path to the frame, and its free flight. False for want of memory.
bool motion_advance(Referee *referee);

// pairs.c
// Keeps a body's boxes around its paths, and notes those that had to change.
void pairs_cover(Referee *referee, uint32_t body, RefereeWorker *worker);
// Leaves in the worker's `found` the pieces whose boxes meet this one. False for want of memory,
// which the worker notes.
bool pieces_search(const Referee *referee, const Box *box, RefereeWorker *worker);
// The same, without the particles.
bool rigid_pieces_search(const Referee *referee, const Box *box, RefereeWorker *worker);
bool pairs_update(Referee *referee, Error *error);
bool bodies_may_collide(const Referee *referee, uint32_t a, uint32_t b);

// crossings.c
// Decides the state of a pair that is new to the referee, or that an event has disturbed, as the
// bodies stand at the start of the step or at its end.
void crossings_settle(const Referee *referee, WatchedPair *pair, bool at_end);
// Finds tunneling and penetration.
void crossings_judge(Referee *referee);

// Takes a pair, whose sweep has just left the band of its state, to its next state.
void crossings_deepen(const Referee *referee, WatchedPair *pair, const Sweep *sweep,
                      RefereeWorker *worker);
void crossings_begin_sweep(const Referee *referee, const WatchedPair *pair, const Overlap *end,
                           Sweep *sweep);
// Adds a step to a stay deep inside something. True in the one step in which it has lasted too
// long.
bool crossings_prolong(const Referee *referee, uint32_t *sunk);
// Takes a pair's overlap at the end of the step.
void crossings_conclude(const Referee *referee, WatchedPair *pair, Overlap end,
                        RefereeWorker *worker);

// facing.c, of each dimension
// The greatest cosine between a unit vector and the normals of a piece's faces, in its body's
// frame.
double piece_facing(const ModelPiece *piece, DVec direction);
// Whether a point is behind a one-sided shape, given the piece that is touched and the normal out
// of it, all in its body's frame. Behind a ridge is behind all the pieces that meet there, and
// behind a hollow is behind any.
bool piece_has_behind(const Referee *referee, const ModelPiece *piece, DVec point, DVec normal,
                      RefereeWorker *worker);

// sides.c
// The depths between which a pair keeps its state.
Band sides_band(const Referee *referee, const WatchedPair *pair);
// Puts off a sided pair until sides_judge(), which takes those that share an excuse together.
void sides_queue(const Referee *referee, const WatchedPair *pair, RefereeWorker *worker);
void sides_judge(Referee *referee);

// encounters.c
// Finds tunneling and penetration at soft bodies' surfaces. False for want of memory.
bool encounters_judge(Referee *referee);

// ghosts.c
void ghosts_judge(Referee *referee);

// joints.c
// Its angle, translation or length, given its bodies' states, of which the world's is NULL.
double joint_coordinate_at(const Scenario *scenario, const ScenarioJoint *joint, const State *a,
                           const State *b);
// False for want of memory.
bool joints_create(Referee *referee);
// After a body, or one of its joints, was enabled or disabled.
void joints_refresh(Referee *referee, uint32_t body);
void joints_judge(Referee *referee);
// Disables the joints that have been shown to be broken, between steps.
void joints_drop_broken(Referee *referee);

// joint_work.c
// Sets a live joint's `work`, given how it stands at the start of the step and at the end.
void joint_work_measure(const Referee *referee, uint32_t index, const Reading *first,
                        const Reading *last);

// groups.c
Surface surface_between(const Referee *referee, const ModelPiece *a, const ModelPiece *b);
// Whether what is dynamic, and lies in a box, may touch a piece.
bool box_touches(const Referee *referee, const Box *box, uint32_t other);
// Finds every body's company, and the groups.
void groups_form(Referee *referee);
// Whether it has no joint and touches one piece of one body, of which the same is true.
bool is_in_lone_pair(const Referee *referee, uint32_t body);
void groups_judge(Referee *referee);

// bounces.c
void bounces_judge(Referee *referee);

// jumps.c, energy.c and momentum.c
// Whether nothing can have turned it aside twice in this step.
bool meets_once_at_most(const Referee *referee, uint32_t body);
// True if a member jumped.
bool jumps_judge(const Referee *referee, const Group *group, RefereeWorker *worker);
void energy_judge(const Referee *referee, const Group *group, RefereeWorker *worker);
void momentum_judge(const Referee *referee, const Group *group, RefereeWorker *worker);

static inline double kinetic(const Mass *mass, const Pose *pose, DVec velocity, DSpin spin) {
    return (mass->mass * dvec_dot(velocity, velocity) +
            dspin_dot(spin_momentum(mass, pose->turn, spin), spin)) /
           2;
}

// A group's members, in ascending order, are its `first` and then these.
static inline uint32_t next_member(const Referee *referee, uint32_t body) {
    return referee->companies.at[body].next;
}

// Of a fault that `body` stands for.
static inline Incident body_incident(const Referee *referee, IncidentKind kind, uint32_t body,
                                     double size, const char *unit) {
    return (Incident){referee->step, kind,
                      body,          SCENARIO_NONE,
                      SCENARIO_NONE, vector_in_space(referee->bodies.at[body].path.end.center),
                      size,          unit};
}
