#include "guard/gather.h"

#include "guard/neighbors.h"
#include "guard/policy.h"
#include "guard/soft_rows.h"
#include "guard/sweeps.h"

// False if they are not within the margin, or are not to be kept apart.
static bool find_manifold(Region *region, const Edge *edge, const PlacedHull *own, NearPair *pair) {
    const Scene *scene = region->scene;
    const uint32_t other = scene->pieces.at[pair->piece[SIDE_B]].body;
    const Mover mover = piece_mover(scene, pair->piece[SIDE_B], present_sweep(region, other));
    const float margin = contact_reach(scene);
    pair->deep = method_deep(scene, &own->hull->convex, &mover.hull->convex);
    MeetingQuery query = {{pair->piece[SIDE_A], pair->piece[SIDE_B]},
                          {*own, mover_at(&mover, region->now)},
                          maxf(margin, touching_gap(scene, pair->deep)),
                          SEAMS_WELDED,
                          NO_FACE,
                          edge->engaged,
                          second_point_reach * pair->deep};
    Meeting meeting;
    meet(scene, &query, &meeting);
    region->counts[PHYSIM_COUNT_MANIFOLDS]++;
    region->cluster.problem.work += MANIFOLD_WORK;
    // If the welded surface has let a seam sink this far, the seam itself must push.
    if (meeting.separation < -visible_overlap(scene, pair->deep)) {
        query.seams = SEAMS_KEPT;
        meet(scene, &query, &meeting);
    }
    const bool one_sided = piece_has(scene, pair->piece[SIDE_A], PIECE_ONE_SIDED) |
                           piece_has(scene, pair->piece[SIDE_B], PIECE_ONE_SIDED);
    pair->manifold = meeting.manifold;
    return meeting.manifold.count > 0 &&
           !(meeting.separation < -pair->deep &&
             (can_crush(scene, pair->piece) || (one_sided && !edge->engaged)));
}

// A closed cluster takes in only what it touches, and leaves the rest to the sweeps.
static void search_edge(Region *region, Edge *edge, uint32_t member, uint32_t piece,
                        const PlacedHull *placed, bool closing) {
    Scene *scene = region->scene;
    NearPair pair;
    pair.piece[SIDE_A] = piece;
    pair.piece[SIDE_B] = edge_other(edge, piece);
    const uint32_t other = scene->pieces.at[pair.piece[SIDE_B]].body;
    const bool dynamic = body_is_dynamic(&scene->bodies.at[other]);
    if ((dynamic && !region_owns(region, other)) || edge->cluster == region->clusters) {
        return;
    }
    edge->cluster = region->clusters;
    const uint32_t body = region->cluster.members.at[member].body;
    if (!box_overlaps(interval_box(region, piece, body),
                      interval_box(region, pair.piece[SIDE_B], other))) {
        return;
    }
    const Trajectory *known = find_trajectory(region, other);
    const Member *fellow = find_member(region, other);
    if ((known && known->zone != NONE && !is_held(region, other)) ||
        !find_manifold(region, edge, placed, &pair)) {
        return;
    }
    const bool touching = pair.manifold.points[0].separation <= touching_gap(scene, pair.deep);
    pair.contact = edge->contact;
    pair.allowed =
        pair_allowance(scene, pair.piece, pair.deep,
                       member_trajectory(region, member)->laxity + body_laxity(region, other));
    pair.member[SIDE_A] = member;
    if (closing && dynamic && !touching && !fellow && !is_held(region, other)) {
        SCENE_PUSH(scene, region->postponed, pair);
        return;
    }
    pair.member[SIDE_B] = enlist(region, other);
    region->cluster.members.at[pair.member[SIDE_B]].touched |= touching;
    cluster_add_contact(&region->cluster, &pair);
}

static PlacedHull member_piece(const Region *region, uint32_t member, uint32_t piece) {
    const BodyPose *pose = &region->cluster.members.at[member].pose;
    const Mover mover = piece_mover(region->scene, piece, sweep_of(*pose, region->now, (Twist){0}));
    return mover_at(&mover, region->now);
}

static void search_member(Region *region, uint32_t member, bool closing) {
    const Scene *scene = region->scene;
    const uint32_t known = region->cluster.members.count;
    const Member own = region->cluster.members.at[member];
    FOR_EACH_PIECE (scene, own.body, piece) {
        if (piece_has(scene, piece, PIECE_SENSOR)) {
            continue;
        }
        const PlacedHull placed = member_piece(region, member, piece);
        if (!scene->bodies.at[own.body].awake && region->commons->cover_of.at[piece] == NONE) {
            cover_piece(region, piece, scene->placements.at[piece].fat);
        }
        FOR_EACH_EDGE (region, piece, index) {
            search_edge(region, edge_at(region, index), member, piece, &placed, closing);
        }
    }
    if (scene->fabrics) {
        search_surfaces(region, member, closing);
    }
    region->cluster.members.at[member].searched = true;
    link_members(region, known);
}

// Takes in a member's cohort, if it is whole and no larger than `room`.
static bool enlist_cohort(Region *region, uint32_t member, uint32_t room) {
    const Trajectory own = *member_trajectory(region, member);
    const uint32_t known = region->cluster.members.count;
    const Island *island = plan_island(region->commons->plan, own.body);
    if (own.coasting || (own.cohort == NONE && island && island->body_count > 1 &&
                         island->body_count + island->constraint_count > room)) {
        return false;
    }
    uint32_t mate = own.body;
    for (uint32_t i = 0; own.cohort != NONE || (island && i < island->body_count); i++) {
        mate = own.cohort == NONE ? region->commons->plan->slots.at[island->first_slot + i]
                                  : find_trajectory(region, mate)->next_mate;
        if (own.cohort != NONE && mate == own.body) {
            break;
        }
        if (!region_owns(region, mate)) {
            return false;
        }
        const Trajectory *other = find_trajectory(region, mate);
        if (i > room || (other && (other->cohort != own.cohort || other->coasting))) {
            link_members(region, known);
            return false;
        }
        const uint32_t fellow = enlist(region, mate);
        region->cluster.members.at[fellow].live = true;
    }
    region->cluster.members.at[member].live = true;
    link_members(region, known);
    return true;
}

// Searches member after member, until there are no more or one cannot be taken back.
static bool close_cluster(Region *region) {
    Cluster *cluster = &region->cluster;
    uint32_t parts = 0;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Trajectory *trajectory = member_trajectory(region, member);
        if (trajectory && trajectory->coasting) {
            return false;
        }
    }
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Member own = cluster->members.at[member];
        if (own.trajectory == NONE) {
            continue;
        }
        if (region_has_stopped(region) || member_trajectory(region, member)->coasting ||
            (!own.bound && !own.live &&
             (parts > REWOUND_PARTS || !enlist_cohort(region, member, REWOUND_PARTS - parts)))) {
            return false;
        }
        const uint32_t contacts = cluster->contacts;
        search_member(region, member, true);
        parts += own.bound ? 0 : 1 + cluster->contacts - contacts;
    }
    return true;
}

static void add_postponed(Region *region, bool closed) {
    const uint32_t known = region->cluster.members.count;
    for (uint32_t i = 0; i < region->postponed.count; i++) {
        NearPair *pair = &region->postponed.at[i];
        const uint32_t other = region->scene->pieces.at[pair->piece[SIDE_B]].body;
        if (!closed || find_member(region, other)) {
            pair->member[SIDE_B] = enlist(region, other);
            cluster_add_contact(&region->cluster, pair);
        }
    }
    link_members(region, known);
}

// A bound member that is live needs all that holds it up.
static void search_needy(Region *region, bool closed) {
    Cluster *cluster = &region->cluster;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        Member *own = &cluster->members.at[member];
        const Trajectory *trajectory = member_trajectory(region, member);
        own->live = trajectory && !trajectory->coasting && (closed || own->bound);
        if (trajectory && !own->searched && own->live) {
            search_member(region, member, false);
        }
    }
}

static bool adds_no_member(Region *region, uint32_t piece) {
    const uint32_t body = region->scene->pieces.at[piece].body;
    return !body_is_dynamic(&region->scene->bodies.at[body]) ||
           (region_owns(region, body) && find_member(region, body));
}

static void search_struck(Region *region, Edge *edge, uint32_t member, uint32_t piece) {
    if (edge->cluster != region->clusters) {
        const uint32_t known = region->cluster.members.count;
        const PlacedHull placed = member_piece(region, member, piece);
        search_edge(region, edge, member, piece, &placed, false);
        link_members(region, known);
    }
}

static void strike_edge(Region *region, const Event *event) {
    const uint32_t index = event_edge_index(region, event);
    Edge *edge = edge_at(region, index);
    const bool fresh = !edge->struck;
    edge->struck = true;
    for (int side = 0; side < 2; side++) {
        const uint32_t member = enlist(region, event->body[side]);
        Trajectory *trajectory = member_trajectory(region, member);
        if (!trajectory) {
            continue;
        }
        if (fresh && SCENE_PUSH(region->scene, region->strikes,
                                (Strike){index, event->piece[side], trajectory->first_strike})) {
            trajectory->first_strike = region->strikes.count - 1;
        }
        search_struck(region, edge, member, event->piece[side]);
    }
}

// Contacts that have had an event are likely to have another if they are left out. The more events
// the bodies have had, the more of those are followed, the latest first.
static void follow_struck_edges(Region *region, uint32_t repeats) {
    Cluster *cluster = &region->cluster;
    const uint32_t most = cluster->members.count + struck_members(repeats);
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Trajectory *trajectory = member_trajectory(region, member);
        if (!trajectory || cluster->members.at[member].searched) {
            continue;
        }
        for (uint32_t i = trajectory->first_strike; i != NONE; i = region->strikes.at[i].next) {
            const Strike strike = region->strikes.at[i];
            Edge *edge = edge_at(region, strike.edge);
            if (cluster->members.count < most ||
                adds_no_member(region, edge_other(edge, strike.piece))) {
                search_struck(region, edge, member, strike.piece);
            }
        }
    }
}

// A couple has no edge to remember its events by. Its bodies are searched, and the more events they
// have had, the more of what touches them.
static void search_couple(Region *region, uint32_t repeats) {
    const Cluster *cluster = &region->cluster;
    const uint32_t most = cluster->members.count + (repeats > 1 ? struck_members(repeats) : 0);
    for (uint32_t member = 1; member < cluster->members.count && member < most; member++) {
        const Member *own = &cluster->members.at[member];
        if (own->trajectory != NONE && !own->searched &&
            (own->principal || (own->touched && repeats > 1))) {
            search_member(region, member, false);
        }
    }
}

bool gather_cluster(Region *region, const Event *event, uint32_t repeats) {
    Cluster *cluster = &region->cluster;
    begin_cluster(region);
    uint32_t bodies[COUPLE_BODIES];
    const uint32_t count = event_bodies(region->scene, event, bodies);
    for (uint32_t i = 0; i < count && !region_has_stopped(region); i++) {
        const uint32_t member = enlist(region, bodies[i]);
        cluster->members.at[member].principal = true;
    }
    link_members(region, 1);
    const bool closed = close_cluster(region);
    add_postponed(region, closed);
    search_needy(region, closed);
    if (is_soft(event->piece)) {
        search_couple(region, repeats);
    } else if (!region_has_stopped(region)) {
        if (event->piece[0] != NONE) {
            strike_edge(region, event);
        }
        follow_struck_edges(region, repeats);
    }
    search_needy(region, closed);
    return closed;
}

static bool is_disturbed(const Region *region, uint32_t member, uint32_t repeats) {
    const Scene *scene = region->scene;
    const Cluster *cluster = &region->cluster;
    const Body *body = &scene->bodies.at[cluster->members.at[member].body];
    const Twist change = twist_sub(cluster_twists(cluster, PATH_AFTER)[member],
                                   cluster_twists(cluster, PATH_BEFORE)[member]);
    return body_motion(body, change) * (1 - region->now) * scene->step.exact_dt >
           widening_factor(repeats) * allowed_overlap(scene, body_core_depth(scene, body),
                                                      member_trajectory(region, member)->laxity, 0);
}

bool widen_cluster(Region *region, uint32_t round, uint32_t repeats) {
    Cluster *cluster = &region->cluster;
    const uint32_t known = cluster->members.count;
    bool any = false;
    for (uint32_t member = 1; member < known; member++) {
        Member *own = &cluster->members.at[member];
        own->disturbed =
            own->trajectory != NONE && !own->searched && is_disturbed(region, member, repeats);
        any |= own->disturbed;
    }
    for (uint32_t member = 1; any && member < cluster->members.count; member++) {
        const Member *own = &cluster->members.at[member];
        const bool wanted = member < known ? own->disturbed
                                           : round > 0 && own->touched && own->trajectory != NONE &&
                                                 cluster->members.count < 2 * known;
        if (wanted && !region_has_stopped(region)) {
            search_member(region, member, false);
        }
    }
    search_needy(region, false);
    return any;
}
