// All of the guard's choices: what is an error, what a remedy is worth, and when to give up.
// docs/guarded.md explains how they fit together.
//
// Lengths are shares of a pair's core depth, `deep`, which is half its thinner piece's inner
// radius. Work is counted in passes over a row, which take about 10 ns each.
#pragma once

#include "collision/meeting.h"
#include "guard/problem.h"
#include "solver/plan.h"

#include <stdlib.h>
#define TUNE(name, value) __extension__({ static double tuned = -1; if (tuned < 0) tuned = getenv(#name) ? atof(getenv(#name)) : (value); tuned; })

// --- Overlap

// That of a body with its like. One with no thickness goes by the contact margin.
static inline float body_core_depth(const Scene *scene, const Body *body) {
    return body->inner_radius > 0 ? 0.5F * body->inner_radius
                                  : maxf((float)scene->settings.method.contact_margin, 1e-3F);
}

// The farthest that a change of pose moves any of a body's core.
static inline double body_motion(const Body *body, Twist change) {
    return fabs(change.x) + fabs(change.y) + body->reach * fabs(change.angle);
}

// Pieces this near are touching. The contact margin caps it, so that huge ones still look closed.
static inline float touching_gap(const Scene *scene, float deep) {
    return clampf(0.125F * (float)scene->settings.method.contact_margin, 1e-3F * deep, 0.1F * deep);
}

// The overlap that is no impact. A body's laxity is the cost of the last solve that it was part of,
// so precision is bought where it is cheap.
static inline float allowed_overlap(const Scene *scene, float deep, float laxity, float restitution) {
    const float kept = minf(restitution * restitution, 1);
    return minf(2 * touching_gap(scene, deep) * (1 + laxity) * (1 - 0.875F * kept), (float)TUNE(ALLOW, 0.7) * deep);
}

static inline float pair_allowance(const Scene *scene, const uint32_t piece[2], float deep, float laxity) {
    return allowed_overlap(scene, deep, laxity, mixed_restitution(&scene->placements.at[piece[0]], &scene->placements.at[piece[1]]));
}

// The size of a solve, in contacts. A motor or a damper is at its bound one moment and off it the
// next, which takes many more rounds to settle.
static inline uint32_t solve_size(uint32_t constraints, uint32_t drives) {
    return constraints + (uint32_t)TUNE(DRV, 24) * drives;
}

static inline float laxity_of(uint32_t constraints, uint32_t repeats) {
    return (float)TUNE(LAX, 0.2) * sqrtf((float)constraints) + 0.25F * (float)repeats;
}

// A pair in contact that the solver leaves shallower than its alarm, and that moves by less than
// this, cannot reach its cores even if its manifold is as stale as it may be.
static const float quiet_motion = 0.25F;

#define GUARD_ALARMS                                                                               \
    { .least_give = 0.01F, .cushion = (float)TUNE(CUSH, 0.2), .cushion_slack = (float)TUNE(CSL, 0.05), .most_overrelaxation = (float)TUNE(SOR, 1.95), .ramp = (float)TUNE(RAMP, 2), .overturn = (float)TUNE(OT, 1), .cushion_passes = (uint32_t)TUNE(CP, 16), .confining_passes = (uint32_t)TUNE(FP, 16), .face_weight = 6, .bounce_weight = (float)TUNE(BW, 32), .depth = 0.3F, .joint_error = 0.2F, .limit_angle = 0x1p-8F, .limit_share = 0.1F }

// Past this overlap a seam pushes like any other edge, and a kinematic body may be crushing.
static const float deepest_weld = 0.8F;
static const float crushed_depth = 0.75F;

// As shares of the touching gap: how far a contact may close in a step and be no impact, how near a
// leg's end must come to its joints' arcs, and the error in a joint or a path that is left alone.
static const double negligible_closing = 0.02;

static inline double bending_tolerance(const Scene *scene, float deep) {
    return 1e-3 * touching_gap(scene, deep);
}

static inline double path_tolerance(const Scene *scene, float deep) {
    return 0.1 * touching_gap(scene, deep);
}

// The error that is let stand in a joint. Closing one means solving its whole articulation, so this
// grows with the cost of that, and without bound.
static inline double allowed_joint_error(const Scene *scene, float deep, uint32_t constraints) {
    return 2 * touching_gap(scene, deep) * (1 + constraints / TUNE(JC, 16.0));
}

static inline double limit_tolerance(const Scene *scene, JointKind kind) {
    return kind == JOINT_REVOLUTE ? 0x1p-9 : 0.05 * dmax(scene->settings.method.contact_margin, 1e-3);
}

// How much farther than any contact asks a body may be moved to take out overlaps.
static const double most_push_leverage = 8;

// --- Islands

// The cost of a rigid solve for each body, with a long chain's as one. Factoring a plane graph takes
// about the 3/2 power of its loops (Lipton, Rose and Tarjan). A few bodies are cheap at any rate.
static inline double rigid_cost(uint32_t bodies, uint32_t loops, uint32_t drives) {
    loops += drives > 1 ? 2 * (drives - 1) : 0;
    const double few = (bodies + 2) / (bodies + TUNE(N0, 8));
    return (1 + loops * sqrt(loops) / bodies) * few * few;
}

// A rigid solve that turns out to cost more than a chain's is remembered. Its dearness counts the
// doublings of that cost, in steps of fading.
enum {
    CHAIN_WORK = 400,
    STEPS_PER_DOUBLING = 8,
    MOST_DEARNESS = 96, // that of a solve that was given up
};

static inline uint8_t dearness_of(float work) {
    uint32_t dearness = 0;
    for (uint32_t cost = 2 * CHAIN_WORK; (float)cost <= work && dearness < MOST_DEARNESS; cost *= 2) {
        dearness += STEPS_PER_DOUBLING;
    }
    return (uint8_t)dearness;
}

static inline double cost_of_dearness(uint32_t dearness) {
    return (1U << dearness / STEPS_PER_DOUBLING) *
           (1 + (double)(dearness % STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING);
}

// The work after which a rigid solve is given up: some 60 times the solver's own, and a few
// milliseconds.
static inline uint64_t rigid_allowance(const Island *island) {
    return 500000 + (uint64_t)TUNE(ALW, 300) * (island->body_count + island->constraint_count);
}

enum {
    CROWDED_CONSTRAINTS = 8,
};

// The solver's error in an island is the distance by which its load has moved. This much is let
// stand for each unit of cost.
#define tolerated_error TUNE(TOL, 3)

// Past this error, the solver's velocities say little of those within the step.
static const double rough_error = 0.25;

// An error past this that is left standing is reported.
static const double reported_error = 8;

// --- Events

enum {
    // The bodies and constraints that an event may take back to its own moment, to redo their forces.
    REWOUND_PARTS = 40,
    // The contacts that a blow crosses one at a time in one event. The next event goes on from there.
    IMPACT_ROUNDS = 8,
    // After this many events of a body in a row, in next to no time, its bounces are simultaneous.
    MOST_STALLS = 8,
    // What the parts of an event cost.
    SWEEP_WORK = 3,
    MANIFOLD_WORK = 16,
    MEMBER_WORK = 20,
    // The walls that an impact zone may slide along before it is held.
    MOST_SLIDES = 4,
};

// An open cluster takes in the neighbours of a member whose path changes by this many times the
// overlap that it is allowed. Less is left to further events, unless those keep coming.
static inline double widening_factor(uint32_t repeats) {
    return 1 + TUNE(WF, 32) / (1 + (double)repeats * repeats / TUNE(WR, 16));
}

// A body's work in a step. Past a quarter of it nothing bounces, and past all of it the body joins
// an impact zone. One in a tangle, with far more contacts than can ever be resolved, gets less.
static inline float body_budget(const Island *island) {
    const uint32_t contacts = island ? island->constraint_count / island->body_count : 0;
    return 8e6F / (1 + (float)contacts / 8);
}

// What counts against a body's budget. Many light events are likely to end, and heavy ones are not.
static inline float budget_charge(float work) {
    return work * (1 + work / 50000);
}

static inline uint32_t struck_edges_followed(uint32_t repeats) {
    return (uint32_t)(TUNE(HOT0, 4) + TUNE(HOT1, 1) * repeats * repeats);
}

// Bounces of less restitution return too little energy for their order to matter.
static const double slight_restitution = 0.25;

// The give of a contact with a kinematic body, as a share of its inverse mass. It is too little to
// notice, and far more than other rows have. So a crushed body stays out of static shapes.
static const double kinematic_give = 1e-6;
static const double joint_give = 1e-7;

// As a share of a step.
static const double stalled_time = 0x1p-12;

// Of a cluster whose forces are redone, and of one that only corrects the solver's answer.
static const Effort exact_effort = {.tolerance = 1e-4, .sweeps = 200, .most_fill = 1000, .thorough = true};
static const Effort rough_effort = {.tolerance = 2e-2, .sweeps = 40, .most_fill = 30};

// --- Legs

// In radians for each leg. The chord of a joint's arc is then within 1 % of its radius, a spring's
// period within 1 %, and the swinging of links under tension well short of unstable, which is 2.
static const double most_joint_turn = 0.25;
static const double most_spring_phase = 0.25;
static const double most_tension_phase = 1.25;

// The share of its energy by which a leg may be off, since the next ones give that back.
static const double most_leg_gain = 0x1p-8;

// In radians a step, for a jointed body that is short of budget.
static const double calmed_turn = 32;

// As shares of a step. A stiffer spring is still stable, and keeps its energy.
static const double shortest_spring_leg = 0x1p-4;
static const double shortest_tension_leg = 0x1p-8;
static const double shortest_leg = 0x1p-16;

// The most of a joint's error that one leg takes out, in metres or radians, since its rows hold only
// nearby.
static const double most_correction = 0.25;
