// A body's contacts. They are found afresh, so that they are those of its present pose, and the
// solver's records give their forces.
#include "collision/one_way.h"
#include "world/contact_forces.h"
#include "world/hits.h"
#include "world/world.h"

typedef struct NearSearch {
    Scene *scene;
    uint32_t piece;
} NearSearch;

static bool note_near(void *context, uint32_t other) {
    const NearSearch *search = context;
    Scene *scene = search->scene;
    return !pieces_may_collide(scene, search->piece, other) ||
           SCENE_PUSH(scene, scene->scratch.keys, unordered_key(search->piece, other));
}

// Leaves the pairs of pieces in `keys`, sorted.
static bool list_near_pairs(Scene *scene, uint32_t body) {
    for (int kind = 0; kind < TREE_KINDS; kind++) {
        if (!scene_allocated(scene, tree_tidy(&scene->work.allocator, &scene->trees[kind],
                                              &scene->scratch.tree))) {
            return false;
        }
    }
    scene->scratch.keys.count = 0;
    FOR_EACH_PIECE (scene, body, piece) {
        scene_query(scene, box_grown(scene->placements.at[piece].fat, contact_reach(scene)),
                    note_near, &(NearSearch){scene, piece});
    }
    return scene_sort(scene, &scene->scratch.keys);
}

static uint64_t pieces_key(const uint32_t piece[2]) {
    return key_of(piece[SIDE_A], piece[SIDE_B]);
}

// The solver's, or NULL.
static const Contact *find_record(const Scene *scene, const uint32_t piece[2]) {
    const uint64_t key = pieces_key(piece);
    uint32_t at = 0;
    for (uint32_t high = scene->pairs.count; at < high;) {
        const uint32_t middle = at + (high - at) / 2;
        if (pieces_key(scene->pairs.at[middle].piece) < key) {
            at = middle + 1;
        } else {
            high = middle;
        }
    }
    if (at < scene->pairs.count && pieces_key(scene->pairs.at[at].piece) == key &&
        scene->pairs.at[at].contact < PAIR_ENDED) {
        return &scene->contacts.at[scene->pairs.at[at].contact];
    }
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        for (uint32_t i = scene->profiles.at[scene->pieces.at[piece[side]].body].first_dormant;
             i != NONE; i = scene->contacts.at[i].next_dormant) {
            if (pieces_key(scene->contacts.at[i].piece) == key) {
                return &scene->contacts.at[i];
            }
        }
    }
    for (uint32_t i = 0; i < scene->woken_pairs.count; i++) {
        if (pieces_key(scene->woken_pairs.at[i].piece) == key) {
            return &scene->contacts.at[scene->woken_pairs.at[i].contact];
        }
    }
    return NULL;
}

// Saving a snapshot drops such records at once, and must not change what is read here.
static bool is_purged(const Scene *scene, const Contact *record) {
    for (uint32_t i = 0; i < scene->purged.count; i++) {
        if (scene->purged.at[i] == record->body[SIDE_A] ||
            scene->purged.at[i] == record->body[SIDE_B]) {
            return true;
        }
    }
    return false;
}

static PhysimContact describe(const Scene *scene, const uint32_t piece[2], uint32_t body,
                              const Manifold *manifold) {
    const Side own = scene->pieces.at[piece[SIDE_A]].body == body ? SIDE_A : SIDE_B;
    const Piece *other = &scene->pieces.at[piece[side_opposite(own)]];
    const DVec normal = dvec_from(manifold->normal);
    PhysimContact contact = {.body_a = body_id(scene, body),
                             .body_b = body_id(scene, other->body),
                             .shape_a = shape_id(scene, scene->pieces.at[piece[own]].shape),
                             .shape_b = shape_id(scene, other->shape),
                             .normal = dvec_scale(own == SIDE_A ? 1 : -1, normal),
                             .point_count = manifold->count,
                             .impulse = blow_impulse(scene, pieces_key(piece))};
    for (uint32_t i = 0; i < manifold->count; i++) {
        contact.separations[i] = manifold->points[i].separation;
        contact.points[i] =
            dvec_add_scaled(manifold_point(manifold, i), contact.separations[i] / 2, normal);
    }
    const Contact *record = find_record(scene, piece);
    if (record && !is_purged(scene, record)) {
        add_forces(scene, &contact, record, manifold);
        contact.impulse += record->impulse;
    }
    return contact;
}

// From the side of one of its bodies.
static PhysimContact describe_soft(const Scene *scene, const SoftTouch *touch, Side own) {
    const PhysimShapeId shapes[2] = {{0},
                                     touch->other & OTHER_FACET
                                         ? (PhysimShapeId){0}
                                         : shape_id(scene, scene->pieces.at[touch->other].shape)};
    return (PhysimContact){.body_a = body_id(scene, touch->body[own]),
                           .body_b = body_id(scene, touch->body[side_opposite(own)]),
                           .shape_a = shapes[own],
                           .shape_b = shapes[side_opposite(own)],
                           .normal = dvec_scale(own == SIDE_A ? 1 : -1, dvec_from(touch->normal)),
                           .point_count = 1,
                           .points = {touch->point},
                           .separations = {touch->separation},
                           .impulse = touch->impulse};
}

// Adds to the `count` that there are. Those with surfaces are as the last step left them.
static size_t add_soft_contacts(const Scene *scene, uint32_t body, PhysimContact *contacts,
                                size_t capacity, size_t count) {
    for (uint32_t i = 0; i < scene->soft_touches.count && (!contacts || count < capacity); i++) {
        const SoftTouch *touch = &scene->soft_touches.at[i];
        const Side own = touch->body[SIDE_A] == body ? SIDE_A : SIDE_B;
        if (touch->body[own] == body && contacts) {
            contacts[count] = describe_soft(scene, touch, own);
        }
        count += touch->body[own] == body;
    }
    return count;
}

size_t physim_body_contacts(PhysimWorld *world, PhysimBodyId body, PhysimContact *contacts,
                            size_t capacity) {
    STANDARD_FLOAT_MODE;
    Scene *scene = &world->scene;
    const uint32_t index = body_index(scene, body);
    if (index == NONE || !scene->bodies.at[index].enabled || scene_failed(scene) ||
        !list_near_pairs(scene, index)) {
        return 0;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < scene->scratch.keys.count && (!contacts || count < capacity); i++) {
        const uint32_t a = key_high(scene->scratch.keys.at[i]);
        const uint32_t b = key_low(scene->scratch.keys.at[i]);
        MeetingQuery query = {.piece = {a, b},
                              .placed = {piece_placed(scene, a), piece_placed(scene, b)},
                              .margin = contact_reach(scene),
                              .seams = SEAMS_WELDED,
                              .open_face = NO_FACE};
        query.engaged = has_landed(scene, query.piece);
        Meeting meeting;
        meet(scene, &query, &meeting);
        if (meeting.manifold.count > 0 && contacts) {
            contacts[count] = describe(scene, query.piece, index, &meeting.manifold);
        }
        count += meeting.manifold.count > 0;
    }
    return add_soft_contacts(scene, index, contacts, capacity, count);
}
