// A cluster: a few bodies at one moment inside the step, with their contacts and joints as rows.
#pragma once

#include "ccd/system.h"
#include "collision/meeting.h"
#include "joints/frame.h"

typedef enum Role {
    ROLE_CONTACT,
    ROLE_FRICTION,
    ROLE_RIGID,
    ROLE_LIMIT,
    ROLE_MOTOR,
    ROLE_SPRING,
} Role;

// What a row stands for.
typedef struct RowMeaning {
    Role role;
    bool touching; // a contact or a limit is closed, or all but
    double gap;    // C
    union {
        struct {
            float restitution, deep;
            uint32_t piece[2];
            DVec point;
        } contact;
        struct {
            uint32_t index;         // in the cluster's joints
            uint32_t row;           // in JointRows: the rigid rows, and then the free
            double sign;            // −1 for an upper limit
            double speed, strength; // of a motor
        } joint;
    };
} RowMeaning;

typedef struct ClusterJoint {
    uint32_t index; // in the scene
    JointKind kind;
    JointKind geared[2];
    uint32_t member[4];
    JointFrame frames[2]; // the second is a gear's
} ClusterJoint;

typedef struct Member {
    uint32_t body;
    BodyPose pose;
    bool redirected; // it has been given a new path
} Member;

enum {
    FIXED_MEMBER = 0, // stands for every body that does not move
    CLUSTER_JOINTS = 64,
};

typedef struct Cluster {
    uint32_t member_count, joint_count;
    Member members[SYSTEM_BODIES];
    ClusterJoint joints[CLUSTER_JOINTS];
    RowMeaning meanings[SYSTEM_ROWS];
    System system;
} Cluster;

void cluster_clear(Cluster *cluster);

// The member that a body is, or NONE.
uint32_t cluster_find(const Cluster *cluster, uint32_t body);

// Returns the new member. There must be room.
uint32_t cluster_add_member(Cluster *cluster, const Scene *scene, uint32_t body, BodyPose pose);

enum {
    ROWS_OF_CONTACT = 3,
    ROWS_OF_JOINT = 6,
};

// Points no farther apart than `touching_gap` count as touching. There must be room.
void cluster_add_contact(Cluster *cluster, const Scene *scene, const uint32_t piece[2],
                         const uint32_t member[2], const Manifold *manifold, float touching_gap);

// With a member and a pose for each of the joint's ends. There must be room.
void cluster_add_joint(Cluster *cluster, const Scene *scene, const Joint *joint,
                       const uint32_t member[4], const BodyPose poses[4]);

// For each row: how much more its C changes than its rate says, if members keep these velocities
// for a time. Returns the most for any row that holds.
double cluster_curvatures(const Cluster *cluster, const Twist *velocities, double time,
                          double *curvatures);

static inline Twist twist_from(Quad motion) {
    return (Twist){motion[LINEAR_X], motion[LINEAR_Y], motion[ANGULAR]};
}

static inline Quad quad_from(Twist twist) {
    return (Quad){(float)twist.x, (float)twist.y, (float)twist.angle, 0};
}

static inline bool member_is_pushed(const Cluster *cluster, uint32_t member) {
    return cluster->system.inverse_mass[member] > 0;
}

static inline void row_set(SystemRow *row, double target, double low, double high) {
    row->active = true;
    row->target = target;
    row->give = row->least_give;
    row->low = low;
    row->high = high;
}
