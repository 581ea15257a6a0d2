// Tunneling, penetration and deep overlaps. A pair carries its last measured depth d and how far it
// has travelled since, s. In each step s grows by
//     |Δx_a − Δx_b| + |Δθ_a|·arm_a + |Δθ_b|·arm_b
// for the shifts Δx of the centres and the turns Δθ. The depth is now within d ± s, which is
// usually enough to show that the pair is neither deep, nor sunk, nor this step's deepest.
#include "tool/referee/generic/state.h"

enum {
    PAIRS_PER_BLOCK = 512,
};

static const double resolution_share = 1.0 / 512; // of the depth that is deep
static const double cosine_of_crossing = 0.5;     // 60°
// Added to a pair's travel, so that rounding never lets a bound hide the deepest pair.
static const double rounding = 1e-7;

static Overlap measure(const Referee *referee, const WatchedPair *pair, const Pose *a,
                       const Pose *b) {
    const ModelPiece *pieces = referee->model.pieces.at;
    return overlap_measure(&pieces[pair->a], a, &pieces[pair->b], b, 0);
}

static void remember(WatchedPair *pair, Overlap overlap) {
    pair->depth = overlap.depth;
    pair->normal = overlap.normal;
    pair->exact = overlap.exact;
    pair->travel = 0;
}

void crossings_settle(const Referee *referee, WatchedPair *pair, bool at_end) {
    const TrackedBody *a = &referee->bodies.at[pair->body_a];
    const TrackedBody *b = &referee->bodies.at[pair->body_b];
    if (!bodies_may_collide(referee, pair->body_a, pair->body_b)) {
        pair->state = PAIR_OFF;
        pair->sunk = 0;
        return;
    }
    if (pair->deep == 0) {
        pair->state = pair->sided ? PAIR_APART : PAIR_SHALLOW;
        return;
    }
    remember(pair, at_end ? measure(referee, pair, &a->path.end, &b->path.end)
                          : measure(referee, pair, &a->path.start, &b->path.start));
    const bool fresh =
        referee->step == 0 || a->teleported || b->teleported || pair->state == PAIR_OFF;
    const bool uncleared = fresh && pair->one_way && pair->depth > resolution_share * pair->deep;
    if (uncleared || (pair->depth > pair->deep && (fresh || pair->state != PAIR_DEEP))) {
        pair->state = PAIR_EXCUSED;
    } else if (fresh && pair->state != PAIR_EXCUSED) {
        pair->state = pair->sided ? PAIR_APART : PAIR_SHALLOW;
    }
    if (fresh && pair->depth > referee->scenario->tolerances.overlap) {
        pair->sunk = SUNK_EXCUSED;
    }
}

void crossings_begin_sweep(const Referee *referee, const WatchedPair *pair, const Overlap *end,
                           Sweep *sweep) {
    sweep->a = &referee->model.pieces.at[pair->a];
    sweep->b = &referee->model.pieces.at[pair->b];
    sweep->path_a = &referee->bodies.at[pair->body_a].path;
    sweep->path_b = &referee->bodies.at[pair->body_b].path;
    sweep->resolution = resolution_share * pair->deep;
    sweep->range = pair->one_way ? referee->scenario->tolerances.ghost_distance : 0;
    sweep_begin(sweep, end);
}

static DVec normal_in_larger_frame(const Sweep *sweep) {
    const DVec normal = sweep->now.overlap.normal;
    return sweep->a->count == 1 ? normal : dvec_unrotate(sweep->now.a.turn, normal);
}

static void report_crossing(const Referee *referee, const Sweep *sweep, RefereeWorker *worker) {
    const DVec place = pose_point(&sweep->now.b, sweep->b->centroid);
    worker_report(worker, (Incident){referee->step, INCIDENT_TUNNELING, sweep->b->body,
                                     sweep->a->body, SCENARIO_NONE, vector_in_space(place),
                                     sweep_speed_at(sweep, place) * referee->scenario->hz, "m/s"});
}

void crossings_deepen(const Referee *referee, WatchedPair *pair, const Sweep *sweep,
                      RefereeWorker *worker) {
    if (pair->state == PAIR_DEEP) {
        if (dvec_dot(pair->entry, normal_in_larger_frame(sweep)) < cosine_of_crossing) {
            report_crossing(referee, sweep, worker);
        }
        pair->state = PAIR_SHALLOW;
    } else if (pair->state == PAIR_SHALLOW && sweep->now.overlap.depth > pair->deep) {
        pair->entry = normal_in_larger_frame(sweep);
        pair->state = PAIR_DEEP;
    } else {
        pair->state = PAIR_SHALLOW;
    }
}

// Takes a pair through its states to the end of the step.
static void follow(const Referee *referee, WatchedPair *pair, const Overlap *end,
                   RefereeWorker *worker) {
    Sweep sweep;
    crossings_begin_sweep(referee, pair, end, &sweep);
    while (sweep_leaves(&sweep, sides_band(referee, pair))) {
        crossings_deepen(referee, pair, &sweep, worker);
    }
    remember(pair, sweep.now.overlap);
}

static inline void note_nearness(const Referee *referee, const WatchedPair *pair) {
    BodyMotion *motions = referee->motions.at;
    if (pair->exact && pair->travel - pair->depth <= referee->scenario->tolerances.ghost_distance) {
        atomic_store_explicit(&motions[pair->body_a].unexplained, false, memory_order_relaxed);
        atomic_store_explicit(&motions[pair->body_b].unexplained, false, memory_order_relaxed);
    }
}

bool crossings_prolong(const Referee *referee, uint32_t *sunk) {
    const Scenario *scenario = referee->scenario;
    if (*sunk >= SUNK_COUNTED ||
        (*sunk)++ < scenario->tolerances.overlap_time * scenario->hz * (1 - rounding)) {
        return false;
    }
    *sunk = SUNK_COUNTED;
    return true;
}

static void report_stay(const Referee *referee, const WatchedPair *pair, RefereeWorker *worker) {
    const DVec place = pose_point(&referee->bodies.at[pair->body_b].path.end,
                                  referee->model.pieces.at[pair->b].centroid);
    worker_report(worker,
                  (Incident){referee->step, INCIDENT_DEEP_OVERLAP, pair->body_b, pair->body_a,
                             SCENARIO_NONE, vector_in_space(place), pair->depth, "m"});
}

// Of a pair that has just been measured at the end of the step.
static inline void take_note(const Referee *referee, WatchedPair *pair, RefereeWorker *worker) {
    double *deepest = &worker->metrics.values[METRIC_MAX_PENETRATION];
    if (pair->depth > *deepest && pair->state != PAIR_EXCUSED) {
        *deepest = pair->depth;
    }
    if (pair->depth <= referee->scenario->tolerances.overlap) {
        pair->sunk = 0;
    } else if (pair->state != PAIR_EXCUSED && crossings_prolong(referee, &pair->sunk)) {
        report_stay(referee, pair, worker);
    }
    note_nearness(referee, pair);
}

void crossings_conclude(const Referee *referee, WatchedPair *pair, Overlap end,
                        RefereeWorker *worker) {
    remember(pair, end);
    take_note(referee, pair, worker);
}

// Whether a shallow pair needs no exact depth, given that it is at most `most`: it cannot be the
// deepest, or sunk, or the missing cause of a deflection.
static inline bool is_of_no_interest(const Referee *referee, const WatchedPair *pair, double most,
                                     const RefereeWorker *worker) {
    const BodyMotion *motions = referee->motions.at;
    const bool wanted =
        atomic_load_explicit(&motions[pair->body_a].unexplained, memory_order_relaxed) |
        atomic_load_explicit(&motions[pair->body_b].unexplained, memory_order_relaxed);
    return most <= dmin(pair->deep, worker->metrics.values[METRIC_MAX_PENETRATION]) &&
           most <= referee->scenario->tolerances.overlap && pair->sunk == 0 &&
           (!wanted || most < -referee->scenario->tolerances.ghost_distance);
}

// Tries the last depth, then the last normal, then a new measurement, and last a sweep.
static inline void judge_shallow(const Referee *referee, WatchedPair *pair, RefereeWorker *worker) {
    const double most = pair->depth + pair->travel;
    if (pair->travel == 0 && pair->exact) {
        take_note(referee, pair, worker);
        return;
    }
    if (is_of_no_interest(referee, pair, most, worker)) {
        return;
    }
    const ModelPiece *pieces = referee->model.pieces.at;
    const Pose *a = &referee->bodies.at[pair->body_a].path.end;
    const Pose *b = &referee->bodies.at[pair->body_b].path.end;
    const double along =
        overlap_along(&pieces[pair->a], a, &pieces[pair->b], b, pair->normal) + rounding;
    if (most + along <= 2 * pair->deep && is_of_no_interest(referee, pair, along, worker)) {
        remember(pair, (Overlap){along, pair->normal, false});
        return;
    }
    const Overlap end = measure(referee, pair, a, b);
    if (end.depth <= pair->deep && most + end.depth <= 2 * pair->deep) {
        remember(pair, end);
    } else {
        follow(referee, pair, &end, worker);
    }
    take_note(referee, pair, worker);
}

// Whether the last normal shows a pair on straight paths to stay below a depth all through the
// step.
static bool stays_below(const Referee *referee, WatchedPair *pair, double depth) {
    const ModelPiece *a = &referee->model.pieces.at[pair->a],
                     *b = &referee->model.pieces.at[pair->b];
    const Path *path_a = &referee->bodies.at[pair->body_a].path;
    const Path *path_b = &referee->bodies.at[pair->body_b].path;
    const double room = depth - rounding - arc_sag(a->arm, referee->motions.at[pair->body_a].turn) -
                        arc_sag(b->arm, referee->motions.at[pair->body_b].turn);
    const double last = overlap_along(a, &path_a->end, b, &path_b->end, pair->normal);
    if (last >= room || overlap_along(a, &path_a->start, b, &path_b->start, pair->normal) >= room) {
        return false;
    }
    remember(pair, (Overlap){last + rounding, pair->normal, false});
    return true;
}

static inline void judge_pair(const Referee *referee, WatchedPair *pair, RefereeWorker *worker) {
    const BodyMotion *a = &referee->motions.at[pair->body_a];
    const BodyMotion *b = &referee->motions.at[pair->body_b];
    if (a->disturbed || b->disturbed) {
        crossings_settle(referee, pair, false);
    }
    // Two 2D segments have no depth to speak of, and are watched only because they may touch.
    if (pair->state == PAIR_OFF || pair->deep == 0) {
        return;
    }
    if (referee->has_triggers &&
        (referee->bodies.at[pair->body_a].doubtful || referee->bodies.at[pair->body_b].doubtful)) {
        pair->excused = true;
        return;
    }
    pair->excused = pair->state == PAIR_EXCUSED || pair->sunk == SUNK_EXCUSED;
    if (a->moved || b->moved) {
        pair->travel += dvec_distance(a->shift, b->shift) + a->turn * pair->arm_a +
                        b->turn * pair->arm_b + rounding;
    }
    const bool straight = !a->has_waypoints && !b->has_waypoints;
    if (pair->sided) {
        const double high = sides_band(referee, pair).high;
        if (pair->state != PAIR_APART || !straight ||
            (pair->depth + pair->travel >= high && !stays_below(referee, pair, high))) {
            sides_queue(referee, pair, worker);
        }
    } else if (pair->state != PAIR_SHALLOW || !straight) {
        follow(referee, pair, NULL, worker);
        take_note(referee, pair, worker);
    } else {
        note_nearness(referee, pair);
        judge_shallow(referee, pair, worker);
    }
}

static void judge_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    for (uint32_t i = begin; i < end; i++) {
        judge_pair(referee, &referee->pairs.at[i], worker);
    }
}

void crossings_judge(Referee *referee) {
    pool_run(referee->pool, judge_task, referee, referee->pairs.count, PAIRS_PER_BLOCK);
    sides_judge(referee);
}
