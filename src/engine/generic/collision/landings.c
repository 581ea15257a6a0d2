#include "collision/landings.h"

#include "collision/one_way.h"

#include <string.h>

typedef enum Verdict {
    UNDECIDED,
    LANDED,
    PASSING,
} Verdict;

// A normal that is within 60° of a one-way shape's direction bears a body as that shape would.
static const float least_support = 0.5F;

typedef struct Footing {
    const Scene *scene;
    uint32_t visitor;
    Vec up;
    float sunk; // into the deepest of its supports; below 0 if it has none
} Footing;

static bool check_support(void *context, uint32_t piece) {
    Footing *footing = context;
    const Scene *scene = footing->scene;
    const uint32_t pair[2] = {piece, footing->visitor};
    if (!pieces_may_collide(scene, piece, footing->visitor)) {
        return true;
    }
    const MeetingQuery query = {
        .piece = {piece, footing->visitor},
        .placed = {piece_placed(scene, piece), piece_placed(scene, footing->visitor)},
        .margin = contact_reach(scene),
        .seams = SEAMS_KEPT,
        .open_face = NO_FACE,
        .engaged = has_landed(scene, pair)};
    Meeting meeting;
    meet(scene, &query, &meeting);
    if (meeting.manifold.count > 0 && vec_dot(meeting.axis, footing->up) > least_support) {
        footing->sunk = maxf(footing->sunk, maxf(-meeting.separation, 0));
    }
    return true;
}

// How far a pair's visitor has sunk into whatever else it stands on, or below 0 if on nothing.
static float sunk_elsewhere(const Scene *scene, const Pair *pair) {
    const Side host = piece_has(scene, pair->piece[SIDE_A], PIECE_ONE_WAY) ? SIDE_A : SIDE_B;
    const uint32_t piece = pair->piece[host];
    Footing footing = {scene, pair->piece[side_opposite(host)],
                       solid_side(scene, piece, scene->placements.at[piece].rotation), -1};
    scene_query(scene, box_grown(scene->placements.at[footing.visitor].fat, contact_reach(scene)),
                check_support, &footing);
    return footing.sunk;
}

// The way that a pair came is known only if both went straight, as the solver moved them. One that
// was put there has no way, and `guarded` has told of every landing on a path that it changed.
static bool landed_on_the_way(Approach *approach, const PackedTwist shifts[2]) {
    bool placed = false;
    bool redirected = false;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        placed |= packed_swing(shifts[side]) == INFINITY && packed_is_zero(shifts[side]);
        redirected |= packed_swing(shifts[side]) == INFINITY;
    }
    const bool was_passing = approach->passing;
    if (!placed && sweep_to_landing(approach, 0, 1) != NO_IMPACT) {
        return true;
    }
    if (redirected && approach->scene->settings.method.ccd != PHYSIM_CCD_GUARDED) {
        approach->passing = was_passing;
    }
    return false;
}

// A body that has sunk deep at a join is nearer the sides of the tiles, which welding hides.
static bool is_borne(const Scene *scene, const Pair *pair, Stance stance) {
    if (stance.facing > 0 || stance.separation >= 0) {
        return stance.facing > 0;
    }
    const uint32_t a = pair->piece[SIDE_A];
    const uint32_t b = pair->piece[SIDE_B];
    const MeetingQuery query = {.piece = {a, b},
                                .placed = {piece_placed(scene, a), piece_placed(scene, b)},
                                .seams = SEAMS_WELDED,
                                .open_face = NO_FACE,
                                .engaged = true};
    Meeting meeting;
    meet(scene, &query, &meeting);
    return meeting.manifold.count > 0;
}

static Verdict judge(const Scene *scene, const Pair *pair) {
    Mover movers[2];
    PackedTwist shifts[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        shifts[side] = scene->shifts.at[pair->body[side]];
        BodySweep arrival = body_sweep(&scene->bodies.at[pair->body[side]], shifts[side]);
        arrival.start = 1;
        movers[side] = piece_mover(scene, pair->piece[side], arrival);
    }
    Approach approach = approach_of(scene, pair->piece, movers);
    const Stance now = stance_at(&approach, 1);
    if (now.separation > maxf(contact_reach(scene), 2 * approach.reach)) {
        return UNDECIDED;
    }
    if (has_landed(scene, pair->piece)) {
        const Verdict otherwise = now.separation < -approach.tolerance ? PASSING : UNDECIDED;
        return is_borne(scene, pair, now) ? LANDED : otherwise;
    }
    // What has sunk into a floor is as clear of a flush ledge as it can be.
    const float sunk = now.separation <= 0 ? sunk_elsewhere(scene, pair) : -1;
    const bool flush = sunk >= 0 && now.separation > -(sunk + approach.reach) && now.facing > 0;
    approach.tolerance += maxf(sunk, 0);
    if (landed_on_the_way(&approach, shifts) && is_borne(scene, pair, now)) {
        return LANDED;
    }
    approach.passing &= !flush;
    approach.reach = maxf(approach.reach, contact_reach(scene));
    if (sweep_to_landing(&approach, 1, 1) != NO_IMPACT) {
        return LANDED;
    }
    return approach.passing ? PASSING : UNDECIDED;
}

// A sleeper has no pairs, and its verdicts wait for it.
static void keep_sleepers(Scene *scene, const KeyArray *known, KeyArray *kept) {
    for (uint32_t i = 0; i < known->count; i++) {
        const Body *a = &scene->bodies.at[scene->pieces.at[key_high(known->at[i])].body];
        const Body *b = &scene->bodies.at[scene->pieces.at[key_low(known->at[i])].body];
        if (!a->awake && !b->awake && a->enabled && b->enabled) {
            SCENE_PUSH(scene, *kept, known->at[i]);
        }
    }
}

static void replace_set(Scene *scene, KeyArray *set, KeyArray *fresh) {
    keep_sleepers(scene, set, fresh);
    if (scene_sort(scene, fresh) && SCENE_RESIZE(scene, *set, fresh->count) && set->count > 0) {
        memcpy(set->at, fresh->at, set->count * sizeof *set->at);
    }
    fresh->count = 0;
}

void update_landings(Scene *scene) {
    if (!scene->settings.has_one_way) {
        return;
    }
    KeyArray *landed = &scene->scratch.keys;
    KeyArray *passing = &scene->scratch.workers[0].found;
    landed->count = 0;
    for (uint32_t i = 0; i < scene->pairs.count; i++) {
        Pair *pair = &scene->pairs.at[i];
        if (pair->contact == PAIR_ENDED || !either_has(scene, pair->piece, PIECE_ONE_WAY)) {
            continue;
        }
        const Verdict verdict = judge(scene, pair);
        if (verdict != UNDECIDED) {
            KeyArray *set = verdict == LANDED ? landed : passing;
            SCENE_PUSH(scene, *set, key_of(pair->piece[SIDE_A], pair->piece[SIDE_B]));
        }
        if ((verdict == LANDED) != (pair->contact != NONE)) {
            pair->slack = minf(pair->slack, 0);
        }
    }
    replace_set(scene, &scene->landed, landed);
    replace_set(scene, &scene->passing, passing);
}

static void set_member(Scene *scene, KeyArray *set, uint64_t key, bool member) {
    const uint32_t at = keys_lower_bound(set, key);
    const bool present = at < set->count && set->at[at] == key;
    if (present && !member) {
        memmove(set->at + at, set->at + at + 1, (--set->count - at) * sizeof key);
    } else if (member && !present && SCENE_PUSH(scene, *set, key)) {
        memmove(set->at + at + 1, set->at + at, (set->count - 1 - at) * sizeof key);
        set->at[at] = key;
    }
}

void set_landed(Scene *scene, const uint32_t piece[2], bool landed) {
    const uint64_t key = unordered_key(piece[0], piece[1]);
    set_member(scene, &scene->landed, key, landed);
    if (landed) {
        set_member(scene, &scene->passing, key, false);
    }
}

static bool key_has_visitor(const Scene *scene, uint64_t key, uint32_t body) {
    const uint32_t a = key_high(key);
    const uint32_t b = key_low(key);
    return (scene->pieces.at[a].body == body && piece_has(scene, b, PIECE_ONE_WAY)) ||
           (scene->pieces.at[b].body == body && piece_has(scene, a, PIECE_ONE_WAY));
}

static void forget(Scene *scene, bool (*concerns)(const Scene *, uint64_t, uint32_t),
                   uint32_t index) {
    KeyArray *sets[] = {&scene->landed, &scene->passing};
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < sets[set]->count; i++) {
            if (!concerns(scene, sets[set]->at[i], index)) {
                sets[set]->at[kept++] = sets[set]->at[i];
            }
        }
        sets[set]->count = kept;
    }
}

void forget_shape_landings(Scene *scene, uint32_t shape) {
    forget(scene, key_has_shape, shape);
}

// Its last shift is not how it came here, and is charged to its pairs in full through its swing.
void forget_body_landings(Scene *scene, uint32_t body) {
    forget(scene, key_has_visitor, body);
    PackedTwist *shift = &scene->shifts.at[body];
    if (packed_swing(*shift) == INFINITY) {
        *shift = packed_of((Vec){0}, (Spin){0}, INFINITY);
    }
}
