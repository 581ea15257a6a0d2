#include "guard/scan.h"

#include "collision/one_way.h"
#include "collision/pairs.h"
#include "guard/policy.h"
#include "guard/sight.h"
#include "guard/sweeps.h"
#include "scene/pair_lanes.h"
#include "scene/place.h"

enum {
    BODIES_PER_BLOCK = 128,
    PAIRS_PER_BLOCK = 512,
    CONTACTS_PER_BLOCK = 256,
};

// The share of its motion across a pair's axis that the axis's rounding may hide.
static const float axis_rounding = 0.01F;

typedef struct Scan {
    const Commons *commons;
    Region *regions;
    const IndexArray *noted;
} Scan;

// The least that it may have had at the start of the step, since its manifold may be stale.
static float least_separation(const Scene *scene, const Contact *contact) {
    return first_separation(scene, contact) -
           minf(RECYCLED_SHARE * contact->deep, 0.5F * contact_reach(scene));
}

static float final_separation(const Contact *contact) {
    float least = INFINITY;
    for (uint32_t point = 0; point < CONTACT_POINTS; point++) {
        least = minf(least, contact->separation[point]);
    }
    return least;
}

static float pair_laxity(const Commons *commons, const uint32_t body[2]) {
    return solver_laxity(commons, body[0]) + solver_laxity(commons, body[1]);
}

static void sweep_solved(const Scan *scan, const uint32_t piece[2], const uint32_t body[2],
                         bool engaged, uint32_t worker) {
    Scene *scene = scan->commons->scene;
    SweptPair pair;
    pair.from = 0;
    pair.to = 1;
    pair.laxity = pair_laxity(scan->commons, body);
    pair.engaged = engaged;
    for (int i = 0; i < 2; i++) {
        pair.piece[i] = piece[i];
        pair.movers[i] = piece_mover(
            scene, piece[i], body_sweep(&scene->bodies.at[body[i]], scene->shifts.at[body[i]]));
    }
    Event event = {.body = {body[0], body[1]}};
    scene->scratch.workers[worker].counts[PHYSIM_COUNT_CASTS]++;
    if (sweep_pair(scene, &pair, &event)) {
        SCENE_PUSH(scene, scan->regions[worker].queue, event);
    }
}

// Whether a pair stays within the overlap that it is allowed, however it uses its approach.
static bool is_harmless(const Scan *scan, const Pair *pair, float gap, float approach) {
    const Scene *scene = scan->commons->scene;
    if (pair->contact != NONE) {
        gap = pair->slack < 0 ? -pair->slack
                              : least_separation(scene, &scene->contacts.at[pair->contact]);
    } else if (gap == 0 || either_has(scene, pair->piece, PIECE_ONE_SIDED | PIECE_ONE_WAY)) {
        return false;
    }
    return approach < gap + pair_allowance(scene, pair->piece, pair->deep,
                                           pair_laxity(scan->commons, pair->body));
}

static void scan_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Scan *scan = context;
    const Scene *scene = scan->commons->scene;
    const float margin = contact_reach(scene);
    for (uint32_t first = begin; first < end; first += LANES) {
        const PairLanes pairs = load_pairs(scene, first, end);
        const Quad gap =
            quad_select(pairs.deep > 0, quad_max(pairs.slack + margin, WIDE_ZERO), WIDE_ZERO);
        const Quad room = quad_select(pairs.touching, quiet_motion * pairs.deep, gap);
        const Quad approach = pair_approach(&pairs, quad_of(axis_rounding));
        for (uint32_t lanes = quad_bits(pairs.live & (approach > room)); lanes;
             lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes);
            const Pair *pair = &scene->pairs.at[first + lane];
            if (!is_harmless(scan, pair, gap[lane], approach[lane])) {
                sweep_solved(scan, pair->piece, pair->body, pair_is_engaged(scene, pair), worker);
            }
        }
    }
}

// A load can press a contact through too slowly for its motion to give it away.
static void scan_deep_contacts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Scan *scan = context;
    const Scene *scene = scan->commons->scene;
    for (uint32_t i = begin; i < end; i++) {
        const Contact *contact = &scene->contacts.at[scan->noted->at[i]];
        const float motion =
            relative_motion(scene->shifts.at[contact->body[0]], scene->shifts.at[contact->body[1]]);
        const float allowed = allowed_overlap(
            scene, contact->deep, pair_laxity(scan->commons, contact->body), contact->restitution);
        if (overlap_lasts(scene, contact->deep, first_separation(scene, contact),
                          final_separation(contact))) {
            SCENE_PUSH(scan->commons->scene, scan->regions[worker].queue,
                       (Event){.body = {contact->body[0], contact->body[1]},
                               .piece = {contact->piece[0], contact->piece[1]}});
        } else if (final_separation(contact) < -allowed ||
                   least_separation(scene, contact) - minf(motion, quiet_motion * contact->deep) <
                       -contact->deep) {
            sweep_solved(scan, contact->piece, contact->body, true, worker);
        }
    }
}

// A path that goes out of sight is not looked at. An event gives its body a shorter one.
static void cover_paths(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Scan *scan = context;
    Scene *scene = scan->commons->scene;
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t index = scene->awake.at[i];
        const Body *body = &scene->bodies.at[index];
        const Vec shift = packed_linear(scene->shifts.at[index]);
        if (vec_taxicab(shift) > least_sight * body->extent && body_is_dynamic(body) &&
            share_in_sight(scene, body, body->center, shift) < 1) {
            SCENE_PUSH(scene, scan->regions[worker].queue,
                       (Event){.body = {index, index}, .piece = {NONE, NONE}});
        } else {
            cover_solved_body(scene, index, &scene->scratch.workers[worker]);
        }
    }
}

void scan_paths(const Commons *commons, Region *regions) {
    Scene *scene = commons->scene;
    Scan scan = {commons, regions, NULL};
    if (2 * scene->step.largest_motion > scene->settings.method.contact_margin) {
        pool_run(scene->work.pool, cover_paths, &scan, scene->awake.count, BODIES_PER_BLOCK);
        move_listed_pieces(scene);
    }
    find_pairs(scene);
    pool_run(scene->work.pool, scan_pairs, &scan, scene->pairs.count, PAIRS_PER_BLOCK);
    for (uint32_t w = 0; w < scene->work.threads; w++) {
        scan.noted = &scene->scratch.workers[w].noted_contacts;
        pool_run(scene->work.pool, scan_deep_contacts, &scan, scan.noted->count,
                 CONTACTS_PER_BLOCK);
    }
}
