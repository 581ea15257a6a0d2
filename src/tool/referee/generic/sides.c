// Pairs that are solid from one side only: with a one-sided chain or mesh, or a one-way shape. What
// comes from the wrong side is excused, and the excuse passes among the pieces of the two shapes.
#include "tool/referee/generic/state.h"

#include <stdlib.h>

// Engines differ on what lands on a corner or a steep face, so only the faces that look within 45°
// of the way are held solid.
static const double cosine_of_landing = 0.7;
static const double cosine_of_face = 0.999;

// They also differ on when two have parted. A one-way shape is cleared only by what is no longer
// near it.
Band sides_band(const Referee *referee, const WatchedPair *pair) {
    const double clear = pair->one_way ? -referee->scenario->tolerances.ghost_distance : 0;
    switch (pair->state) {
    case PAIR_SHALLOW:
        return (Band){pair->sided ? 0 : -INFINITY, pair->deep};
    case PAIR_DEEP:
        return (Band){pair->deep, INFINITY};
    case PAIR_EXCUSED:
        return (Band){clear, INFINITY};
    case PAIR_NEAR:
        return (Band){clear, 0};
    default:
        return (Band){-INFINITY, clear};
    }
}

// Whether the other piece's centroid is behind the one-sided shape.
static bool comes_from_behind(const Referee *referee, const Sweep *sweep, RefereeWorker *worker) {
    const bool is_a = sweep->a->one_sided;

    const Pose *pose = is_a ? &sweep->now.a : &sweep->now.b;
    const DVec centroid = is_a ? pose_point(&sweep->now.b, sweep->b->centroid)
                               : pose_point(&sweep->now.a, sweep->a->centroid);
    const DVec point = dvec_unrotate(pose->turn, dvec_sub(centroid, pose->center));
    const DVec normal = dvec_unrotate(pose->turn, sweep->now.overlap.normal);
    return piece_has_behind(referee, is_a ? sweep->a : sweep->b, point,
                            is_a ? normal : dvec_neg(normal), worker);
}

// `normal` points out of the piece, in the world.
static bool is_solid_towards(const Referee *referee, const ModelPiece *piece, const Pose *pose,
                             DVec normal) {
    if (!piece->one_way) {
        return true;
    }
    const DVec way = dvec_unit(referee->scenario->shapes.at[piece->shape].OWN(def).one_way);
    const DVec own = dvec_unrotate(pose->turn, normal);
    return piece_facing(piece, own) > cosine_of_face && dvec_dot(way, own) > cosine_of_landing;
}

static bool faces_solid_side(const Referee *referee, const Sweep *sweep) {
    const Sample *now = &sweep->now;
    return is_solid_towards(referee, sweep->a, &now->a, now->overlap.normal) &&
           is_solid_towards(referee, sweep->b, &now->b, dvec_neg(now->overlap.normal));
}

static bool comes_the_wrong_way(const Referee *referee, const Sweep *sweep, RefereeWorker *worker) {
    return ((sweep->a->one_sided || sweep->b->one_sided) &&
            comes_from_behind(referee, sweep, worker)) ||
           !faces_solid_side(referee, sweep);
}

// The sweep has just left the band of the pair's state.
static void change_state(const Referee *referee, WatchedPair *pair, const Sweep *sweep,
                         bool shares_excuse, RefereeWorker *worker) {
    const bool parting = sweep->now.overlap.depth <= sides_band(referee, pair).low;
    if (pair->state == PAIR_DEEP ||
        (pair->state == PAIR_SHALLOW && !parting && faces_solid_side(referee, sweep))) {
        crossings_deepen(referee, pair, sweep, worker);
    } else if (parting) {
        pair->state = pair->state == PAIR_SHALLOW && pair->one_way ? PAIR_NEAR : PAIR_APART;
    } else if (shares_excuse || comes_the_wrong_way(referee, sweep, worker)) {
        pair->state = PAIR_EXCUSED;
    } else {
        pair->state = pair->state == PAIR_APART && pair->one_way ? PAIR_NEAR : PAIR_SHALLOW;
    }
}

// An engine may split a solid shape into other pieces than the referee's, so they all share an
// excuse. At a one-way shape a whole body does.
static uint32_t first_to_share(const Referee *referee, const ModelPiece *visitor, bool one_way) {
    const ModelPiece *pieces = referee->model.pieces.at;
    if (one_way) {
        return visitor->body;
    }
    return visitor->inner_radius > 0 ? visitor->first_of_shape : (uint32_t)(visitor - pieces);
}

void sides_queue(const Referee *referee, const WatchedPair *pair, RefereeWorker *worker) {
    const ModelPiece *a = &referee->model.pieces.at[pair->a];
    const ModelPiece *b = &referee->model.pieces.at[pair->b];
    const bool a_hosts = pair->one_way ? a->one_way : a->one_sided;
    Visit visit = {.host = (a_hosts ? a : b)->shape,
                   .visitor = first_to_share(referee, a_hosts ? b : a, pair->one_way),
                   .pieces = (uint64_t)pair->a << 32 | pair->b,
                   .pair = (uint32_t)(pair - referee->pairs.at)};
    crossings_begin_sweep(referee, pair, NULL, &visit.sweep);
    visit.changes = sweep_leaves(&visit.sweep, sides_band(referee, pair));
    worker->out_of_memory |= !ARRAY_PUSH(&default_allocator, worker->visits, visit);
}

static int by_host_and_visitor(const void *left, const void *right) {
    const Visit *a = left;
    const Visit *b = right;
    if (a->host != b->host) {
        return a->host < b->host ? -1 : 1;
    }
    if (a->visitor != b->visitor) {
        return a->visitor < b->visitor ? -1 : 1;
    }
    return (a->pieces > b->pieces) - (a->pieces < b->pieces);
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

// An excuse passes from pair to pair, so the visits that share one go in order of time.
static void judge_together(Referee *referee, Visit *visits, uint32_t count, RefereeWorker *worker) {
    uint32_t excused = 0;
    for (uint32_t i = 0; i < count; i++) {
        excused += referee->pairs.at[visits[i].pair].state == PAIR_EXCUSED;
    }
    for (Visit *visit; (visit = next_to_change(visits, count));) {
        WatchedPair *pair = &referee->pairs.at[visit->pair];
        excused -= pair->state == PAIR_EXCUSED;
        change_state(referee, pair, &visit->sweep, excused > 0, worker);
        excused += pair->state == PAIR_EXCUSED;
        pair->excused |= pair->state == PAIR_EXCUSED;
        visit->changes = sweep_leaves(&visit->sweep, sides_band(referee, pair));
    }
    for (uint32_t i = 0; i < count; i++) {
        WatchedPair *pair = &referee->pairs.at[visits[i].pair];
        if (pair->state == PAIR_SHALLOW && !faces_solid_side(referee, &visits[i].sweep)) {
            pair->state = PAIR_EXCUSED; // it has slid off the edge
        }
        crossings_conclude(referee, pair, visits[i].sweep.now.overlap, worker);
    }
}

void sides_judge(Referee *referee) {
    RefereeWorker *worker = referee_worker(referee, 0);
    for (uint32_t i = 1; i < referee->worker_count; i++) {
        worker->out_of_memory |=
            !array_take(&worker->visits.raw, &referee->workers[i].visits.raw, sizeof(Visit));
    }
    Visit *visits = worker->visits.at;
    const uint32_t count = worker->visits.count;
    if (count > 1) {
        qsort(visits, count, sizeof *visits, by_host_and_visitor);
    }
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end == count || visits[end].host != visits[first].host ||
            visits[end].visitor != visits[first].visitor) {
            judge_together(referee, visits + first, end - first, worker);
            first = end;
        }
    }
    worker->visits.count = 0;
}
