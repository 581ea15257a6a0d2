#include "guard/neighbors.h"

#include "collision/one_way.h"
#include "guard/policy.h"
#include "scene/place.h"

static void link_edge(Commons *commons, Edge *edge, uint32_t index, const bool listed[2]) {
    for (int side = 0; side < 2; side++) {
        if (listed[side]) {
            edge->next[side] = commons->first_edge.at[edge->piece[side]];
            commons->first_edge.at[edge->piece[side]] = index;
        }
    }
}

static bool is_dynamic_piece(const Scene *scene, uint32_t piece) {
    return body_is_dynamic(&scene->bodies.at[scene->pieces.at[piece].body]);
}

bool link_pairs(Commons *commons) {
    Scene *scene = commons->scene;
    const PlanNode *nodes = commons->plan->nodes.at;
    if (!SCENE_RESIZE(scene, commons->edges, scene->pairs.count)) {
        return false;
    }
    for (uint32_t i = scene->pairs.count; i-- > 0;) {
        const Pair *pair = &scene->pairs.at[i];
        Edge *edge = &commons->edges.at[i];
        *edge = (Edge){.piece = {pair->piece[0], pair->piece[1]},
                       .contact = pair->contact,
                       .engaged = pair_is_engaged(scene, pair)};
        bool listed[2];
        for (int side = 0; side < 2; side++) {
            listed[side] = pair->contact != PAIR_ENDED &&
                           (node_is_dynamic(&nodes[pair->body[side]]) ||
                            body_is_dynamic(&scene->bodies.at[pair->body[side]]));
        }
        link_edge(commons, edge, i, listed);
    }
    return true;
}

static void empty_lists(Commons *commons, const Edge *edges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        commons->first_edge.at[edges[i].piece[0]] = NONE;
        commons->first_edge.at[edges[i].piece[1]] = NONE;
    }
}

void unlink_edges(Commons *commons) {
    empty_lists(commons, commons->edges.at, commons->edges.count);
    commons->edges.count = 0;
    for (uint32_t i = 0; i < commons->region_count; i++) {
        empty_lists(commons, commons->regions[i].edges.at, commons->regions[i].edges.count);
    }
}

// Its edges are at the heads of their lists, the latest first.
static void pop_edges(Commons *commons, const Region *region) {
    for (uint32_t i = region->edges.count; i-- > 0;) {
        const Edge *edge = &region->edges.at[i];
        for (int side = 0; side < 2; side++) {
            uint32_t *first = &commons->first_edge.at[edge->piece[side]];
            *first = *first == commons->edges.count + i ? edge->next[side] : *first;
        }
    }
}

void restore_edges(Commons *commons) {
    const Scene *scene = commons->scene;
    for (uint32_t i = 0; i < commons->region_count; i++) {
        if (commons->regions[i].interfered) {
            pop_edges(commons, &commons->regions[i]);
        }
    }
    for (uint32_t i = 0; i < commons->edges.count; i++) {
        const Pair *pair = &scene->pairs.at[i];
        Edge *edge = &commons->edges.at[i];
        const bool engaged = pair_is_engaged(scene, pair);
        if (edge->cluster == 0 && !edge->struck && edge->engaged == engaged) {
            continue;
        }
        const uint32_t body = pair->body[!body_is_dynamic(&scene->bodies.at[pair->body[0]])];
        if (body_region(commons, body)->interfered) {
            edge->engaged = engaged;
            edge->struck = false;
            edge->cluster = 0;
        }
    }
}

typedef struct NeighborSearch {
    Region *region;
    uint32_t piece;
} NeighborSearch;

static bool note_neighbor(void *context, uint32_t other) {
    const NeighborSearch *search = context;
    Region *region = search->region;
    return keys_contain(&region->known_keys, other) ||
           !pieces_may_collide(region->scene, search->piece, other) ||
           SCENE_PUSH(region->scene, region->keys, other);
}

// Lists in `keys` the pieces in a box to which it has no edge yet, in order.
static bool find_new_neighbors(Region *region, uint32_t piece, Box box) {
    Scene *scene = region->scene;
    NeighborSearch search = {region, piece};
    region->keys.count = region->known_keys.count = 0;
    FOR_EACH_EDGE (region, piece, edge) {
        SCENE_PUSH(scene, region->known_keys, edge_other(edge_at(region, edge), piece));
    }
    scene_allocated(
        scene, sort_unique_keys(&scene->work.allocator, &region->known_keys, &region->spare_keys));
    region->cluster.problem.work += SWEEP_WORK + region->known_keys.count;
    scene_query(scene, box, note_neighbor, &search);
    for (uint32_t i = 0; i < region->covers.count; i++) {
        if (box_overlaps(region->covers.at[i].box, box)) {
            note_neighbor(&search, region->covers.at[i].piece);
        }
    }
    return scene_allocated(
        scene, sort_unique_keys(&scene->work.allocator, &region->keys, &region->spare_keys));
}

void cover_piece(Region *region, uint32_t piece, Box needed) {
    Scene *scene = region->scene;
    Commons *commons = region->commons;
    uint32_t *cover = &commons->cover_of.at[piece];
    // A sleeper has pairs only with what is awake.
    if (*cover != NONE ? box_contains(region->covers.at[*cover].box, needed)
                       : box_contains(scene->placements.at[piece].fat, needed) &&
                             scene->bodies.at[scene->pieces.at[piece].body].awake) {
        return;
    }
    if (*cover == NONE) {
        region->strayed = region->covers.count > 0 ? region->strayed : EMPTY_BOX;
        if (!SCENE_PUSH(scene, region->covers, (Cover){EMPTY_BOX, EMPTY_BOX, piece})) {
            return;
        }
        *cover = region->covers.count - 1;
    }
    const Box box = region->covers.at[*cover].box = fatten(scene, piece, needed, (Vec){0});
    region->covers.at[*cover].visited = box_union(region->covers.at[*cover].visited, box);
    region->strayed = box_union(region->strayed, box);
    if (!find_new_neighbors(region, piece, box)) {
        return;
    }
    for (uint32_t i = 0; i < region->keys.count; i++) {
        const uint32_t other = key_low(region->keys.at[i]);
        const bool dynamic = is_dynamic_piece(scene, other);
        const bool first = piece < other;
        const Edge edge = {.piece = {first ? piece : other, first ? other : piece},
                           .contact = NONE,
                           .engaged = has_landed(scene, (uint32_t[]){piece, other})};
        if ((dynamic && !region_owns(region, scene->pieces.at[other].body)) ||
            !SCENE_PUSH(scene, region->edges, edge)) {
            return;
        }
        link_edge(commons, &region->edges.at[region->edges.count - 1],
                  commons->edges.count + region->edges.count - 1,
                  (bool[]){first || dynamic, !first || dynamic});
    }
}

bool covers_meet(const Region *a, const Region *b) {
    if (b->covers.count == 0 || !box_overlaps(a->strayed, b->strayed)) {
        return false;
    }
    for (uint32_t i = 0; i < a->covers.count; i++) {
        const Box own = a->covers.at[i].visited;
        for (uint32_t k = 0; k < b->covers.count && box_overlaps(own, b->strayed); k++) {
            if (box_overlaps(own, b->covers.at[k].visited)) {
                return true;
            }
        }
    }
    return false;
}
