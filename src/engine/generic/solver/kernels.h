// The interface between the solver's schedule and its kernels, which exist for each instruction
// set.
#pragma once

#include "engine/common/plan.h"
#include "soft/links.h"

// One walk over a group's constraints.
typedef enum Pass {
    PASS_PREPARE, // from the scene into lanes
    PASS_WARM,    // apply the impulses accumulated so far
    PASS_SOLVE,   // velocities, with the solver's feedback of position error
    PASS_RELAX,   // velocities at new poses, with no feedback
    PASS_CUSHION, // guarded: velocities, of contacts that would sink too deep in this sub-step
    PASS_LIFT,    // guarded: poses, of contacts that have crept through their cushions
    PASS_CONFINE, // guarded: poses, of joints that are past their limits
    PASS_UNBURY,  // guarded: poses, of pieces that were put inside each other
    PASS_BOUNCE,  // restitution
    PASS_PROJECT, // poses, leaving velocities alone
    PASS_STORE,   // from lanes back to the scene
    PASS_MEASURE, // how far from rigid the answer is, for the guard
} Pass;

// The three solvers share one update: Δλ = −mass_scale·m·(Ċ + bias_rate·C) − impulse_scale·λ
typedef struct Softness {
    float bias_rate, mass_scale, impulse_scale;
} Softness;

// The lanes of a body's residuals. Each constraint adds to those of one of its dynamic bodies.
// Lengths are shares of the constraint's core depth.
typedef enum Residual {
    RESIDUAL_STRAIN,   // Σ impulse · the give that it causes, and what a bounce returns of it
    RESIDUAL_IDLE,     // the constraints between dynamic bodies that bore no load
    RESIDUAL_DRIFT,    // Σ of the joints' errors, and of their chords' distances from their arcs
    RESIDUAL_LOSSLESS, // the constraints that dissipate nothing: idle contacts, and bare joints
} Residual;

// What the guard asks of the solver. Lengths are shares of a constraint's core depth.
typedef struct Alarms {
    // How strain is measured.
    float least_give;    // below this a contact adds none
    float face_weight;   // of a contact that bears load on two points, and of a joint's stop
    float bounce_weight; // of the share of energy that a bounce returns
    // When it takes note of a constraint.
    float depth;         // a contact ends deeper than this
    float depth_margins; // the most that this may be, in contact margins
    float joint_error;   // a joint ends open by more
    float joint_gap;     // the most that this may be, as a share of the contact margin
    float limit_angle;   // a hinge ends farther past a limit, in radians
    float limit_share;   // the same of any other joint, as a share of the contact margin
    // The passes that spare the guard most of its work.
    float cushion;           // the overlap past which a contact is rigid
    float cushion_margins;   // the most that this may be, in contact margins
    float cushion_slack;     // the share of that by which it may still sink in a sub-step
    float crept_slack;       // the share of that for one that began the step past it, on the move
    float churning;          // the mean speed of its bodies that counts as that, in slacks
    float lifted;            // the overlap, in cushions, that a contact is lifted back to
    float lifting_slack;     // how many more it may have before that
    uint32_t cushion_passes; // at most, in a sub-step
    uint32_t common_passes;  // of those. The rest are for contacts deeper than `lifted`
    uint32_t lifting_passes, confining_passes; // at most, in a step
} Alarms;

typedef struct Tuning {
    float h, inverse_h; // of a sub-step
    float inverse_dt;
    Softness contact, anchored_contact, joint, limit;
    float slop, push_speed, correction, restitution_threshold;
    float warm_start;      // 1 or 0
    float most_stray_turn; // that a joint's warm start may cause in a sub-step, in radians
    bool soft, block, discrete_limits, guarded;
    bool surfaces;  // some contact may have a surface speed or a rolling resistance
    bool projected; // poses changed after the last relaxing pass
    float substeps, margin;
    Alarms alarms;
    float contact_sag, joint_sag; // the give under a steady impulse, times mass over impulse
} Tuning;

// The contact margin as a length to go by, which cannot be zero.
static inline float visible_length(const Tuning *tuning) {
    return maxf(tuning->margin, 1e-3F);
}

static inline float deepest_cushion(const Tuning *tuning) {
    return tuning->alarms.cushion_margins * visible_length(tuning);
}

// A gear takes two batches, and the second has this in its items.
#define GEAR_SECOND_HALF 0x80000000U

// The kernels load it as rows.
typedef struct SlotMass {
    _Alignas(16) float inverse_mass;
    float extent, inner_radius;
    Tensor inverse_inertia;
} SlotMass;

// All that a kernel sees of a group. Bodies are numbered by slot. A body that cannot be pushed has
// a slot for each of its constraints, so no two lanes of a colour write to the same one.
typedef struct View {
    Scene *scene;
    Tuning tuning;
    PackedTwist *velocities, *shifts;
    SlotMass *masses;
    Quad *residuals;
    const uint32_t *batches[CONSTRAINT_KINDS];
    void *lanes[CONSTRAINT_KINDS];
    _Atomic bool bouncy;    // some contact has restitution to apply
    _Atomic bool buried;    // some piece is inside another
    _Atomic bool sliver;    // some contact is of two segments, and thinner than any solid
    _Atomic bool crept;     // some contact has less than the usual slack
    _Atomic bool tumbled;   // some body's turn has been made a free one
    _Atomic bool unsettled; // the last cushioning, lifting or confining pass changed something
    uint32_t passes_done;   // of those
} View;

typedef void KernelPass(View *view, Pass pass, uint32_t begin, uint32_t end, Worker *worker);

typedef struct Kernels {
    uint32_t lanes;
    size_t batch_size[CONSTRAINT_KINDS];
    KernelPass *run[CONSTRAINT_KINDS];
    LinkKernel *relax_links;
} Kernels;

extern const Kernels kernels_1_lane;
extern const Kernels kernels_4_lanes;
extern const Kernels kernels_8_lanes;
