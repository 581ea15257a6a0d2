// A cluster: some bodies at one moment inside the step, with their contacts and joints as the rows
// of a Problem.
#pragma once

#include "collision/meeting.h"
#include "joints/frame.h"
#include "rigid/problem.h"

typedef enum RowRole {
    ROW_CONTACT,
    ROW_FRICTION,
    ROW_RIGID,
    ROW_LIMIT,
    ROW_MOTOR,
    ROW_SPRING,
} RowRole;

// What a row stands for.
typedef struct RowMeaning {
    RowRole role;
    bool touching;    // a contact or a limit is closed, or all but
    bool pending;     // it is left to a later event
    bool plastic;     // in an impact: it takes part in every round
    bool bouncing;    // in this round of an impact
    double gap;       // C
    double rate;      // Ċ, before this round of an impact; a spring's as its path starts
    double curvature; // how much more C changes over an interval than its rate says
    double impulse;   // over the interval
    double blow;      // the impulse of the impact that came before
    double belt_rate; // of friction: the rate at which it has nothing to do
    float *force;     // where the solver keeps its own, or NULL
    union {
        struct {
            float restitution, deep, allowed, lasting;
            float hit_speed;   // the fastest that it was stopped from
            uint32_t piece[2]; // of a couple: its facet with OTHER_FACET, and its other
            uint32_t body[2];  // of a couple: the nearest on each side
            uint32_t index;    // in the scene, or NONE
            DVec point, direction;
            DSpin roll;  // what the row has for B's turning besides
            bool last;   // of its contact's points
            bool driven; // one of its bodies is kinematic
        } contact;
        struct {
            uint32_t index;         // in the cluster's joints
            uint32_t row;           // in JointRows: the rigid rows, and then the free
            double sign, origin;    // C is sign·(coordinate − origin)
            double rest;            // the C that a rigid row is to end the interval with
            double speed, strength; // of a motor
            double mass;            // that a spring's frequency is for, or 0 for its row's own
        } joint;
    };
} RowMeaning;

// Whether a contact is past all the room that sweeps leave it, which it can only have begun with.
static inline bool is_buried(const RowMeaning *meaning) {
    return meaning->role == ROW_CONTACT && meaning->gap <= -2 * meaning->contact.deep;
}

// Whether one is so near its cores that it must be pushed out at once.
static inline bool is_sinking(const RowMeaning *meaning) {
    return meaning->role == ROW_CONTACT && !is_buried(meaning) &&
           -meaning->gap > (meaning->contact.allowed + meaning->contact.deep) / 2;
}

// A row that is turned ahead lets the path cut across its arc. One that is already too deep has no
// room for that, and would seem to be parting while it sank.
static inline bool may_turn(const RowMeaning *meaning) {
    return -meaning->gap <= meaning->contact.lasting;
}

typedef struct ClusterJoint {
    uint32_t index; // in the scene
    JointKind kind;
    JointKind geared[2];
    JointParts parts;
    float winding; // for the joint's record, if the cluster is acted on; or 0
    uint32_t member[4];
    uint32_t first_row, row_count;
    JointFrame frames[2]; // the second is a gear's
} ClusterJoint;

typedef struct Member {
    uint32_t body;
    uint32_t trajectory; // NONE if it cannot be pushed
    BodyPose pose;
    uint32_t mate;   // in the forest of members that exchange forces
    bool searched;   // all its contacts are among the rows
    bool linked;     // and all its joints
    bool touched;    // it touches a member that has been searched
    bool bound;      // its interval ends early, so it cannot go on without its cohort
    bool live;       // forces act on it from now on
    bool principal;  // it is one of the event's two
    bool disturbed;  // its path has changed by more than its neighbours have room for
    bool redirected; // it has a new interval
} Member;

enum {
    FIXED_MEMBER = 0, // stands for every body that does not move
};

// What the cluster has for each member.
typedef enum MemberTwist {
    VELOCITY_BEFORE, // the impact
    VELOCITY_AFTER,
    VELOCITY_AT_END,   // of the new interval
    VELOCITY_HALF_WAY, // through it, if it is integrated
    PATH_BEFORE,       // the velocity of its path, which adds a pseudo-velocity to the real one
    PATH_AFTER,
    PATH_PUSHED, // that, and what takes it out of overlaps
    LAG,         // a change of pose that the new interval is to make up
    TUMBLE,      // what the velocity of a tumbling body's path has over its own
    TWIST_SPARE,
    TWIST_BEST,
    MEMBER_TWISTS,
} MemberTwist;

// What conserve() knows of a cohort.
typedef struct CohortTotals {
    bool jointed;
    bool anchored; // it is jointed to what cannot be pushed
    bool twisted;  // something outside it may have changed its angular momentum
    bool driven;   // may have given it energy
    bool lossy;    // may have taken some
    double mass;
    DTensor inertia;
    DVec center[2]; // at the start and the end
    DVec velocity;
    DSpin momentum, excess_momentum;
    double energy, excess_energy; // the first is against the centre of mass, unless anchored
} CohortTotals;

typedef struct Cluster {
    ARRAY(Member) members;
    ARRAY(ClusterJoint) joints;
    ARRAY(RowMeaning) meanings;
    ARRAY(Twist) twists;
    ARRAY(CohortTotals) totals; // by the member that is its root
    Scene *scene;
    Problem problem;
    Effort effort;
    double coasting_time;   // what is left of the step, in seconds, or 0 if it is closed
    double joint_tolerance; // of a rigid row at the end of the interval
    double residual;        // the largest that a solve has left
    float thinnest;         // the least core depth of its members
    float finest;           // and of its sinking contacts too, which may be of bare segments
    uint32_t contacts;      // pairs of pieces
    uint32_t motors;
    bool sinking; // one of its contacts is
} Cluster;

// The farthest that a change of pose moves any of a body's core.
static inline double body_motion(const Body *body, Twist change) {
    return dvec_taxicab(twist_linear(change)) + body->reach * dspin_size(twist_angular(change));
}

static inline Twist *cluster_twists(const Cluster *cluster, MemberTwist kind) {
    return cluster->twists.at + (size_t)kind * cluster->members.count;
}

// Of a member, at the end of an interval of this length.
static inline DVec end_center(const Cluster *cluster, uint32_t member, double time) {
    return dvec_add_scaled(cluster->members.at[member].pose.center, time,
                           twist_linear(cluster_twists(cluster, PATH_PUSHED)[member]));
}

static inline void cluster_copy(const Cluster *cluster, Twist *to, const Twist *from) {
    __builtin_memcpy(to, from, cluster->members.count * sizeof *to);
}

static inline void cluster_solve(Cluster *cluster, Twist *velocities) {
    cluster->residual =
        dmax(problem_solve(&cluster->problem, velocities, &cluster->effort), cluster->residual);
}

// As solve_size().
uint32_t cluster_size(const Cluster *cluster);

void cluster_free(Cluster *cluster, const PhysimAllocator *allocator);

// These leave the cluster unusable if memory runs out, which the scene then says.
void cluster_clear(Cluster *cluster, Scene *scene);
uint32_t cluster_add_member(Cluster *cluster, uint32_t body, BodyPose pose);

// A member's velocity after a time under its own forces and damping, if it is live.
Twist member_accelerated(const Cluster *cluster, uint32_t member, Twist velocity, double time);

// Joins the members between which forces have acted during the interval.
void cluster_find_cohorts(Cluster *cluster);

// The first member of its cohort.
uint32_t cohort_root(Cluster *cluster, uint32_t member);

// Two pieces near each other.
typedef struct NearPair {
    uint32_t piece[2], member[2];
    uint32_t contact; // the solver's, or NONE
    float deep, allowed;
    Manifold manifold;
} NearPair;

void cluster_add_contact(Cluster *cluster, const NearPair *pair);

// Each dimension lays out a contact's rows in its own way. `meaning` has what its points share.
void cluster_add_contact_rows(Cluster *cluster, const NearPair *pair, RowMeaning *meaning);
// For that: the row of one point, which leaves the point in `meaning`, and any other row there.
void cluster_add_point(Cluster *cluster, const NearPair *pair, uint32_t point, RowMeaning *meaning);
Constraint *cluster_add_point_row(Cluster *cluster, const RowMeaning *meaning,
                                  const uint32_t member[2]);

// A member's part of a contact's row, as it is now.
static inline Twist contact_jacobian(const RowMeaning *meaning, const Member *member, Side side) {
    const DVec arm = dvec_sub(meaning->contact.point, member->pose.center);
    const double sign = side == SIDE_A ? -1 : 1;
    const DVec direction = dvec_scale(sign, meaning->contact.direction);
    return twist_of(
        direction, dspin_add(dvec_cross(arm, direction), dspin_scale(sign, meaning->contact.roll)));
}

// The solver's force for a row, or 0.
double cluster_kept_force(const Cluster *cluster, uint32_t row);

// Turns each contact's normal as far as its bodies turn together in a time.
void cluster_turn_contacts(Cluster *cluster, const Twist *velocities, double time);

// With a member and a pose for each of the joint's ends.
void cluster_add_joint(Cluster *cluster, Joint *joint, const uint32_t member[4],
                       const BodyPose poses[4]);

// Has a motor keep its present rate as far as its strength goes in `coasting_time`. That is for
// coasting members, to which it will give no more force. One too weak to matter is left out.
void cluster_hold_motor(Cluster *cluster, uint32_t index, const Twist *velocities);

// Sets the joints' rows' curvatures for members that keep these velocities for a time. Returns the
// largest change in that of a row that is active and pushes, or would have to.
double cluster_bend_joints(Cluster *cluster, const Twist *velocities, double time);

// Gives the joints' rows the Jacobians that they have by then.
void cluster_move_joints(Cluster *cluster, const Twist *velocities, double time);

// What a joint gives its body B, as Joint's `reaction` but not yet divided by the step's length: in
// the impact and, unless `path` is NULL, over an interval of this length.
typedef struct JointImpulses {
    Twist blow, steady;
} JointImpulses;

JointImpulses cluster_joint_impulses(const Cluster *cluster, const ClusterJoint *joint,
                                     const Twist *path, double time);

// The fastest that the Jacobian of a joint turns, in radians a second.
double cluster_joint_spin(const Cluster *cluster, const Twist *velocities);

// The square of the highest frequency at which links swing under their joints' forces, in radians
// a second. Those are the rows' impulses over `time`.
double cluster_tension(const Cluster *cluster, double time);
