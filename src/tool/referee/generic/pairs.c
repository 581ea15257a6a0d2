// The list of pairs whose boxes meet. Boxes have room to spare, so most steps change few of them,
// and a pair is new exactly when its boxes meet now and did not before.
#include "form.h"
#include "tool/referee/generic/state.h"

enum {
    SEARCHES_PER_BLOCK = 256,
    WORK_PER_BUILD = 100, // nodes read, for each piece, before the tree is built again
    PAIRS_PER_PIECE = 32,
    PAIRS_ALWAYS_ALLOWED = 1 << 22,
};

static const double spare_share = 0.1; // of a piece's inner radius
static const double loosest_fit = 2;   // a box's girth over what is needed

// Around the core, over both its paths.
static Bounds swept_bounds(const ModelPiece *piece, const TrackedBody *tracked) {
    const Path *path = &tracked->path;
    Bounds last = core_bounds(piece, &path->start);
    Bounds all = bounds_grow(bounds_drag(last, tracked->free_shift),
                             piece->arm * dmin(dspin_size(tracked->free_turn), 2));
    DSpin angle = path->start.angle;
    for (uint32_t i = 0; i <= path->waypoint_count; i++) {
        const Pose *pose = i < path->waypoint_count ? &path->waypoints[i].pose : &path->end;
        const Bounds next = core_bounds(piece, pose);
        all = bounds_join(
            all, bounds_grow(bounds_join(last, next),
                             arc_sag(piece->arm, dspin_size(dspin_sub(pose->angle, angle)))));
        last = next;
        angle = pose->angle;
    }
    return all;
}

void pairs_cover(Referee *referee, uint32_t body, RefereeWorker *worker) {
    const Solid *solid = &referee->model.solids.at[body];
    const double reach = referee->scenario->tolerances.ghost_distance / 2;
    const DVec ahead = referee->motions.at[body].shift; // room for another such step
    for (uint32_t k = 0; k < solid->piece_count + solid->scenery_count; k++) {
        const uint32_t i = solid_piece(&referee->model, solid, k);
        Draft draft;
        const ModelPiece *piece = model_piece(&referee->model, i, &draft);
        const Bounds needed =
            bounds_grow(swept_bounds(piece, &referee->bodies.at[body]), piece->radius + reach);
        const Box tight = referee->tight_boxes.at[i] = box_around(needed);
        Box *box = &referee->boxes.at[i];
        if (box_holds(box, &tight) &&
            bounds_girth(box_bounds(box)) <= loosest_fit * bounds_girth(needed)) {
            continue;
        }
        const double spare = piece->dynamic ? spare_share * piece->inner_radius : 0;
        *box = box_around(bounds_grow(bounds_drag(needed, ahead), spare));
        referee->escaped.at[i] = true;
        worker->out_of_memory |= !ARRAY_PUSH(&default_allocator, worker->escaped, i);
    }
}

static bool search_tree(const BoxTree *tree, const Box *box, RefereeWorker *worker,
                        uint64_t *work) {
    const bool ok = tree->items.count == 0 || box_tree_search(tree, box, &worker->found, work);
    worker->out_of_memory |= !ok;
    return ok;
}

static bool search_apart_from_scenery(const Referee *referee, const Box *box,
                                      RefereeWorker *worker) {
    worker->found.count = 0;
    return search_tree(&referee->tree, box, worker, &worker->search_work) &&
           search_tree(&referee->particles, box, worker, &worker->search_work);
}

bool rigid_pieces_search(const Referee *referee, const Box *box, RefereeWorker *worker) {
    worker->found.count = 0;
    return search_tree(&referee->tree, box, worker, &worker->search_work) &&
           search_tree(&referee->scenery, box, worker, &(uint64_t){0});
}

bool pieces_search(const Referee *referee, const Box *box, RefereeWorker *worker) {
    return search_apart_from_scenery(referee, box, worker) &&
           search_tree(&referee->scenery, box, worker, &(uint64_t){0});
}

bool bodies_may_collide(const Referee *referee, uint32_t a, uint32_t b) {
    const TrackedBody *bodies = referee->bodies.at;
    const uint32_t own = bodies[a].link_count <= bodies[b].link_count ? a : b;
    const uint32_t other = a + b - own;
    for (uint32_t i = 0; i < bodies[own].link_count; i++) {
        const uint32_t index = referee->links.at[bodies[own].first_link + i];
        const JointState *joint = &referee->joints.at[index];
        if ((joint->ends[0] == other || joint->ends[1] == other) && joint->enabled &&
            !referee->scenario->joints.at[index].OWN(def).collide) {
            return false;
        }
    }
    return bodies[a].enabled && bodies[b].enabled && !bodies[a].bare && !bodies[b].bare;
}

static uint32_t most_pairs(const Referee *referee) {
    const uint64_t ample = (uint64_t)PAIRS_PER_PIECE * referee->model.pieces.count;
    return (uint32_t)dclamp((double)ample, PAIRS_ALWAYS_ALLOWED, PHYSIM_MAX_PAIRS);
}

static void search_task(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Referee *referee = context;
    RefereeWorker *worker = referee_worker(referee, worker_index);
    const Model *model = &referee->model;
    const Box *old_boxes = referee->old_boxes.at;
    const uint32_t limit = most_pairs(referee);
    for (uint32_t i = begin; i < end && worker->new_pairs.count <= limit; i++) {
        const uint32_t own = referee->workers[0].escaped.at[i];
        const Box *box = &referee->boxes.at[own];
        if (!(own >= model->first_scenery ? search_apart_from_scenery(referee, box, worker)
              : own >= model->first_scenery - model->particle_count
                  ? rigid_pieces_search(referee, box, worker)
                  : pieces_search(referee, box, worker))) {
            return;
        }
        uint32_t *found = worker->found.at;
        uint32_t fresh = 0;
        for (uint32_t k = 0; k < worker->found.count; k++) {
            const uint32_t other = found[fresh] = found[k];
            const bool is_theirs = referee->escaped.at[other] & (other <= own);
            fresh += !(is_theirs | boxes_meet(&old_boxes[own], &old_boxes[other]));
        }
        for (uint32_t k = 0; k < fresh; k++) {
            Draft drafts[2];
            if (pieces_may_collide(model_piece(model, own, &drafts[0]),
                                   model_piece(model, found[k], &drafts[1]))) {
                worker->out_of_memory |= !ARRAY_PUSH(&default_allocator, worker->new_pairs,
                                                     (uint64_t)own << 32 | found[k]);
            }
        }
    }
}

// max(r/2, min(tolerance, R/2)), for the smaller and the larger inner radius r and R. A particle is
// pulled round corners that its path then cuts, and so is deep only at (r + R)/2, as a facet is.
static double deep_depth(const Referee *referee, const ModelPiece *a, const ModelPiece *b) {
    const double larger = dmax(a->inner_radius, b->inner_radius);
    const double smaller = dmin(a->inner_radius, b->inner_radius);
    if (a->particle || b->particle) {
        return (smaller + larger) / 2;
    }
    return dmax((smaller > 0 ? smaller : larger) / 2,
                dmin(referee->scenario->tolerances.depth, larger / 2));
}

// In reach, not thickness: a thin wall is the frame for the box that hits it. A particle has
// no frame.
static bool is_larger(const ModelPiece *a, const ModelPiece *b) {
    if (a->particle != b->particle) {
        return b->particle;
    }
    return a->extent != b->extent ? a->extent > b->extent : a < b;
}

static void add_pair(Referee *referee, uint64_t key) {
    model_keep(&referee->model, (uint32_t)(key >> 32));
    model_keep(&referee->model, (uint32_t)key);
    const ModelPiece *pieces = referee->model.pieces.at;
    const ModelPiece *first = &pieces[key >> 32];
    const ModelPiece *second = &pieces[key & UINT32_MAX];
    const ModelPiece *a = is_larger(first, second) ? first : second;
    const ModelPiece *b = a == first ? second : first;
    const bool one_way = a->one_way || b->one_way;
    const bool sided = one_way || a->one_sided || b->one_sided;
    referee->pairs.at[referee->pairs.count++] = (WatchedPair){
        .a = (uint32_t)(a - pieces),
        .b = (uint32_t)(b - pieces),
        .body_a = a->body,
        .body_b = b->body,
        .state = !bodies_may_collide(referee, a->body, b->body) ? PAIR_OFF
                 : sided                                        ? PAIR_APART
                                                                : PAIR_SHALLOW,
        .surface = surface_between(referee, a, b),
        .sided = sided,
        .one_way = one_way,
        .fixed = !a->dynamic || !b->dynamic,
        .depth = -referee->scenario->tolerances.ghost_distance, // their boxes were apart
        .normal = {.x = 1},
        .deep = deep_depth(referee, a, b),
        .arm_a = a->arm,
        .arm_b = b->arm,
    };
}

static void drop_parted_pairs(Referee *referee) {
    WatchedPair *pairs = referee->pairs.at;
    for (uint32_t i = referee->pairs.count; i-- > 0;) {
        if (!boxes_meet(&referee->boxes.at[pairs[i].a], &referee->boxes.at[pairs[i].b])) {
            pairs[i] = pairs[--referee->pairs.count];
        }
    }
}

// Brings the trees up to date, and leaves the list of all escaped pieces on the first worker.
static bool update_tree(Referee *referee) {
    IndexArray *escaped = &referee->workers[0].escaped;
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        RefereeWorker *worker = &referee->workers[i];
        if (worker->out_of_memory ||
            (i > 0 && !array_take(&escaped->raw, &worker->escaped.raw, sizeof(uint32_t)))) {
            return false;
        }
        referee->search_work += worker->search_work;
        worker->search_work = 0;
    }
    const Box *boxes = referee->boxes.at;
    const uint32_t count = referee->model.first_scenery;
    if (referee->scenery.nodes.count > 0) {
        box_tree_refit(&referee->scenery, boxes, escaped->at, escaped->count);
    } else if (!box_tree_build(&referee->scenery, boxes, count, referee->boxes.count - count)) {
        return false;
    }
    if (referee->tree.nodes.count == 0 || referee->search_work > (uint64_t)WORK_PER_BUILD * count) {
        referee->search_work = 0;
        const uint32_t rigid = count - referee->model.particle_count;
        return box_tree_build(&referee->tree, boxes, 0, rigid) &&
               box_tree_build(&referee->particles, boxes, rigid, count - rigid);
    }
    if (referee->model.particle_count > 0) {
        box_tree_refit(&referee->particles, boxes, escaped->at, escaped->count);
    }
    box_tree_refit(&referee->tree, boxes, escaped->at, escaped->count);
    return true;
}

bool pairs_update(Referee *referee, Error *error) {
    IndexArray *escaped = &referee->workers[0].escaped;
    if (!update_tree(referee)) {
        return error_no_memory(error);
    }
    if (escaped->count == 0) {
        return true;
    }
    drop_parted_pairs(referee);
    pool_run(referee->pool, search_task, referee, escaped->count, SEARCHES_PER_BLOCK);
    for (; escaped->count > 0; escaped->count--) {
        const uint32_t piece = escaped->at[escaped->count - 1];
        referee->old_boxes.at[piece] = referee->boxes.at[piece];
        referee->escaped.at[piece] = false;
    }
    size_t total = referee->pairs.count;
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        total += referee->workers[i].new_pairs.count;
    }
    if (total > most_pairs(referee)) {
        return error_set(error, ERROR_RUN,
                         "step %u: more than %u pairs of shapes are near each other, which is too "
                         "many to referee",
                         referee->step, most_pairs(referee));
    }
    if (!ARRAY_RESERVE(&default_allocator, referee->pairs, total)) {
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        KeyArray *keys = &referee->workers[i].new_pairs;
        for (uint32_t k = 0; k < keys->count; k++) {
            add_pair(referee, keys->at[k]);
        }
        keys->count = 0;
    }
    return true;
}
