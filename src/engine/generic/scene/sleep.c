#include "scene/sleep.h"

static void note_awake_changed(Scene *scene) {
    scene->settings.awake_stale = true;
    scene->graph_changed = true;
}

static void rouse(Scene *scene, uint32_t body) {
    if (!SCENE_PUSH(scene, scene->awake, body)) {
        return;
    }
    scene->bodies.at[body].awake = true;
    scene->bodies.at[body].rest_time = 0;
    FOR_EACH_PIECE (scene, body, piece) {
        tree_forget(&scene->trees[TREE_MOVING], piece);
    }
    BodyProfile *profile = &scene->profiles.at[body];
    for (uint32_t index = profile->first_dormant; index != NONE;) {
        const Contact *contact = &scene->contacts.at[index];
        SCENE_PUSH(scene, scene->woken_pairs,
                   (Pair){.piece = {contact->piece[0], contact->piece[1]},
                          .body = {contact->body[0], contact->body[1]},
                          .contact = index});
        index = contact->next_dormant;
    }
    profile->first_dormant = NONE;
    note_awake_changed(scene);
}

static void rouse_ring(Scene *scene, uint32_t first) {
    const Body *body = &scene->bodies.at[first];
    if (body->awake || !body->enabled || !body_is_dynamic(body)) {
        return;
    }
    uint32_t member = first;
    do {
        const uint32_t next = scene->profiles.at[member].next_asleep;
        scene->profiles.at[member].next_asleep = member;
        rouse(scene, member);
        member = next;
    } while (member != first);
}

static void rouse_jointed(Scene *scene, uint32_t body) {
    FOR_EACH_JOINT (scene, body, index) {
        const Joint *joint = &scene->joints.at[index];
        if (joint->enabled) {
            rouse_ring(scene, joint_other(joint, body));
        }
    }
}

// Bodies that were made asleep are each a ring of their own, so waking must follow joints too.
static void spread_from(Scene *scene, uint32_t first_roused) {
    for (uint32_t i = first_roused; i < scene->awake.count && scene->joints.count > 0; i++) {
        rouse_jointed(scene, scene->awake.at[i]);
    }
}

void wake_body(Scene *scene, uint32_t body) {
    Body *record = &scene->bodies.at[body];
    const uint32_t first_roused = scene->awake.count;
    if (record->type != PHYSIM_BODY_KINEMATIC) {
        rouse_ring(scene, body);
    } else if (!record->awake && record->enabled && !packed_is_zero(record->velocity)) {
        rouse(scene, body);
    }
    spread_from(scene, first_roused);
}

void wake_jointed(Scene *scene, uint32_t body) {
    const uint32_t first_roused = scene->awake.count;
    rouse_jointed(scene, body);
    spread_from(scene, first_roused);
}

typedef struct TouchSearch {
    Scene *scene;
    uint32_t piece;
} TouchSearch;

static bool wake_if_touching(void *context, uint32_t other) {
    const TouchSearch *search = context;
    Scene *scene = search->scene;
    const uint32_t body = scene->pieces.at[other].body;
    if (pieces_may_collide(scene, search->piece, other)) {
        // A contact may outlive the margin by as much again before it is next examined.
        const float reach = 2 * (float)scene->settings.method.contact_margin;
        const PlacedHull a = piece_placed(scene, search->piece);
        const PlacedHull b = piece_placed(scene, other);
        if (hull_separation(&a, &b, reach) <= reach) {
            wake_body(scene, body);
            scene->bodies.at[body].rest_time = 0;
        }
    }
    return true;
}

void wake_touching(Scene *scene, uint32_t body) {
    Tree *tree = &scene->trees[TREE_MOVING];
    if (!scene->bodies.at[body].enabled ||
        !scene_allocated(scene, tree_tidy(&scene->work.allocator, tree, &scene->scratch.tree))) {
        return;
    }
    FOR_EACH_PIECE (scene, body, piece) {
        const Box box = box_grown(scene->placements.at[piece].fat,
                                  (float)scene->settings.method.contact_margin);
        tree_query(tree, box, wake_if_touching, &(TouchSearch){scene, piece});
    }
}

void sleep_island(Scene *scene, const uint32_t *bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Body *body = &scene->bodies.at[bodies[i]];
        body->awake = false;
        body->velocity = PACKED_ZERO;
        scene->profiles.at[bodies[i]].next_asleep = bodies[i + 1 < count ? i + 1 : 0];
    }
    note_awake_changed(scene);
}

void retire_sleepers(Scene *scene) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        const Pair pair = scene->pairs.at[i];
        const Body *first = &scene->bodies.at[pair.body[0]];
        if (first->awake || scene->bodies.at[pair.body[1]].awake) {
            scene->pairs.at[kept++] = pair;
        } else if (pair.contact < PAIR_ENDED) {
            BodyProfile *keeper = &scene->profiles.at[pair.body[body_is_dynamic(first) ? 0 : 1]];
            scene->contacts.at[pair.contact].next_dormant = keeper->first_dormant;
            keeper->first_dormant = pair.contact;
        }
    }
    scene->pairs.count = kept;
    order_awake(scene);
}

static void list_active_joints(Scene *scene) {
    scene->active_joints.count = 0;
    for (uint32_t i = 0; i < scene->awake.count && scene->joints.count > 0; i++) {
        const uint32_t body = scene->awake.at[i];
        if (!scene->bodies.at[body].jointed) {
            continue;
        }
        FOR_EACH_JOINT (scene, body, index) {
            const Joint *joint = &scene->joints.at[index];
            if (joint_owner(scene, joint) == body && joint_is_on(scene, joint)) {
                SCENE_PUSH(scene, scene->active_joints, index);
            }
        }
    }
    scene_sort_indices(scene, &scene->active_joints);
}

void order_awake(Scene *scene) {
    if (!scene->settings.awake_stale) {
        return;
    }
    uint32_t kept = 0;
    bool ordered = true;
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        const uint32_t body = scene->awake.at[i];
        if (scene->bodies.at[body].awake) {
            ordered = ordered && (kept == 0 || scene->awake.at[kept - 1] < body);
            scene->awake.at[kept++] = body;
        }
    }
    scene->awake.count = kept;
    if (!ordered) {
        scene_sort_indices(scene, &scene->awake);
    }
    list_active_joints(scene);
    scene->settings.awake_stale = false;
    scene->graph_changed = true;
}
