// Finding the impacts between the timeline's intervals.
#include "ccd/timeline.h"
#include "collision/landings.h"
#include "collision/one_way.h"
#include "collision/pairs.h"
#include "scene/pair_lanes.h"
#include "scene/place.h"

enum {
    PAIRS_PER_BLOCK = 512,
    LOOKS_WHILE_PASSING = 64,
};

// A pair that moves less than its gap and this share of its `deep` cannot come to harm.
static const float quiet_share = 0.25F;

static bool add_if_solid(void *context, uint32_t other) {
    Timeline *timeline = context;
    IndexArray *nearby = &timeline->nearby;
    return !pieces_may_collide(timeline->scene, nearby->at[0], other) ||
           SCENE_PUSH(timeline->scene, *nearby, other);
}

void list_nearby(Timeline *timeline, uint32_t piece, Box box) {
    IndexArray *nearby = &timeline->nearby;
    nearby->count = 0;
    if (SCENE_PUSH(timeline->scene, *nearby, piece)) { // held first, for the search to read
        scene_query(timeline->scene, box, add_if_solid, timeline);
        nearby->at[0] = nearby->at[--nearby->count];
    }
}

// What is passing through a one-sided chain is let be, until it is clear and could come back.
static double sweep_from_front(const Scene *scene, const uint32_t piece[2], const Mover movers[2],
                               double from, double to, SweepDepths depths) {
    const double interval = dmax((to - from) / LOOKS_WHILE_PASSING, 0x1p-30);
    const float deep = deep_overlap(&movers[0].hull->convex, &movers[1].hull->convex);
    for (int look = 0; look <= LOOKS_WHILE_PASSING && from < to; look++) {
        const double time = sweep_impact(&movers[0], &movers[1], from, to, depths);
        // A sweep allows the overlap that it starts with, so one that ends calls for a new sweep.
        const double until = dmin(time, to);
        double clear = from;
        while (clear < until &&
               movers_separation(&movers[0], &movers[1], clear) < -depths.allowed) {
            clear += interval;
        }
        if (clear > from && clear < until) {
            from = clear;
            continue;
        }
        if (time == NO_IMPACT) {
            break;
        }
        const PlacedHull placed[2] = {mover_at(&movers[0], time), mover_at(&movers[1], time)};
        if (!is_behind_one_sided(scene, piece, placed) &&
            hull_separation(&placed[0], &placed[1], 0) > -1.25F * deep) {
            return time;
        }
        from = time + interval;
    }
    return NO_IMPACT;
}

// Whether two pieces are swept, and how. They meet just inside their skins, and one that rests on
// another may sink a little further.
static bool sweep_rule(const Timeline *timeline, const uint32_t body[2], float deep,
                       SweepDepths *depths) {
    const Scene *scene = timeline->scene;
    const float slop = minf((float)scene->settings.method.slop, 0.25F * deep) + 1e-5F;
    *depths = (SweepDepths){.touch = -slop, .give = slop, .allowed = 3 * slop};
    bool movable = false;
    for (int i = 0; i < 2; i++) {
        movable |= body_is_dynamic(&scene->bodies.at[body[i]]) && !is_frozen(timeline, body[i]);
    }
    return movable && is_swept_against(scene, body[0], body[1]);
}

// Sweeps two pieces along their intervals from now, and fills in the event if they meet.
static bool sweep_pieces(const Timeline *timeline, const uint32_t piece[2], Worker *worker,
                         Event *event) {
    const Scene *scene = timeline->scene;
    Mover movers[2];
    event->engaging = false;
    for (int i = 0; i < 2; i++) {
        const uint32_t body = scene->pieces.at[piece[i]].body;
        const Track *track = find_track(timeline, body);
        movers[i] = piece_mover(scene, piece[i], current_sweep(timeline, body));
        event->piece[i] = piece[i];
        event->body[i] = body;
        event->version[i] = track ? track->version : 0;
    }
    SweepDepths depths;
    if (!(timeline->now < 1) ||
        !sweep_rule(timeline, event->body,
                    deep_overlap(&movers[0].hull->convex, &movers[1].hull->convex), &depths)) {
        return false;
    }
    worker->counts[PHYSIM_COUNT_CASTS]++;
    if (either_has(scene, piece, PIECE_ONE_WAY)) {
        event->time = sweep_one_way(scene, piece, movers, timeline->now, 1, depths);
    } else if (either_has(scene, piece, PIECE_ONE_SIDED)) {
        event->time = sweep_from_front(scene, piece, movers, timeline->now, 1, depths);
    } else {
        event->time = sweep_impact(&movers[0], &movers[1], timeline->now, 1, depths);
    }
    return event->time != NO_IMPACT;
}

// What has bounced off a one-way piece may come back from below within the step.
static void release_if_gone(Timeline *timeline, const uint32_t piece[2]) {
    Scene *scene = timeline->scene;
    if (!has_landed(scene, piece)) {
        return;
    }
    Mover movers[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const uint32_t body = scene->pieces.at[piece[side]].body;
        movers[side] = piece_mover(scene, piece[side], current_sweep(timeline, body));
    }
    const Approach approach = approach_of(scene, piece, movers);
    set_landed(scene, piece, stays_landed(&approach, timeline->now));
}

static void sweep_member(Timeline *timeline, uint32_t member) {
    Scene *scene = timeline->scene;
    const ContactCluster *cluster = timeline->cluster;
    const uint32_t body = cluster->members[member].body;
    const BodySweep sweep = current_sweep(timeline, body);
    FOR_EACH_PIECE (scene, body, piece) {
        const Mover mover = piece_mover(scene, piece, sweep);
        list_nearby(timeline, piece, mover_box(&mover, timeline->now, 1));
        for (uint32_t i = 0; i < timeline->nearby.count; i++) {
            const uint32_t other = timeline->nearby.at[i];
            const uint32_t fellow = contact_cluster_find(cluster, scene->pieces.at[other].body);
            const uint32_t pieces[2] = {piece < other ? piece : other,
                                        piece < other ? other : piece};
            release_if_gone(timeline, pieces);
            Event event = {0};
            if (!(fellow < member && cluster->members[fellow].redirected) &&
                sweep_pieces(timeline, pieces, &scene->scratch.workers[0], &event)) {
                queue_push(scene, &timeline->queue, event);
            }
        }
    }
}

void sweep_new_intervals(Timeline *timeline) {
    Scene *scene = timeline->scene;
    const ContactCluster *cluster = timeline->cluster;
    for (uint32_t member = 0; member < cluster->member_count; member++) {
        if (cluster->members[member].redirected) {
            const BodySweep sweep = current_sweep(timeline, cluster->members[member].body);
            cover_sweep(scene, cluster->members[member].body, &sweep, 1,
                        &scene->scratch.workers[0]);
        }
    }
    move_listed_pieces(scene);
    for (uint32_t member = 0; member < cluster->member_count && timeline->now < 1; member++) {
        if (cluster->members[member].redirected) {
            sweep_member(timeline, member);
        }
    }
}

// Whether the rule forgives all that a pair can do, given its gap and how far it may approach.
static bool is_forgiven(const Timeline *timeline, const Pair *pair, float gap, float approach) {
    const Scene *scene = timeline->scene;
    SweepDepths depths;
    if (pair->deep == 0) {
        return false;
    }
    if (!sweep_rule(timeline, pair->body, pair->deep, &depths)) {
        return true;
    }
    if (pair->contact != NONE) {
        const Contact *contact = &scene->contacts.at[pair->contact];
        gap = INFINITY;
        for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
            gap = minf(gap, contact->separation[i] - contact_parting(scene, contact, i));
        }
        gap -= RECYCLED_SHARE * pair->deep; // by which a kept manifold may be out of date
    }
    return approach < gap + depths.allowed;
}

static void scan_pairs(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    const Timeline *timeline = context;
    Scene *scene = timeline->scene;
    Worker *worker = &scene->scratch.workers[worker_index];
    const float margin = (float)scene->settings.method.contact_margin;
    for (uint32_t first = begin; first < end; first += LANES) {
        const PairLanes pairs = load_pairs(scene, first, end);
        const Quad gap = quad_select(~pairs.touching & (pairs.deep > 0),
                                     quad_max(pairs.slack + margin, WIDE_ZERO), WIDE_ZERO);
        const Quad room = gap + quiet_share * pairs.deep;
        const Quad approach = pair_approach(&pairs, quad_of(0.01F));
        for (uint32_t lanes = quad_bits(pairs.live & (approach > room)); lanes;
             lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes);
            const Pair *pair = &scene->pairs.at[first + lane];
            const uint32_t *piece = pair->piece;
            Event event = {0};
            if (!is_forgiven(timeline, pair, gap[lane], approach[lane]) &&
                sweep_pieces(timeline, piece, worker, &event)) {
                SCENE_PUSH(scene, worker->found, key_of(piece[0], piece[1]));
            }
        }
    }
}

void timeline_sweep(Timeline *timeline) {
    Scene *scene = timeline->scene;
    if (2 * scene->step.largest_motion <= quiet_share * scene->settings.least_deep &&
        2 * scene->step.largest_motion <= scene->settings.method.contact_margin) {
        return;
    }
    cover_solved_motion(scene);
    find_pairs(scene);
    pool_run(scene->work.pool, scan_pairs, timeline, scene->pairs.count, PAIRS_PER_BLOCK);
    if (!scene_collect_found(scene)) {
        return;
    }
    for (uint32_t i = 0; i < scene->scratch.keys.count; i++) {
        const uint32_t pieces[2] = {key_high(scene->scratch.keys.at[i]),
                                    key_low(scene->scratch.keys.at[i])};
        Event event = {0};
        if (sweep_pieces(timeline, pieces, &scene->scratch.workers[0], &event)) {
            queue_push(scene, &timeline->queue, event);
        }
    }
}
