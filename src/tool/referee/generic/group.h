// What the referee knows of bodies that touch or are jointed. The laws of energy and momentum hold
// for any set of bodies that includes all that they touch, so where it cannot tell, they touch.
#pragma once

#include "tool/referee/generic/model.h"

// What a step did to one body. From `force` on it is zero unless the body is dynamic and enabled.
typedef struct BodyChange {
    DVec first_velocity; // after the events
    DSpin first_spin;
    double top_speed, top_spin; // of all its states in the step
    // How far its shift and its turn are from any that its two velocities explain.
    double stray, stray_turn;
    DVec force; // of gravity and events
    DSpin torque;
    double gain;            // the speed that the force adds in a step
    double drag, spin_drag; // the step's length times its damping
    DVec kick;              // its last velocity less that of free flight
    DSpin spin_kick;
    double kick_size;
    double leeway; // the kick that the way of applying damping explains
    bool asleep;   // it may be
} BodyChange;

// What a contact or a joint may do, beyond keeping energy and momentum. They combine by OR.
typedef enum Trait {
    TRAIT_ANCHORED = 1 << 0,  // it pushes against something fixed
    TRAIT_TWISTING = 1 << 1,  // it may change the angular momentum
    TRAIT_LOSSY = 1 << 2,     // it may take any amount of energy, as friction does
    TRAIT_INELASTIC = 1 << 3, // it takes energy in an impact
    TRAIT_POWERED = 1 << 4,   // it may give any amount
    TRAIT_AT_STOP = 1 << 5,   // it is a joint that rests at a limit, and takes energy if struck
    TRAIT_TOUCHING = 1 << 6,  // it is a contact
    TRAIT_UNKNOWN = 1 << 7,   // it may do anything
} Trait;

typedef struct Surface {
    float restitution;
    uint8_t traits;
} Surface;

// What a joint may have done to its bodies' energy in a step.
typedef struct JointWork {
    double supply; // J: the most that its motor and its spring gave
    // Of a spring whose stiffness is known: its energy before and after, and the radians of its
    // swing in a step.
    double first_stored, last_stored, phase;
    uint8_t traits;
} JointWork;

enum {
    SEVERAL = INT32_MAX, // in place of a body
};

// All that a dynamic body may have touched in a step, and its joints.
typedef struct Company {
    uint32_t contacts;     // pairs of pieces
    uint32_t piece, other; // its own and the other's, if there is just one pair
    uint32_t support;      // the body that is not dynamic, or SEVERAL, or SCENARIO_NONE
    uint32_t next;         // in its group, or SCENARIO_NONE
    uint32_t soft;         // of a group's first member: a soft body in the group, or NONE
    float restitution;     // the greatest
    uint8_t traits;
    bool carried; // a support moves
    bool sprung;  // a joint that is counted here has a spring or a motor
} Company;

typedef struct Group {
    uint32_t first, size;
    uint32_t support;
    double *reserve; // of its soft bodies, or NULL
    double restitution;
    double pace; // the greatest speed of any point of it
    uint8_t traits;
    bool carried, moved;
    bool strayed;                    // a member did, by more than a jump
    bool owes_energy, owes_momentum; // a member does
} Group;

// An error that has built up and is not yet a fault, and how large it may grow.
typedef struct Account {
    double excess, leeway;
} Account;

static inline void account_add(Account *whole, Account part) {
    whole->excess += part.excess;
    whole->leeway += part.leeway;
}

static inline Account account_part(Account whole, double share) {
    return share > 0 ? (Account){share * whole.excess, share * whole.leeway} : (Account){0, 0};
}

// A body's part of its group's accounts, which it takes along to its next group. The members'
// parts are all in one proportion, so that no group is at fault for having split.
typedef struct Ledger {
    Account gained, lost; // J
    DVec momentum;
    double momentum_leeway;
    DSpin angular_momentum;
    double angular_leeway;
    bool owes_energy, owes_momentum; // otherwise those accounts are all zero
    bool kicked;                     // it left free flight in the last step
} Ledger;

// A lone impact whose bodies are parting too slowly so far. Some engines finish it a step late.
typedef struct Bounce {
    uint32_t a, b;    // pieces; a's body is dynamic
    uint32_t age;     // steps
    DVec normals[2];  // from a to b: the first and the last that an engine might take
    double wanted[2]; // the speed of parting along each
    double slack;
    double shortfall; // as of the last step
    DVec place;
} Bounce;
