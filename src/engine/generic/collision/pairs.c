#include "collision/pairs.h"

#include "scene/sleep.h"

#include <stdlib.h>

enum {
    BUCKETS_PER_BLOCK = 48,
    PAIRS_PER_PIECE = 100,
    PAIRS_IN_ANY_SCENE = 500000,
};

// Far beyond any real pile, but reached at once when thousands of bodies share one spot.
static uint64_t most_pairs(const Scene *scene) {
    const uint64_t allowed = PAIRS_IN_ANY_SCENE + (uint64_t)PAIRS_PER_PIECE * scene->pieces.count;
    return allowed < PHYSIM_MAX_PAIRS ? allowed : PHYSIM_MAX_PAIRS;
}

static uint64_t pair_key(const Pair *pair) {
    return key_of(pair->piece[0], pair->piece[1]);
}

void release_contact(Scene *scene, uint32_t contact) {
    SCENE_PUSH(scene, scene->free_contacts, contact);
    scene->settings.contact_count--;
    scene->graph_changed = true;
}

// Merges `new_pairs`, which is sorted, into `pairs`, and drops those that have ended.
static void merge_new_pairs(Scene *scene) {
    const PairArray *old = &scene->pairs;
    const size_t most = (size_t)old->count + scene->scratch.new_pairs.count;
    scene->scratch.spare_pairs.count = 0;
    if (!SCENE_RESERVE(scene, scene->scratch.spare_pairs, most)) {
        return;
    }
    Pair *merged = scene->scratch.spare_pairs.at;
    uint32_t count = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i <= scene->scratch.new_pairs.count; i++) {
        const bool last = i == scene->scratch.new_pairs.count;
        const uint64_t key = last ? UINT64_MAX : pair_key(&scene->scratch.new_pairs.at[i]);
        for (; next < old->count && pair_key(&old->at[next]) <= key; next++) {
            merged[count] = old->at[next];
            count += old->at[next].contact != PAIR_ENDED;
        }
        if (last) {
            break;
        }
        const Pair *pair = &scene->scratch.new_pairs.at[i];
        if (count == 0 || pair_key(&merged[count - 1]) != key) {
            merged[count++] = *pair;
        } else if (pair->contact != NONE && merged[count - 1].contact == NONE) {
            merged[count - 1] = *pair;
        } else if (pair->contact != NONE) {
            release_contact(scene, pair->contact);
        }
    }
    const PairArray spare = scene->pairs;
    scene->pairs = scene->scratch.spare_pairs;
    scene->pairs.count = count;
    scene->scratch.spare_pairs = spare;
    if (count > most_pairs(scene)) {
        scene->work.failure = PHYSIM_TOO_LARGE;
    }
}

static int compare_pairs(const void *a, const void *b) {
    return (pair_key(a) > pair_key(b)) - (pair_key(a) < pair_key(b));
}

void restore_woken_pairs(Scene *scene) {
    if (scene->woken_pairs.count == 0) {
        return;
    }
    const PairArray woken = scene->woken_pairs;
    scene->woken_pairs = scene->scratch.new_pairs;
    scene->woken_pairs.count = 0;
    scene->scratch.new_pairs = woken;
    qsort(woken.at, woken.count, sizeof *woken.at, compare_pairs);
    merge_new_pairs(scene);
    scene->graph_changed = true;
}

typedef struct PairSearch {
    Scene *scene;
    Worker *worker;
} PairSearch;

static void note_overlap(void *context, uint32_t a, uint32_t b) {
    const PairSearch *search = context;
    Scene *scene = search->scene;
    if (pieces_may_collide(scene, a, b) && (scene->bodies.at[scene->pieces.at[a].body].awake ||
                                            scene->bodies.at[scene->pieces.at[b].body].awake)) {
        SCENE_PUSH(scene, search->worker->found, a < b ? key_of(a, b) : key_of(b, a));
    }
}

// Items count the changed buckets of the moving tree, and then those of the static one.
static void search_buckets(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Scene *scene = context;
    PairSearch search = {scene, &scene->scratch.workers[worker]};
    const Tree *moving = &scene->trees[TREE_MOVING];
    const Tree *fixed = &scene->trees[TREE_STATIC];
    for (uint32_t i = begin; i < end && !scene_failed(scene); i++) {
        if (i < moving->changed.count) {
            const uint32_t bucket = moving->changed.at[i];
            search.worker->tree_visits +=
                tree_new_overlaps(moving, bucket, moving, note_overlap, &search);
            tree_new_overlaps(moving, bucket, fixed, note_overlap, &search);
        } else {
            tree_new_overlaps(fixed, fixed->changed.at[i - moving->changed.count], moving,
                              note_overlap, &search);
        }
        // A pair is found at most twice, so this is a verdict that all threads would reach.
        if (search.worker->found.count > 2 * most_pairs(scene)) {
            scene->work.failure = PHYSIM_TOO_LARGE;
        }
    }
}

void find_pairs(Scene *scene) {
    restore_woken_pairs(scene);
    uint32_t buckets = 0;
    for (int kind = 0; kind < TREE_KINDS; kind++) {
        Tree *tree = &scene->trees[kind];
        scene_allocated(scene, tree_tidy(&scene->work.allocator, tree, &scene->scratch.tree));
        buckets += tree->changed.count;
    }
    if (buckets == 0 || scene_failed(scene)) {
        return;
    }
    pool_run(scene->work.pool, search_buckets, scene, buckets, BUCKETS_PER_BLOCK);
    uint64_t visits = 0;
    for (uint32_t i = 0; i < scene->work.threads; i++) {
        visits += scene->scratch.workers[i].tree_visits;
        scene->scratch.workers[i].tree_visits = 0;
    }
    tree_settle(&scene->trees[TREE_MOVING], visits);
    tree_settle(&scene->trees[TREE_STATIC], 0);
    if (!scene_collect_found(scene) || scene->scratch.keys.count == 0 ||
        !SCENE_RESIZE(scene, scene->scratch.new_pairs, scene->scratch.keys.count)) {
        return;
    }
    for (uint32_t i = 0; i < scene->scratch.keys.count; i++) {
        const uint32_t a = key_high(scene->scratch.keys.at[i]);
        const uint32_t b = key_low(scene->scratch.keys.at[i]);
        scene->scratch.new_pairs.at[i] =
            (Pair){.piece = {a, b},
                   .body = {scene->pieces.at[a].body, scene->pieces.at[b].body},
                   .contact = NONE};
    }
    merge_new_pairs(scene);
}

static bool involves_purged(const Scene *scene, const uint32_t bodies[2]) {
    return keys_contain(&scene->scratch.keys, bodies[0]) ||
           keys_contain(&scene->scratch.keys, bodies[1]);
}

// A sleeper that keeps a contact with a purged body wakes, which brings the contact into `pairs`.
static void wake_keepers(Scene *scene) {
    for (uint32_t body = 0; body < scene->profiles.count; body++) {
        for (uint32_t contact = scene->profiles.at[body].first_dormant; contact != NONE;
             contact = scene->contacts.at[contact].next_dormant) {
            if (involves_purged(scene, scene->contacts.at[contact].body)) {
                wake_body(scene, body);
                break;
            }
        }
    }
}

void purge_pairs(Scene *scene) {
    if (scene->purged.count == 0 || !scene_sort_indices(scene, &scene->purged)) {
        return;
    }
    wake_keepers(scene);
    restore_woken_pairs(scene);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        const Pair pair = scene->pairs.at[i];
        if (!involves_purged(scene, pair.body)) {
            scene->pairs.at[kept++] = pair;
        } else if (pair.contact < PAIR_ENDED) {
            release_contact(scene, pair.contact);
        }
    }
    scene->pairs.count = kept;
    for (uint32_t i = 0; i < scene->purged.count; i++) {
        const uint32_t body = scene->purged.at[i];
        if (scene->bodies.at[body].enabled) {
            FOR_EACH_PIECE (scene, body, piece) {
                tree_forget(piece_tree(scene, piece), piece);
            }
        }
    }
    scene->purged.count = 0;
}
