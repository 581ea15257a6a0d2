#include "guard/sweeps.h"

#include "collision/one_way.h"
#include "guard/neighbors.h"
#include "guard/one_sided.h"
#include "guard/policy.h"
#include "guard/soft_sweeps.h"

bool sweep_pair(const Scene *scene, const SweptPair *pair, Event *event) {
    const uint32_t *piece = pair->piece;
    const float deep =
        method_deep(scene, &pair->movers[0].hull->convex, &pair->movers[1].hull->convex);
    event->piece[0] = piece[0];
    event->piece[1] = piece[1];
    event->engaging = !pair->engaged && either_has(scene, piece, PIECE_ONE_SIDED | PIECE_ONE_WAY);
    if (event->engaging && either_has(scene, piece, PIECE_ONE_WAY)) {
        Approach approach = approach_of(scene, piece, pair->movers);
        event->time = sweep_to_landing(&approach, pair->from, pair->to);
    } else if (event->engaging) {
        event->time = sweep_to_front(scene, pair, deep);
    } else {
        const float allowed = pair_allowance(scene, piece, deep, pair->laxity);
        const SweepDepths depths = {.give = sinking_share * allowed,
                                    .allowed = allowed,
                                    .barriers = {deep, can_crush(scene, piece) ? deep : 2 * deep}};
        event->time =
            sweep_impact(&pair->movers[0], &pair->movers[1], pair->from, pair->to, depths);
    }
    return event->time != NO_IMPACT;
}

// What has left a one-way piece, or slid round to its side, must land anew. True if so.
static bool release_edge(const Region *region, Edge *edge) {
    const Scene *scene = region->scene;
    if (!edge->engaged || !either_has(scene, edge->piece, PIECE_ONE_WAY)) {
        return false;
    }
    Mover movers[2];
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const uint32_t body = scene->pieces.at[edge->piece[side]].body;
        movers[side] = piece_mover(scene, edge->piece[side], present_sweep(region, body));
    }
    const Approach approach = approach_of(scene, edge->piece, movers);
    edge->engaged = stays_landed(&approach, region->now);
    return !edge->engaged;
}

// A new path may undo the solver's pushing out, without sinking any deeper. Once an edge has had an
// event, its bodies' clusters take it in.
static bool stays_sunk(const Scene *scene, const Edge *edge, const SweptPair *pair) {
    if (edge->contact >= PAIR_ENDED || edge->struck || pair->to < 1) {
        return false;
    }
    const Contact *contact = &scene->contacts.at[edge->contact];
    const float first = first_separation(scene, contact);
    return is_sunk(scene, contact->deep, first) &&
           overlap_lasts(scene, contact->deep, first,
                         movers_separation(&pair->movers[0], &pair->movers[1], 1));
}

static void sweep_edge(Region *region, const Edge *edge) {
    Scene *scene = region->scene;
    SweptPair pair;
    Event event = {0};
    pair.from = region->now;
    pair.to = 1;
    pair.laxity = 0;
    pair.engaged = edge->engaged;
    bool movable = false;
    bool zoned = false;
    for (int i = 0; i < 2; i++) {
        const uint32_t body = event.body[i] = scene->pieces.at[edge->piece[i]].body;
        const Trajectory *trajectory = find_trajectory(region, body);
        pair.piece[i] = edge->piece[i];
        pair.movers[i] = piece_mover(scene, edge->piece[i], present_sweep(region, body));
        pair.to = trajectory ? dmin(pair.to, trajectory->interval.end) : pair.to;
        pair.laxity += body_laxity(region, body);
        event.version[i] = trajectory ? trajectory->version : 0;
        movable |= body_is_dynamic(&scene->bodies.at[body]) && !is_held(region, body);
        zoned |= trajectory && trajectory->zone != NONE;
    }
    region->counts[PHYSIM_COUNT_CASTS]++;
    region->cluster.problem.work += SWEEP_WORK;
    if (!movable || pair.to <= pair.from) {
        return;
    }
    const bool meets = sweep_pair(scene, &pair, &event);
    if (!event.engaging && !zoned && stays_sunk(scene, edge, &pair)) {
        event.time = pair.from;
    } else if (!meets) {
        return;
    }
    queue_push(scene, &region->queue, event);
}

void cover_interval(Region *region, uint32_t body) {
    const Scene *scene = region->scene;
    const Interval *interval = &find_trajectory(region, body)->interval;
    const float margin = 0.5F * (float)scene->settings.method.contact_margin;
    FOR_EACH_PIECE (scene, body, piece) {
        if (!piece_has(scene, piece, PIECE_SENSOR)) {
            const Mover mover = piece_mover(scene, piece, interval->sweep);
            const Box box = box_grown(mover_box(&mover, region->now, interval->end), margin);
            region->commons->interval_boxes.at[piece] = box;
            cover_piece(region, piece, box);
        }
    }
}

// Whether the other's own sweep has taken the pair, or they move as one.
static bool is_settled(const Region *region, const Trajectory *own, uint32_t other_body) {
    const Trajectory *other = find_trajectory(region, other_body);
    return other &&
           ((other->member < own->member && region->cluster.members.at[other->member].redirected) ||
            (other->zone == own->zone && own->zone != NONE));
}

void sweep_interval(Region *region, uint32_t body) {
    const Scene *scene = region->scene;
    const Trajectory *own = find_trajectory(region, body);
    FOR_EACH_PIECE (scene, body, piece) {
        FOR_EACH_EDGE (region, piece, index) {
            Edge *edge = edge_at(region, index);
            const uint32_t other = scene->pieces.at[edge_other(edge, piece)].body;
            if (!region_may_read(region, other)) {
                return;
            }
            region->cluster.problem.work++;
            release_edge(region, edge);
            if (box_overlaps(region->commons->interval_boxes.at[piece],
                             interval_box(region, edge_other(edge, piece), other)) &&
                !is_settled(region, own, other)) {
                sweep_edge(region, edge);
            }
        }
    }
}

static Edge *event_edge(const Region *region, const Event *event) {
    return edge_at(region, event_edge_index(region, event));
}

bool is_at_barrier(const Region *region, const Event *event) {
    if (is_soft(event->piece)) {
        return !is_tether(event->piece) &&
               couple_overlap(region, event_couple(event)) > 2 - last_room;
    }
    const Scene *scene = region->scene;
    const Mover a = piece_mover(scene, event->piece[0], present_sweep(region, event->body[0]));
    const Mover b = piece_mover(scene, event->piece[1], present_sweep(region, event->body[1]));
    const float depth = -movers_separation(&a, &b, region->now) /
                        method_deep(scene, &a.hull->convex, &b.hull->convex);
    return depth > 2 - last_room;
}

void sweep_again(Region *region, const Event *event) {
    if (!is_soft(event->piece)) {
        sweep_edge(region, event_edge(region, event));
    } else if (!is_tether(event->piece)) {
        sweep_couple(region, event_couple(event));
    }
}

void engage(Region *region, const Event *event) {
    event_edge(region, event)->engaged = true;
    sweep_again(region, event);
}

bool release(Region *region, const Event *event) {
    if (event->piece[0] == NONE || is_soft(event->piece) ||
        !either_has(region->scene, event->piece, PIECE_ONE_WAY)) {
        return false;
    }
    Edge *edge = event_edge(region, event);
    release_edge(region, edge);
    if (!edge->engaged) {
        sweep_edge(region, edge);
    }
    return !edge->engaged;
}
