#include "guard/one_sided.h"

#include "guard/policy.h"

enum {
    MOST_LOOKS = 16384, // at a piece that is passing, on one interval
};

typedef struct PassingSearch {
    const Scene *scene;
    uint32_t chain; // its shape
    const BodySweep *sweep;
    double time;
    PlacedHull visitor;
    bool passing;
} PassingSearch;

static bool check_segment(void *context, uint32_t piece) {
    PassingSearch *search = context;
    if (search->scene->pieces.at[piece].shape == search->chain) {
        const Mover mover = piece_mover(search->scene, piece, *search->sweep);
        const PlacedHull segment = mover_at(&mover, search->time);
        search->passing |=
            hull_separation(&segment, &search->visitor, 0) <
            -method_deep(search->scene, &segment.hull->convex, &search->visitor.hull->convex);
    }
    return !search->passing;
}

// A shape of several pieces is in front if any of them is, unless it is on its way through.
static bool is_shape_in_front(const Scene *scene, const SweptPair *pair, Side chain, double time) {
    const Piece *visitor = &scene->pieces.at[pair->piece[!chain]];
    PassingSearch search = {.scene = scene,
                            .chain = scene->pieces.at[pair->piece[chain]].shape,
                            .sweep = &pair->movers[chain].sweep,
                            .time = time};
    const PlacedHull segment = mover_at(&pair->movers[chain], time);
    bool in_front = false;
    for (int stage = 0; stage < 1 + in_front; stage++) {
        FOR_EACH_PIECE (scene, visitor->body, piece) {
            if (scene->pieces.at[piece].shape != visitor->shape || search.passing) {
                continue;
            }
            const Mover mover = piece_mover(scene, piece, pair->movers[!chain].sweep);
            search.visitor = mover_at(&mover, time);
            if (stage == 0) {
                in_front |= !is_behind_one_sided(scene, (uint32_t[]){pair->piece[chain], piece},
                                                 (PlacedHull[]){segment, search.visitor});
            } else {
                scene_query(scene, mover_box(&mover, time, time), check_segment, &search);
            }
        }
    }
    return in_front && !search.passing;
}

static bool is_in_front(const Scene *scene, const SweptPair *pair, const PlacedHull placed[2],
                        double time) {
    const Side chain = piece_has(scene, pair->piece[SIDE_A], PIECE_ONE_SIDED) ? SIDE_A : SIDE_B;
    return !is_behind_one_sided(scene, pair->piece, placed) ||
           (piece_has(scene, pair->piece[!chain], PIECE_SMOOTH) &&
            !piece_has(scene, pair->piece[!chain], PIECE_TERRAIN) &&
            is_shape_in_front(scene, pair, chain, time));
}

double sweep_to_front(const Scene *scene, const SweptPair *pair, float deep) {
    const Mover *movers = pair->movers;
    const float near = touching_gap(scene, deep);
    const SweepDepths depths = {.touch = near, .give = near, .allowed = -near};
    const double speed = movers_top_speed(&movers[0], &movers[1]) + 1e-30;
    // A core depth counts only half of a hull's skin, so a thin one reaches it before it truly
    // touches.
    const float through = deep + 0.5F * (float)scene->settings.method.skin;
    for (double time = pair->from; time < pair->to;) {
        const PlacedHull placed[2] = {mover_at(&movers[0], time), mover_at(&movers[1], time)};
        const float separation = hull_separation(&placed[0], &placed[1], 2 * near);
        // The last look that can still stop it must come just before it is through.
        const float stride =
            separation > -through ? clampf(separation + through, deep / 16, deep / 2) : -separation;
        const double next = time + dmax(stride / speed, (pair->to - pair->from) / MOST_LOOKS);
        if (separation > 2 * near) {
            const double met = sweep_impact(&movers[0], &movers[1], time, pair->to, depths);
            time = met > time ? met : next;
        } else if (separation > -through && is_in_front(scene, pair, placed, time)) {
            return time;
        } else {
            time = next;
        }
    }
    return NO_IMPACT;
}
