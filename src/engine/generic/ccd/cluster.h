// A cluster: a few bodies at one moment inside the step, with their contacts as rows.
//
// For a point p and a direction d, the normal or the tangent, B's Jacobian is (d, (p − xB) × d),
// where xB is its centre of mass. A's is the same about xA, negated.
#pragma once

#include "ccd/friction.h"
#include "ccd/system.h"
#include "collision/meeting.h"

typedef enum ContactRole {
    ROLE_CONTACT,
    ROLE_FRICTION,
} ContactRole;

// What a row stands for.
typedef struct ContactRow {
    ContactRole role;
    bool touching; // the contact is closed, or all but
    double gap;    // C
    float restitution, deep;
    uint32_t piece[2];
    DVec point, normal;
    double belt_rate; // of friction: the rate at which it has nothing to do
} ContactRow;

typedef struct ContactMember {
    uint32_t body;
    BodyPose pose;
    bool redirected; // it has been given a new path
} ContactMember;

enum {
    FIXED_MEMBER = 0, // stands for every body that does not move
};

typedef struct ContactCluster {
    uint32_t member_count;
    ContactMember members[SYSTEM_BODIES];
    ContactRow meanings[SYSTEM_ROWS];
    System system;
} ContactCluster;

void contact_cluster_clear(ContactCluster *cluster);

// The member that a body is, or NONE.
uint32_t contact_cluster_find(const ContactCluster *cluster, uint32_t body);

// Returns the new member. There must be room.
uint32_t contact_cluster_add_member(ContactCluster *cluster, const Scene *scene, uint32_t body,
                                    BodyPose pose);

// Points no farther apart than `touching_gap` count as touching. There must be room.
void contact_cluster_add_contact(ContactCluster *cluster, const Scene *scene,
                                 const uint32_t piece[2], const uint32_t member[2],
                                 const Manifold *manifold, float touching_gap);

static inline bool member_is_pushed(const ContactCluster *cluster, uint32_t member) {
    return cluster->system.inverse_mass[member] > 0;
}

static inline void row_set(SystemRow *row, double target, double low, double high) {
    row->active = true;
    row->target = target;
    row->give = row->least_give;
    row->low = low;
    row->high = high;
}
