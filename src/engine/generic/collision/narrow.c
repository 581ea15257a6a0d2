#include "collision/narrow.h"

#include "collision/conveyor.h"
#include "collision/one_way.h"
#include "collision/pairs.h"
#include "collision/shortcuts.h"
#include "collision/speculate.h"
#include "scene/pair_lanes.h"
#include "scene/sleep.h"

enum {
    PAIRS_PER_BLOCK = 256,
    PREFETCH_AHEAD = 4,
};

static void refresh_contact(const Scene *scene, Contact *contact, const Meeting *meeting) {
    const Manifold *manifold = &meeting->manifold;
    Vec to_origin[2];
    float radius[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const Placement *placement = &scene->placements.at[contact->piece[side]];
        to_origin[side] =
            vec_add(placement->lever, vec_from(dvec_sub(manifold->origin, placement->center)));
        radius[side] = piece_hull(scene, contact->piece[side])->convex.radius;
    }
    contact_refresh(contact, manifold, to_origin, radius);
    contact->seam_sign = meeting->seam_sign;
    contact->open_face = meeting->open_face;
}

static Contact *begin_contact(Scene *scene, uint32_t index, Worker *worker) {
    if (!SCENE_RESIZE(scene, worker->new_contacts, worker->new_contacts.count + 1)) {
        return NULL;
    }
    const Pair *pair = &scene->pairs.at[index];
    const Placement *a = &scene->placements.at[pair->piece[SIDE_A]];
    const Placement *b = &scene->placements.at[pair->piece[SIDE_B]];
    NewContact *fresh = &worker->new_contacts.at[worker->new_contacts.count - 1];
    fresh->pair = index;
    fresh->contact = (Contact){
        .friction = mixed_friction(a, b),
        .restitution = mixed_restitution(a, b),
        .deep = pair->deep,
        .piece = {pair->piece[SIDE_A], pair->piece[SIDE_B]},
        .body = {pair->body[SIDE_A], pair->body[SIDE_B]},
        .surface = mixed_surface(scene, pair->piece),
    };
    return &fresh->contact;
}

// What comes out of the front of a one-sided chain is left to go on at its own speed.
static bool is_passing_through(const Scene *scene, const Pair *pair, const Manifold *manifold) {
    if (manifold->points[0].separation > -pair->deep ||
        !(piece_has(scene, pair->piece[SIDE_A], PIECE_ONE_SIDED) ||
          piece_has(scene, pair->piece[SIDE_B], PIECE_ONE_SIDED))) {
        return false;
    }
    const PackedTwist parting = packed_sub(scene->bodies.at[pair->body[SIDE_B]].velocity,
                                           scene->bodies.at[pair->body[SIDE_A]].velocity);
    return vec_dot(packed_linear(parting), manifold->normal) >
           (float)scene->settings.method.sleep_speed;
}

static bool is_foreseen(const Scene *scene, const Pair *pair, const Foresight *foresight) {
    return (scene->bodies.at[pair->body[SIDE_A]].crowded |
            scene->bodies.at[pair->body[SIDE_B]].crowded) &&
           mixed_restitution(&scene->placements.at[pair->piece[SIDE_A]],
                             &scene->placements.at[pair->piece[SIDE_B]]) <=
               foresight->most_restitution;
}

static float smaller_diameter(const Scene *scene, const Pair *pair) {
    return 2 * minf(scene->bodies.at[pair->body[SIDE_A]].extent,
                    scene->bodies.at[pair->body[SIDE_B]].extent);
}

static bool is_still_apart(const Scene *scene, Pair *pair, float margin) {
    const float slack = gap_on_kept_axis(scene, pair) - margin;
    if (slack > 0) {
        pair->slack = slack;
        pair->engaged = false;
    }
    return slack > 0;
}

static void examine_pair(Scene *scene, uint32_t index, const Foresight *foresight, Worker *worker) {
    Pair *pair = &scene->pairs.at[index];
    const uint32_t a = pair->piece[SIDE_A];
    const uint32_t b = pair->piece[SIDE_B];
    Contact *contact = pair->contact != NONE ? &scene->contacts.at[pair->contact] : NULL;
    if (!contact && !box_overlaps(scene->placements.at[a].fat, scene->placements.at[b].fat)) {
        pair->contact = PAIR_ENDED;
        return;
    }
    const PhysimMethod *method = &scene->settings.method;
    const float margin = contact_reach(scene);
    const bool guarded = method->ccd == PHYSIM_CCD_GUARDED;
    const bool foreseen = guarded && is_foreseen(scene, pair, foresight);
    if (!contact && !foreseen && method->ccd != PHYSIM_CCD_SPECULATIVE &&
        is_still_apart(scene, pair, margin)) {
        return;
    }
    const MeetingQuery query = {
        {a, b},
        {piece_placed(scene, a), piece_placed(scene, b)},
        margin,
        guarded ? SEAMS_WELDED : SEAMS_REPORTED,
        contact ? contact->open_face : NO_FACE,
        pair_is_engaged(scene, pair),
        foreseen ? smaller_diameter(scene, pair) : 0,
    };
    Meeting meeting;
    if (method->ccd == PHYSIM_CCD_SPECULATIVE) {
        meeting = meet_ahead(scene, &query, worker);
    } else {
        meet(scene, &query, &meeting);
    }
    FOR_EACH_AXIS (axis) {
        pair->axis[axis] = (int8_t)(int32_t)clampf(AXIS_SCALE * vec_at(meeting.axis, axis),
                                                   -AXIS_SCALE, AXIS_SCALE);
    }
    worker->counts[PHYSIM_COUNT_MANIFOLDS]++;
    pair->deep =
        method_deep(scene, &query.placed[SIDE_A].hull->convex, &query.placed[SIDE_B].hull->convex);
    const bool ahead = meeting.separation > margin;
    if (foreseen && ahead) {
        anticipate(scene, &query, foresight->depth * pair->deep, &meeting, worker);
    }
    pair->engaged &= !ahead;
    if (meeting.manifold.count == 0) {
        pair->slack = meeting.separation - margin;
        if (contact) {
            SCENE_PUSH(scene, worker->indices, pair->contact);
            pair->contact = NONE;
            pair->color = 0;
        }
        return;
    }
    if (!contact && is_passing_through(scene, pair, &meeting.manifold)) {
        pair->slack = 0;
        return;
    }
    contact = contact ? contact : begin_contact(scene, index, worker);
    if (contact) {
        refresh_contact(scene, contact, &meeting);
        pair->engaged =
            guarded && !ahead &&
            (piece_has(scene, a, PIECE_ONE_SIDED) | piece_has(scene, b, PIECE_ONE_SIDED));
        pair->slack = ahead ? (guarded ? -meeting.separation : 0)
                            : minf(RECYCLED_SHARE * contact->deep, 0.5F * margin);
        if (follow_conveyors(scene, contact)) {
            pair->slack = minf(pair->slack, 0);
        }
    }
}

static void prefetch_pair(const Scene *scene, const Pair *pair) {
    __builtin_prefetch(&scene->placements.at[pair->piece[SIDE_B]]);
    if (pair->contact != NONE) {
        const char *contact = (const char *)&scene->contacts.at[pair->contact];
        for (size_t line = 0; line < sizeof(Contact); line += 64) {
            __builtin_prefetch(contact + line);
        }
    }
}

// Lists the pairs whose slack has run out, without a branch on it. Pieces apart are charged a
// little for any motion, so that pairs which part are examined in the end, and dropped.
static uint32_t charge_motion(Scene *scene, uint32_t begin, uint32_t end, uint32_t *due) {
    const bool speculative = scene->settings.method.ccd == PHYSIM_CCD_SPECULATIVE;
    const bool guarded = scene->settings.method.ccd == PHYSIM_CCD_GUARDED;
    uint32_t count = 0;
    for (uint32_t first = begin; first < end; first += LANES) {
        const PairLanes pairs = load_pairs(scene, first, end);
        const Quad slack =
            pairs.slack -
            pair_approach(&pairs, quad_select(pairs.touching, quad_of(0.625F), quad_of(0.125F)));
        const uint32_t lanes = end - first < LANES ? end - first : LANES;
        // Under `guarded` a gap is taken to close in this step as fast as it did in the last.
        Quad coming =
            guarded ? quad_select(pairs.touching, WIDE_ZERO, pairs.slack - slack) : WIDE_ZERO;
        for (uint32_t lane = 0; speculative && lane < lanes; lane++) {
            coming[lane] = predicted_motion(scene, scene->pairs.at[first + lane].body);
        }
        const uint32_t spent = quad_bits(pairs.live & ~(slack > coming));
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < lanes; lane++) {
            scene->pairs.at[first + lane].slack = slack[lane];
            due[count] = first + lane;
            count += spent >> lane & 1U;
        }
    }
    return count;
}

typedef struct Examination {
    Scene *scene;
    const Foresight *foresight;
} Examination;

static void examine_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Examination *examination = context;
    Scene *scene = examination->scene;
    uint32_t due[PAIRS_PER_BLOCK] = {0};
    for (; begin < end; begin += PAIRS_PER_BLOCK) {
        const uint32_t count = charge_motion(
            scene, begin, end - begin < PAIRS_PER_BLOCK ? end : begin + PAIRS_PER_BLOCK, due);
        for (uint32_t i = 0; i < count; i++) {
            if (i + PREFETCH_AHEAD < count) {
                prefetch_pair(scene, &scene->pairs.at[due[i + PREFETCH_AHEAD]]);
            }
            examine_pair(scene, due[i], examination->foresight, &scene->scratch.workers[worker]);
        }
    }
}

static void adopt_contact(Scene *scene, const NewContact *fresh) {
    uint32_t index = scene->contacts.count;
    if (scene->free_contacts.count > 0) {
        index = scene->free_contacts.at[--scene->free_contacts.count];
    } else if (!SCENE_RESIZE(scene, scene->contacts, index + 1)) {
        return;
    }
    scene->contacts.at[index] = fresh->contact;
    scene->pairs.at[fresh->pair].contact = index;
    scene->settings.contact_count++;
    scene->graph_changed = true;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        if (!scene->bodies.at[fresh->contact.body[side]].awake) {
            wake_body(scene, fresh->contact.body[side]);
        }
    }
}

void update_contacts(Scene *scene, const Foresight *foresight) {
    pool_run(scene->work.pool, examine_pairs, &(Examination){scene, foresight}, scene->pairs.count,
             PAIRS_PER_BLOCK);
    for (uint32_t w = 0; w < scene->work.threads; w++) {
        Worker *worker = &scene->scratch.workers[w];
        for (uint32_t i = 0; i < worker->indices.count; i++) {
            release_contact(scene, worker->indices.at[i]);
        }
        for (uint32_t i = 0; i < worker->new_contacts.count; i++) {
            adopt_contact(scene, &worker->new_contacts.at[i]);
        }
        worker->indices.count = worker->new_contacts.count = 0;
    }
    for (uint32_t i = 0; i < scene->shifted.count; i++) {
        scene->shifts.at[scene->shifted.at[i]] = PACKED_ZERO;
    }
    scene->shifted.count = 0;
    restore_woken_pairs(scene);
}
