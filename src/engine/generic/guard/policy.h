// All of the guard's choices: what is an error, what a remedy is worth, and when to give up.
// docs/guarded.md explains how they fit together.
//
// Lengths are shares of a pair's core depth, `deep`, which is half its thinner piece's inner
// radius. Work is counted in passes over a row, which take about 10 ns each.
#pragma once

#include "collision/meeting.h"
#include "collision/narrow.h"
#include "rigid/problem.h"
#include "solver/kernels.h"

// Bounces of less restitution return too little energy for their moment or their order to matter.
#define SLIGHT_RESTITUTION 0.25F

// --- What the solver does for the guard

// An island with this many constraints is a crowd, whose impacts are too dear to time one by one.
enum {
    CROWDED_CONSTRAINTS = 8,
};

// A crowd's impact gets a contact ahead of it if it would go twice as deep as the cushion.
static const Foresight foresight_policy = {.depth = 0.4F, .most_restitution = SLIGHT_RESTITUTION};

static const Alarms alarm_policy = {
    .least_give = 0.01F, // a stack of a few boxes has less
    .face_weight = 6,    // faces and stops bear moments, so that their give makes things topple
    .bounce_weight = 32, // enough for a restitution of a half to be solved rigidly
    .depth = 0.3F,       // with `quiet_motion`, and a stale manifold's error, short of the core
    .depth_margins = 1,
    .joint_error = 0.2F,
    .joint_gap = 0.4F,      // so that the joints of large bodies still look closed
    .limit_angle = 0x1p-8F, // a fifth of a degree
    .limit_share = 0.1F,
    .cushion = 0.2F, // well short of an event, which costs as much as 5,000 contacts in a pass
    .cushion_margins = 0.5F, // so that large bodies do not visibly sink either
    .cushion_slack = 0.05F,
    .crept_slack = 0.1F, // with none, the passes would never end early
    .churning = 4,       // more than a pile has while it settles
    .lifted = 1.5F,      // half way to a visible overlap, which would be an event if it lasted
    .lifting_slack = 0.25F,
    .cushion_passes = 16,
    .common_passes = 6, // enough for a pile's own weight, as each sub-step goes on from the last
    .lifting_passes = 16,
    .confining_passes = 16,
};

// --- Overlap

// That of a body with its like. One with no thickness goes by the contact margin.
static inline float body_core_depth(const Scene *scene, const Body *body) {
    if (body->particle) {
        return scene->fabrics->of.at[scene->profiles.at[body - scene->bodies.at].soft].thickness;
    }
    return body->inner_radius > 0 ? 0.5F * body->inner_radius
                                  : maxf((float)scene->settings.method.contact_margin, 1e-3F);
}

// Pieces this near are touching. The contact margin caps it, so that large ones still look closed.
static inline float touching_gap(const Scene *scene, float deep) {
    return clampf(0.125F * (float)scene->settings.method.contact_margin, 1e-3F * deep, 0.1F * deep);
}

// The size of a solve, in contacts. A motor or a damper is at its bound one moment and off it the
// next, and upsets the dozen nearest to it, which takes many more rounds to settle.
static inline uint32_t solve_size(uint32_t constraints, uint32_t drives) {
    return constraints + 2 * drives * (drives < 12 ? drives : 12);
}

// A body's laxity grows with the size of the last solve that it was part of, and with its events in
// this step. So precision is bought where it is cheap.
static inline float laxity_of(uint32_t size, uint32_t repeats) {
    return 0.2F * sqrtf((float)size) + 0.25F * (float)repeats;
}

// The overlap that is no impact, for the sum of two laxities. A bounce that comes late puts bodies
// out of place for good, so it is allowed less.
static inline float allowed_overlap(const Scene *scene, float deep, float laxity,
                                    float restitution) {
    const float returned = minf(restitution * restitution, 1);
    return minf(2 * touching_gap(scene, deep) * (1 + laxity) * (1 - 0.875F * returned),
                0.7F * deep);
}

static inline float pair_allowance(const Scene *scene, const uint32_t piece[2], float deep,
                                   float laxity) {
    const Placement *placements = scene->placements.at;
    return allowed_overlap(scene, deep, laxity,
                           mixed_restitution(&placements[piece[0]], &placements[piece[1]]));
}

// The contact margin, within the bounds of the touching gap. No deeper overlap is to last.
static inline float visible_overlap(const Scene *scene, float deep) {
    return 8 * touching_gap(scene, deep);
}

// Pieces that were put inside each other are left to the solver.
static inline bool is_sunk(const Scene *scene, float deep, float separation) {
    return separation > -deep && separation < -visible_overlap(scene, deep);
}

// So a pair that begins a step sunk has an event, unless it is coming out fast enough to be clear
// in about three frames of a display.
static inline bool overlap_lasts(const Scene *scene, float deep, float first, float last) {
    const float steps = maxf(0.05F / scene->step.dt, 1);
    return is_sunk(scene, deep, first) &&
           first + steps * (last - first) < -visible_overlap(scene, deep);
}

// A cluster pushes out all but this much. An open one lets a contact rest at a share of it.
static inline float lasting_overlap(const Scene *scene, float deep, float allowed) {
    return minf(allowed, visible_overlap(scene, deep));
}

// A surface's true path bends within the step, and its chords stray from that. All of that is let
// stand that could last.
static inline float allowed_on_surface(const Scene *scene, float deep) {
    return lasting_overlap(scene, deep, allowed_overlap(scene, deep, INFINITY, 0));
}

// A link is a tether that is longer than the solver had it by this share of its length. It holds
// while its particles have spent less than that share of their budgets.
static const float tether_give = 0.25F;
static const float tether_share = 0x1p-9F;

// The stretch of a rigid link, as a share of its length, that is reported.
static const float reported_strain = 0.25F;

static const double resting_share = 0.5;

// As shares of the allowed overlap: how much deeper a pair that starts in touch may sink before an
// event, and a change of path that is not worth sweeping again.
static const float sinking_share = 0.25F;
static const double negligible_change = 0.125;

// A contact that moves by less than this in a step, and raised no alarm, is not swept.
static const float quiet_motion = 0.25F;

// How far from touching the second point of a cluster's contact may be.
static const float second_point_reach = 4;

// Past this overlap a kinematic body may be crushing.
static const float crushed_depth = 0.75F;

// How much farther than any contact asks a body may be moved to take out overlaps.
static const double most_push_leverage = 8;

// --- Tolerances, as shares of the touching gap

// How near an interval's end must come to its joints' arcs. Energy is kept no better than this.
static inline double bending_tolerance(const Scene *scene, float deep) {
    return 1e-3 * touching_gap(scene, deep);
}

// The residual that any solve may leave. In a short step it must still be far below what gravity
// adds, or a chain's load would pass for rounding, and its joints' reactions be lost.
static inline double least_solved_speed(const Scene *scene, float deep) {
    const double dt = scene->step.exact_dt;
    const double fall = dvec_length(scene->settings.gravity) * dt;
    return dmin(bending_tolerance(scene, deep) / dt / 4, fall > 0 ? 0x1p-12 * fall : INFINITY);
}

// The speed at which a contact closes too slowly to be an impact.
static inline double least_impact(const Scene *scene, float deep) {
    return 0.02 * touching_gap(scene, deep) / scene->step.exact_dt;
}

// The error in a joint or a path that a closed cluster leaves alone.
static inline double path_tolerance(const Scene *scene, float deep) {
    return 0.1 * touching_gap(scene, deep);
}

// The error that is let stand in a joint of an island or an open cluster. Closing one means solving
// its whole articulation, so this grows without bound with the size of a solve of the joints alone.
static inline double allowed_joint_error(const Scene *scene, float deep, uint32_t size) {
    return 2 * touching_gap(scene, deep) * (1 + size / 16.0);
}

// A limit is held at any size, to half of what raises an alarm.
static inline double limit_tolerance(const Scene *scene, JointKind kind) {
    const double margin = dmax(scene->settings.method.contact_margin, 1e-3);
    return (kind == JOINT_REVOLUTE || kind == JOINT_SPHERICAL ? alarm_policy.limit_angle
                                                              : alarm_policy.limit_share * margin) /
           2;
}

// --- Islands

// The solver's error in an island is the distance by which its load has moved. This much is let
// stand for each unit of cost: a tower has about a third of it when it begins to buckle.
static const double tolerated_error = 3;

// The drift of joints that are whole. Quaternions leave some. Angles leave none, and at a high rate
// a loaded span drifts by less than that in a step.
static const double rounding_drift = DIMENSIONS == 2 ? 0 : 0x1p-14;

// Past these errors, the solver's velocities say little of those within the step; and an answer
// that is left standing is reported.
static const double rough_error = 0.25;
static const double reported_error = 8;

// The cost of a rigid solve for each body, with a long chain's as one. Factoring a plane graph
// takes about the 3/2 power of its loops (Lipton, Rose and Tarjan), and drives count as loops do.
// A few bodies are cheap at any rate.
static inline double rigid_cost(uint32_t bodies, uint32_t loops, uint32_t drives) {
    const double tangle = loops + (drives > 1 ? 2.0 * (drives - 1) : 0);
    const double few = (bodies + 2.0) / (bodies + 8.0);
    return (1 + tangle * sqrt(tangle) / bodies) * few * few;
}

// The rows of a contact between faces, over those in a plane.
enum {
    CONTACT_WORK = DIMENSIONS * CONTACT_POINTS / 3,
};

// The work after which a rigid solve is given up: a few milliseconds, and some 50 times the
// solver's own.
static inline uint64_t rigid_allowance(const Island *island) {
    return 500000 + UINT64_C(300) * (island->body_count + CONTACT_WORK * island->constraint_count);
}

// A rigid step that turns out to cost more than a chain's is remembered by its bodies. Their
// dearness counts the doublings of that cost, in the steps that it takes to fade.
enum {
    CHAIN_WORK = 400, // for each body
    STEPS_PER_DOUBLING = 8,
    MOST_DEARNESS = 96, // that of a solve that was given up
    // Most of a dear step goes on friction and impacts, which an island in flight has left behind.
    FLIGHT_DISCOUNT = 4 * STEPS_PER_DOUBLING,
};

static inline uint8_t dearness_of(float work) {
    uint32_t dearness = 0;
    for (uint32_t cost = 2 * CHAIN_WORK; (float)cost <= work && dearness < MOST_DEARNESS;
         cost *= 2) {
        dearness += STEPS_PER_DOUBLING;
    }
    return (uint8_t)dearness;
}

// One hard step among a few bodies says little of the next, and trying again risks little.
static inline double cost_of_dearness(uint32_t dearness, const Island *island) {
    if (island->anchored_count == 0) {
        dearness = dearness > FLIGHT_DISCOUNT ? dearness - FLIGHT_DISCOUNT : 0;
    }
    return dmin((1U << dearness / STEPS_PER_DOUBLING) *
                    (1 + (double)(dearness % STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING),
                1 + (double)island->body_count * island->body_count / 8);
}

// --- Events

enum {
    // The bodies and constraints that an event may take back to its own moment.
    REWOUND_PARTS = 40,
    // The contacts that a blow crosses one at a time in one event. The next goes on from there.
    IMPACT_ROUNDS = 8,
    // After this many events, a contact that is near its core is pushed out in short intervals.
    HURRIED_REPEATS = 3,
    // After this many in a row in next to no time, bounces are simultaneous and solves exact.
    MOST_STALLS = 8,
    // The walls that an impact zone may slide along before it is held.
    MOST_SLIDES = 4,
    // What the parts of an event count as.
    SWEEP_WORK = 3,
    MANIFOLD_WORK = 16,
    MEMBER_WORK = 20,
};

// As shares of a step: next to no time, and the shortest interval that pushes a contact out.
static const double stalled_time = 0x1p-12;
static const double shortest_hurry = 0x1p-10;

// The members that an open cluster may gain by following contacts that have had events.
static inline uint32_t struck_members(uint32_t repeats) {
    return repeats < 1024 ? 4 + repeats * repeats : UINT32_MAX / 2;
}

// It also takes in the neighbours of a member whose path changes by this many times the overlap
// that it is allowed. Less is left to further events, unless those keep coming.
static inline double widening_factor(uint32_t repeats) {
    return 1 + 32 / (1 + (double)repeats * repeats / 16);
}

// Of a closed cluster and of an open one, whose tolerance is shared among its members.
static const Effort exact_effort = {
    .tolerance = 1e-4, .sweeps = 200, .most_fill = 1000, .thorough = true};
static const Effort rough_effort = {.tolerance = 2e-2, .sweeps = 40, .most_fill = 30};

// Gives, as shares of a row's inverse mass, that decide what yields when rows contradict each
// other: a kinematic body's contact first, then a joint, and any other contact last.
static const double kinematic_give = 1e-6;
static const double joint_give = 1e-7;

// --- Giving up

// A body's work in a step, after which it joins an impact zone. One in a tangle, with far more
// contacts than can ever be resolved, gets less.
static inline float body_budget(const Island *island) {
    const uint32_t contacts = island ? island->constraint_count / island->body_count : 0;
    return 8e6F / (1 + (float)contacts / 8);
}

// What a solve counts as against that. Many light ones are likely to end, and heavy ones are not.
static inline float budget_charge(float work) {
    return work * (1 + work / 50000);
}

// A pair whose events have brought it this near twice its core depth, where the thinner piece's
// centre would enter the other, joins a zone whatever it has spent.
static const float last_room = 0x1p-6F;

// Past these shares of its budget a body stops bouncing and whirling, and its zone is held.
static const double calming_share = 0.25;
static const double holding_share = 2;

// In radians a step: how fast a jointed body may still turn then.
static const double calmed_turn = 32;

// --- Intervals

// An interval is halved while its box holds more moving pieces than this, and its path is longer
// than this many of the body's extents.
enum {
    MOST_IN_SIGHT = 128,
};

static const float least_sight = 16;

// In radians for each interval. The chord of a joint's arc is then within 1 % of its radius, a
// spring's period within 1 %, and the swinging of links under tension well short of unstable, which
// is 2.
static const double most_joint_turn = 0.25;
static const double most_spring_phase = 0.25;
static const double most_tension_phase = 1.25;

// Over this turn a tumbling body's spin changes evenly, to a thousandth of its energy.
static const double even_tumble = 0x1p-4;

// Coasting joints are only kept whole, with their velocities left as they are, up to this turn.
static const double most_coasting_turn = 1;

// As shares of a step. A stiffer spring is still stable, and keeps its energy.
static const double shortest_spring_interval = 0x1p-4;
static const double shortest_tension_interval = 0x1p-8;
static const double shortest_interval = 0x1p-16;

// The share of its energy that a cohort with friction may gain in a step, since the next ones give
// that back. One with none keeps its energy exactly, as far as it can be given this share more,
// which is enough for the crack of a whip.
static const double most_step_gain = 0x1p-8;
static const double most_restored_energy = 0x1p-1;

// An island in flight whose angular momentum changes by this share has an error of one core depth.
static const double momentum_per_error = 0x1p-9;

// The most of a joint's error that one interval takes out, in metres or radians, since its rows
// hold only nearby.
static const double most_correction = 0.25;

// And the turn that it may add to a link in doing so.
static const double most_corrected_turn = 1;
