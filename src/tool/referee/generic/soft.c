// Soft bodies' boxes, and the list of what visits each in a step.
#include "engine/common/sort.h"
#include "form.h"
#include "tool/referee/generic/state.h"

// Neighbours stay neighbours, so the tree that is built for its first shape serves for good.
static bool track(const Scenario *scenario, uint32_t index, TrackedSoft *tracked) {
    const ScenarioSoft *soft = &scenario->soft_bodies.at[index];
    *tracked = (TrackedSoft){.soft = soft, .radius = soft->OWN(def).radius, .keeper = index};
    if (!ARRAY_RESIZE(&default_allocator, tracked->boxes, soft->facet_count)) {
        return false;
    }
    for (uint32_t i = 0; i < soft->facet_count; i++) {
        const DVec place = first_place(scenario, soft_corner(soft, i, 0));
        tracked->boxes.at[i] = box_around((Bounds){place, place});
    }
    return box_tree_build(&tracked->tree, tracked->boxes.at, 0, soft->facet_count);
}

bool soft_create(Referee *referee) {
    const Scenario *scenario = referee->scenario;
    SoftBodies *all = &referee->soft;
    bool ok = ARRAY_RESERVE(&default_allocator, all->tracked, scenario->soft_bodies.count) &&
              ARRAY_RESIZE(&default_allocator, all->boxes, scenario->soft_bodies.count);
    for (uint32_t i = 0; ok && i < scenario->soft_bodies.count; i++) {
        ok = track(scenario, i, &all->tracked.at[all->tracked.count++]);
        while (ok && all->counting.count < scenario->soft_bodies.at[i].facet_count) {
            const uint32_t next = all->counting.count;
            ok = ARRAY_PUSH(&default_allocator, all->counting, next);
        }
    }
    return ok;
}

void soft_free(Referee *referee) {
    SoftBodies *all = &referee->soft;
    for (uint32_t i = 0; i < all->tracked.count; i++) {
        ARRAY_FREE(&default_allocator, all->tracked.at[i].boxes);
        box_tree_free(&all->tracked.at[i].tree);
    }
    for (uint32_t i = 0; i < referee->worker_count; i++) {
        SoftWorker *worker = &referee->workers[i].soft;
        ARRAY_FREE(&default_allocator, worker->contacts);
        ARRAY_FREE(&default_allocator, worker->visitor.stations);
        ARRAY_FREE(&default_allocator, worker->facet.stations);
        ARRAY_FREE(&default_allocator, worker->crossings);
        ARRAY_FREE(&default_allocator, worker->encounters);
    }
    ARRAY_FREE(&default_allocator, all->tracked);
    ARRAY_FREE(&default_allocator, all->boxes);
    ARRAY_FREE(&default_allocator, all->counting);
    ARRAY_FREE(&default_allocator, all->visits);
    ARRAY_FREE(&default_allocator, all->spare);
    ARRAY_FREE(&default_allocator, all->nearness);
    ARRAY_FREE(&default_allocator, all->encounters);
    box_tree_free(&all->tree);
}

static bool is_whole(const Referee *referee, const ScenarioSoft *soft, uint32_t facet) {
    bool whole = true;
    for (uint32_t i = 0; i < soft->facets[facet].corner_count; i++) {
        whole &= referee->bodies.at[soft_corner(soft, facet, i)].enabled;
    }
    return whole;
}

// Finds the particles that are left without a facet, and the one that stands for the rest.
static void take_stock(Referee *referee, TrackedSoft *tracked) {
    const ScenarioSoft *soft = tracked->soft;
    const Model *model = &referee->model;
    TrackedBody *bodies = referee->bodies.at;
    const uint32_t end = soft->first_particle + soft->particle_count;
    for (uint32_t body = soft->first_particle; body < end; body++) {
        bodies[body].was_bare = bodies[body].bare;
        bodies[body].bare = !bodies[body].enabled || model->solids.at[body].piece_count > 0;
    }
    tracked->piece = NONE;
    for (uint32_t facet = 0; facet < soft->facet_count; facet++) {
        const uint32_t count =
            is_whole(referee, soft, facet) ? soft->facets[facet].corner_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t body = soft_corner(soft, facet, i);
            bodies[body].bare = false;
            if (tracked->piece == NONE || !model->pieces.at[tracked->piece].dynamic) {
                tracked->piece = model->solids.at[body].first_piece;
            }
        }
    }
    for (uint32_t body = soft->first_particle; body < end; body++) {
        const TrackedBody *own = &bodies[body];
        referee->motions.at[body].disturbed |= own->bare != own->was_bare;
        tracked->strained |= own->teleported || (own->was_bare && !own->bare);
    }
}

void soft_take_events(Referee *referee, bool beginning) {
    for (uint32_t i = 0; i < referee->soft.tracked.count; i++) {
        TrackedSoft *tracked = &referee->soft.tracked.at[i];
        bool disturbed = beginning;
        tracked->strained = false;
        for (uint32_t k = 0; k < tracked->soft->particle_count; k++) {
            const BodyMotion *motion = &referee->motions.at[tracked->soft->first_particle + k];
            disturbed |= motion->disturbed;
            tracked->strained |= motion->unknown;
        }
        if (disturbed) {
            take_stock(referee, tracked);
        }
    }
}

static Box cover(const Referee *referee, TrackedSoft *tracked) {
    const ScenarioSoft *soft = tracked->soft;
    Box all = box_nowhere();
    for (uint32_t facet = 0; facet < soft->facet_count; facet++) {
        const uint32_t count =
            is_whole(referee, soft, facet) ? soft->facets[facet].corner_count : 0;
        Box box = box_nowhere();
        for (uint32_t i = 0; i < count; i++) {
            const Solid *solid = &referee->model.solids.at[soft_corner(soft, facet, i)];
            box = box_join(box, referee->tight_boxes.at[solid->first_piece]);
        }
        tracked->boxes.at[facet] = box;
        all = box_join(all, box);
    }
    box_tree_refit(&tracked->tree, tracked->boxes.at, referee->soft.counting.at, soft->facet_count);
    // A tree cannot be built over a box that is nowhere.
    return tracked->piece != NONE ? all : (Box){0};
}

bool soft_may_meet(const Referee *referee, uint32_t index, const ModelPiece *piece) {
    const TrackedSoft *tracked = &referee->soft.tracked.at[index];
    if (tracked->piece == NONE) {
        return false;
    }
    if (piece->particle && referee->scenario->bodies.at[piece->body].soft == index) {
        return tracked->soft->OWN(def).self_collide;
    }
    const ModelPiece *own = &referee->model.pieces.at[tracked->piece];
    return (own->dynamic || piece->dynamic) && filters_agree(own->filter, piece->filter);
}

bool soft_search(const Referee *referee, const Box *box, RefereeWorker *worker) {
    worker->found.count = 0;
    const bool ok = referee->soft.tracked.count == 0 ||
                    box_tree_search(&referee->soft.tree, box, &worker->found, &(uint64_t){0});
    worker->out_of_memory |= !ok;
    return ok;
}

static bool is_rope(const Referee *referee, uint32_t index) {
    return referee->soft.tracked.at[index].soft->def.type == PHYSIM_SOFT_ROPE;
}

// In 3D a rope can pass through an edge with none of its particles near, and so visits as a whole
// too. Of two ropes, the first visits the second.
static bool list_soft_visitor(Referee *referee, uint32_t host, uint32_t visitor) {
    SoftBodies *all = &referee->soft;
    const TrackedSoft *tracked = &all->tracked.at[visitor];
    if (tracked->piece == NONE ||
        !soft_may_meet(referee, host, &referee->model.pieces.at[tracked->piece])) {
        return true;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < tracked->soft->particle_count; i++) {
        const Solid *solid = &referee->model.solids.at[tracked->soft->first_particle + i];
        if (solid->piece_count > 0 &&
            boxes_meet(&referee->tight_boxes.at[solid->first_piece], &all->boxes.at[host])) {
            ok = ARRAY_PUSH(&default_allocator, all->visits, key_of(host, solid->first_piece));
        }
    }
    if (ok && DIMENSIONS == 3 && is_rope(referee, visitor) &&
        (host >= visitor || !is_rope(referee, host))) {
        ok = ARRAY_PUSH(&default_allocator, all->visits, key_of(host, VISITING_ROPE | visitor));
    }
    return ok;
}

static bool list_visits(Referee *referee, uint32_t host, RefereeWorker *worker) {
    SoftBodies *all = &referee->soft;
    bool ok = rigid_pieces_search(referee, &all->boxes.at[host], worker);
    for (uint32_t i = 0; ok && i < worker->found.count; i++) {
        const uint32_t piece = worker->found.at[i];
        model_keep(&referee->model, piece);
        if (soft_may_meet(referee, host, &referee->model.pieces.at[piece])) {
            ok = ARRAY_PUSH(&default_allocator, all->visits, key_of(host, piece));
        }
    }
    ok = ok && soft_search(referee, &all->boxes.at[host], worker);
    for (uint32_t i = 0; ok && i < worker->found.count; i++) {
        ok = list_soft_visitor(referee, host, worker->found.at[i]);
    }
    return ok;
}

bool soft_list_visits(Referee *referee) {
    SoftBodies *all = &referee->soft;
    RefereeWorker *worker = referee_worker(referee, 0);
    for (uint32_t i = 0; i < all->tracked.count; i++) {
        all->boxes.at[i] = cover(referee, &all->tracked.at[i]);
    }
    bool ok = box_tree_build(&all->tree, all->boxes.at, 0, all->boxes.count);
    all->visits.count = 0;
    for (uint32_t i = 0; ok && i < all->tracked.count; i++) {
        ok = all->tracked.at[i].piece == NONE || list_visits(referee, i, worker);
    }
    for (uint32_t i = 0; ok && i < all->encounters.count; i++) {
        ok = ARRAY_PUSH(&default_allocator, all->visits, all->encounters.at[i].key);
    }
    return ok && sort_unique_keys(&default_allocator, &all->visits, &all->spare) &&
           ARRAY_RESIZE(&default_allocator, all->nearness, all->visits.count);
}

TrackedSoft *soft_keeper(const Referee *referee, uint32_t index) {
    TrackedSoft *tracked = referee->soft.tracked.at;
    while (tracked[index].keeper != index) {
        index = tracked[index].keeper = tracked[tracked[index].keeper].keeper;
    }
    return &tracked[index];
}

void soft_share_reserve(Referee *referee, uint32_t a, uint32_t b) {
    TrackedSoft *one = soft_keeper(referee, a), *other = soft_keeper(referee, b);
    if (one != other) {
        TrackedSoft *first = one < other ? one : other, *second = one < other ? other : one;
        first->reserve += second->reserve;
        second->reserve = 0;
        second->keeper = first->keeper;
    }
}
