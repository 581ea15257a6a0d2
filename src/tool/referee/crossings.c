// Tunneling and penetration. A pair carries its last measured depth and how far it has travelled
// since, which is usually enough to show that it is neither deep nor this step's deepest.
#include "tool/referee/state.h"

#include <stdlib.h>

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

void crossings_settle(const Referee *referee, WatchedPair *pair) {
    const TrackedBody *a = &referee->bodies.at[pair->body_a];
    const TrackedBody *b = &referee->bodies.at[pair->body_b];
    if (!bodies_may_collide(referee, pair->body_a, pair->body_b)) {
        pair->state = PAIR_OFF;
        return;
    }
    remember(pair, measure(referee, pair, &a->path.start, &b->path.start));
    const bool fresh = a->teleported || b->teleported || pair->state == PAIR_OFF;
    if (pair->depth > pair->deep && (fresh || pair->state != PAIR_DEEP)) {
        pair->state = PAIR_EXCUSED;
    } else if (fresh && pair->state != PAIR_EXCUSED) {
        pair->state = pair->one_sided ? PAIR_APART : PAIR_SHALLOW;
    }
}

static Band band_of(const WatchedPair *pair) {
    switch (pair->state) {
    case PAIR_SHALLOW:
        return (Band){pair->one_sided ? 0 : -INFINITY, pair->deep};
    case PAIR_DEEP:
        return (Band){pair->deep, INFINITY};
    case PAIR_EXCUSED:
        return (Band){0, INFINITY};
    default:
        return (Band){-INFINITY, 0};
    }
}

static void begin_sweep(const Referee *referee, const WatchedPair *pair, const Overlap *end,
                        Sweep *sweep) {
    sweep->a = &referee->model.pieces.at[pair->a];
    sweep->b = &referee->model.pieces.at[pair->b];
    sweep->path_a = &referee->bodies.at[pair->body_a].path;
    sweep->path_b = &referee->bodies.at[pair->body_b].path;
    sweep->resolution = resolution_share * pair->deep;
    sweep->range = 0;
    sweep_begin(sweep, end);
}

static DVec normal_in_larger_frame(const Sweep *sweep) {
    const DVec normal = sweep->now.overlap.normal;
    return sweep->a->count == 1 ? normal : dvec_unrotate(sweep->now.a.turn, normal);
}

static bool lies_behind(const ModelPiece *segment, DVec point) {
    return dvec_dot(segment->corners[0].normal, dvec_sub(point, segment->corners[0].point)) < 0;
}

// Whether the other piece's centroid is behind the chain. A touch at a segment's end takes its
// neighbour too: behind a ridge is behind both, and behind a hollow is behind either.
static bool comes_from_behind(const Referee *referee, const Sweep *sweep) {
    const bool is_a = sweep->a->one_sided;
    const ModelPiece *segment = is_a ? sweep->a : sweep->b;
    const Pose *pose = is_a ? &sweep->now.a : &sweep->now.b;
    const DVec centroid = is_a ? pose_point(&sweep->now.b, sweep->b->centroid)
                               : pose_point(&sweep->now.a, sweep->a->centroid);
    const DVec point = dvec_unrotate(pose->turn, dvec_sub(centroid, pose->center));
    const DVec normal = dvec_unrotate(pose->turn, sweep->now.overlap.normal);
    const double lengthwise = (is_a ? 1 : -1) * dvec_cross(segment->corners[0].normal, normal);
    const uint32_t next = lengthwise < 0 ? segment->before : segment->after;
    if (fabs(lengthwise) < rounding || next == SCENARIO_NONE) {
        return lies_behind(segment, point);
    }
    const ModelPiece *neighbour = &referee->model.pieces.at[next];
    return lies_behind(segment, neighbour->centroid)
               ? lies_behind(segment, point) && lies_behind(neighbour, point)
               : lies_behind(segment, point) || lies_behind(neighbour, point);
}

static void report_crossing(const Referee *referee, const Sweep *sweep, RefereeWorker *worker) {
    const DVec place = pose_point(&sweep->now.b, sweep->b->centroid);
    worker_report(worker, (Incident){referee->step, INCIDENT_TUNNELING, sweep->b->body,
                                     sweep->a->body, SCENARIO_NONE, place,
                                     sweep_speed_at(sweep, place) * referee->scenario->hz, "m/s"});
}

// The sweep has just left the band of the pair's state.
static void change_state(const Referee *referee, WatchedPair *pair, const Sweep *sweep,
                         bool chain_is_excused, RefereeWorker *worker) {
    if (pair->state == PAIR_APART) {
        const bool excused = chain_is_excused || comes_from_behind(referee, sweep);
        pair->state = excused ? PAIR_EXCUSED : PAIR_SHALLOW;
    } else if (pair->state == PAIR_DEEP) {
        if (dvec_dot(pair->entry, normal_in_larger_frame(sweep)) < cosine_of_crossing) {
            report_crossing(referee, sweep, worker);
        }
        pair->state = PAIR_SHALLOW;
    } else if (pair->state == PAIR_SHALLOW && sweep->now.overlap.depth > pair->deep) {
        pair->entry = normal_in_larger_frame(sweep);
        pair->state = PAIR_DEEP;
    } else {
        pair->state = pair->one_sided ? PAIR_APART : PAIR_SHALLOW;
    }
}

// Takes a pair through its states to the end of the step.
static void follow(const Referee *referee, WatchedPair *pair, const Overlap *end,
                   RefereeWorker *worker) {
    Sweep sweep;
    begin_sweep(referee, pair, end, &sweep);
    while (sweep_leaves(&sweep, band_of(pair))) {
        change_state(referee, pair, &sweep, false, worker);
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

// Of a pair that has just been measured at the end of the step.
static inline void take_note(const Referee *referee, const WatchedPair *pair,
                             RefereeWorker *worker) {
    double *deepest = &worker->metrics.values[METRIC_MAX_PENETRATION];
    if (pair->depth > *deepest && pair->state != PAIR_EXCUSED) {
        *deepest = pair->depth;
    }
    note_nearness(referee, pair);
}

static void queue_visit(const Referee *referee, const WatchedPair *pair, RefereeWorker *worker) {
    const ModelPiece *pieces = referee->model.pieces.at;
    const uint32_t segment = pieces[pair->a].one_sided ? pair->a : pair->b;
    Visit visit = {.chain = pieces[segment].shape,
                   .visitor = pair->a + pair->b - segment,
                   .segment = segment,
                   .pair = (uint32_t)(pair - referee->pairs.at)};
    begin_sweep(referee, pair, NULL, &visit.sweep);
    visit.changes = sweep_leaves(&visit.sweep, band_of(pair));
    worker->out_of_memory |= !ARRAY_PUSH(&default_allocator, worker->visits, visit);
}

// Whether a shallow pair needs no exact depth, given that it is at most `most`: it cannot be the
// deepest, and it cannot be the missing cause of a deflection.
static inline bool is_of_no_interest(const Referee *referee, const WatchedPair *pair, double most,
                                     const RefereeWorker *worker) {
    const BodyMotion *motions = referee->motions.at;
    const bool wanted =
        atomic_load_explicit(&motions[pair->body_a].unexplained, memory_order_relaxed) |
        atomic_load_explicit(&motions[pair->body_b].unexplained, memory_order_relaxed);
    return most <= dmin(pair->deep, worker->metrics.values[METRIC_MAX_PENETRATION]) &&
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

static inline void judge_pair(const Referee *referee, WatchedPair *pair, RefereeWorker *worker) {
    const BodyMotion *a = &referee->motions.at[pair->body_a];
    const BodyMotion *b = &referee->motions.at[pair->body_b];
    if (a->disturbed || b->disturbed) {
        crossings_settle(referee, pair);
    }
    if (pair->state == PAIR_OFF) {
        return;
    }
    if (a->moved || b->moved) {
        pair->travel += dvec_distance(a->shift, b->shift) + a->turn * pair->arm_a +
                        b->turn * pair->arm_b + rounding;
    }
    const bool straight = !a->has_waypoints && !b->has_waypoints;
    if (pair->one_sided) {
        if (pair->state != PAIR_APART || !straight || pair->depth + pair->travel >= 0) {
            queue_visit(referee, pair, worker);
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

static int by_chain_and_visitor(const void *left, const void *right) {
    const Visit *a = left;
    const Visit *b = right;
    if (a->chain != b->chain) {
        return a->chain < b->chain ? -1 : 1;
    }
    if (a->visitor != b->visitor) {
        return a->visitor < b->visitor ? -1 : 1;
    }
    return (a->segment > b->segment) - (a->segment < b->segment);
}

static Visit *next_to_change(Visit *visits, uint32_t count) {
    Visit *next = NULL;
    for (Visit *visit = visits; visit < visits + count; visit++) {
        if (visit->changes && (!next || visit->sweep.now.time < next->sweep.now.time)) {
            next = visit;
        }
    }
    return next;
}

// An excuse passes from segment to segment, so one piece's visits to a chain go in order of time.
static void judge_chain(Referee *referee, Visit *visits, uint32_t count, RefereeWorker *worker) {
    uint32_t excused = 0;
    for (uint32_t i = 0; i < count; i++) {
        excused += referee->pairs.at[visits[i].pair].state == PAIR_EXCUSED;
    }
    for (Visit *visit; (visit = next_to_change(visits, count));) {
        WatchedPair *pair = &referee->pairs.at[visit->pair];
        excused -= pair->state == PAIR_EXCUSED;
        change_state(referee, pair, &visit->sweep, excused > 0, worker);
        excused += pair->state == PAIR_EXCUSED;
        visit->changes = sweep_leaves(&visit->sweep, band_of(pair));
    }
    for (uint32_t i = 0; i < count; i++) {
        WatchedPair *pair = &referee->pairs.at[visits[i].pair];
        remember(pair, visits[i].sweep.now.overlap);
        take_note(referee, pair, worker);
    }
}

static void judge_visits(Referee *referee) {
    RefereeWorker *worker = referee_worker(referee, 0);
    for (uint32_t i = 1; i < referee->worker_count; i++) {
        worker->out_of_memory |=
            !array_take(&worker->visits.raw, &referee->workers[i].visits.raw, sizeof(Visit));
    }
    Visit *visits = worker->visits.at;
    const uint32_t count = worker->visits.count;
    if (count > 1) {
        qsort(visits, count, sizeof *visits, by_chain_and_visitor);
    }
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end == count || visits[end].chain != visits[first].chain ||
            visits[end].visitor != visits[first].visitor) {
            judge_chain(referee, visits + first, end - first, worker);
            first = end;
        }
    }
    worker->visits.count = 0;
}

void crossings_judge(Referee *referee) {
    pool_run(referee->pool, judge_task, referee, referee->pairs.count, PAIRS_PER_BLOCK);
    judge_visits(referee);
}
