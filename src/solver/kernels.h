// The interface between the solver's schedule and its kernels, which exist for each instruction
// set.
#pragma once

#include "scene/scene.h"

// One walk over a group's constraints.
typedef enum Pass {
    PASS_PREPARE, // from the scene into lanes
    PASS_WARM,    // apply the impulses accumulated so far
    PASS_SOLVE,   // velocities, with the solver's feedback of position error
    PASS_RELAX,   // velocities at new poses, with no feedback
    PASS_BOUNCE,  // restitution
    PASS_CHECK,   // look for joints that are astray
    PASS_PROJECT, // poses, leaving velocities alone
    PASS_STORE,   // from lanes back to the scene, taking note of what is in trouble
} Pass;

// The three solvers share one update: Δλ = −mass_scale·m·(Ċ + bias_rate·C) − impulse_scale·λ
typedef struct Softness {
    float bias_rate, mass_scale, impulse_scale;
} Softness;

// When the solver takes note of a constraint, for the guard to look at.
typedef struct Alarms {
    float depth_share, depth; // a contact is deeper than the lesser of these, one a share of `deep`
    float sag;                // the depth that is too much under a steady load
    float closing_speed;      // it stopped something faster than this
    float bounce_speed;       // the same, if it has restitution
    float joint_error;
    float joint_drift;    // a joint with this much error is pushed back
    float limit_excess;   // a joint this far past a limit is pushed back
    float limit_overload; // it is still this far past, in metres, or twice as many radians
    float limit_speed;    // a joint ends at a limit that it approached faster than this
} Alarms;

// Why a joint was noted. A worker's `noted_joints` holds JOINT_NOTES times the joint, plus this.
typedef enum JointNote {
    NOTE_STRETCHED, // by more than a quarter of the alarm
    NOTE_BROKEN,
    NOTE_STRUCK,
    JOINT_NOTES,
} JointNote;

typedef struct Tuning {
    float h, inverse_h; // of a sub-step
    float inverse_dt;
    Softness contact, anchored_contact, joint;
    float slop, push_speed, correction, restitution_threshold;
    float warm_start; // 1 or 0
    bool soft, block, discrete_limits, guarded;
    bool small;     // its islands can be solved exactly
    bool projected; // poses changed after the last relaxing pass
    Alarms alarms;
} Tuning;

// A batch is three lists, each with an entry for every lane. Spare lanes repeat the first, so they
// compute and store the same bits as it does.
typedef enum BatchList {
    BATCH_ITEMS,
    BATCH_SLOTS_A, // as offsets in bytes
    BATCH_SLOTS_B,
    BATCH_LISTS,
} BatchList;

// A gear takes two batches, and the second has this in its items.
#define GEAR_SECOND_HALF 0x80000000U

typedef enum ConstraintKind {
    JOINTS, // solved first, so that contacts have the last word
    CONTACTS,
    CONSTRAINT_KINDS,
} ConstraintKind;

// All that a kernel sees of a group. Bodies are numbered by slot. A body that cannot be pushed has
// a slot for each of its constraints, so no two lanes of a colour write to the same one.
typedef struct View {
    Scene *scene;
    Tuning tuning;
    Quad *velocities, *shifts;
    Quad *masses; // inverse mass and inverse inertia
    const uint32_t *batches[CONSTRAINT_KINDS];
    void *lanes[CONSTRAINT_KINDS];
    _Atomic bool bouncy; // some contact has restitution to apply
    _Atomic bool astray; // some joint is to be pushed back
} View;

typedef void KernelPass(View *view, Pass pass, uint32_t begin, uint32_t end, Worker *worker);

typedef struct Kernels {
    uint32_t lanes;
    size_t batch_size[CONSTRAINT_KINDS];
    KernelPass *run[CONSTRAINT_KINDS];
} Kernels;

extern const Kernels kernels_1_lane, kernels_4_lanes, kernels_8_lanes;
