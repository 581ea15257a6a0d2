#include "guard/gather.h"

#include "guard/neighbors.h"
#include "guard/policy.h"
#include "guard/sweeps.h"

static uint32_t enlist_driver(Region *region, uint32_t body) {
    for (uint32_t i = 0; i < region->drivers.count; i++) {
        if (region->cluster.members.at[region->drivers.at[i]].body == body) {
            return region->drivers.at[i];
        }
    }
    const uint32_t member = cluster_add_member(&region->cluster, body, present_pose(region, body));
    SCENE_PUSH(region->scene, region->drivers, member);
    return member;
}

static uint32_t enlist_one(Region *region, uint32_t body) {
    Trajectory *trajectory = region_owns(region, body) ? body_trajectory(region, body) : NULL;
    if (!trajectory || trajectory->member != NONE) {
        return trajectory ? trajectory->member : FIXED_MEMBER;
    }
    const uint32_t index = cluster_add_member(&region->cluster, body, present_pose(region, body));
    if (index != FIXED_MEMBER) {
        Member *member = &region->cluster.members.at[index];
        trajectory->member = index;
        member->trajectory = region->commons->trajectory_of.at[body];
        member->bound = trajectory->leg.end < 1;
    }
    return index;
}

uint32_t enlist(Region *region, uint32_t body) {
    const Body *record = &region->scene->bodies.at[body];
    if (!body_is_dynamic(record)) {
        return record->awake ? enlist_driver(region, body) : FIXED_MEMBER;
    }
    if (!region_owns(region, body) || is_held(region, body)) {
        return FIXED_MEMBER;
    }
    const uint32_t known = region->cluster.members.count;
    const uint32_t member = enlist_one(region, body);
    if (member >= known && region->cluster.members.at[member].bound) {
        for (uint32_t mate = find_trajectory(region, body)->next_mate; mate != body;
             mate = find_trajectory(region, mate)->next_mate) {
            enlist_one(region, mate);
        }
    }
    return member;
}

static Trajectory *member_trajectory(const Region *region, uint32_t member) {
    const uint32_t index = region->cluster.members.at[member].trajectory;
    return index == NONE ? NULL : &region->trajectories.at[index];
}

// The member that a body is, or NULL.
static const Member *find_member(const Region *region, uint32_t body) {
    const Trajectory *trajectory = find_trajectory(region, body);
    return trajectory && trajectory->member != NONE
               ? &region->cluster.members.at[trajectory->member]
               : NULL;
}

static void add_joint(Region *region, Joint *joint) {
    uint32_t members[4];
    BodyPose poses[4];
    for (uint32_t end = 0; end < joint_end_count(joint); end++) {
        const uint32_t body = joint_end(region->scene, joint, end);
        members[end] = enlist(region, body);
        poses[end] = members[end] == FIXED_MEMBER
                         ? body_pose(&region->scene->bodies.at[body])
                         : region->cluster.members.at[members[end]].pose;
    }
    cluster_add_joint(&region->cluster, joint, members, poses);
}

// A joint's rows are never left behind, so a cluster has the whole of each articulation.
static void link_members(Region *region, uint32_t from) {
    Scene *scene = region->scene;
    Cluster *cluster = &region->cluster;
    for (uint32_t member = from; member < cluster->members.count; member++) {
        const uint32_t body = cluster->members.at[member].body;
        if (cluster->members.at[member].trajectory == NONE || !scene->bodies.at[body].jointed) {
            continue;
        }
        region->keys.count = 0;
        FOR_EACH_JOINT (scene, body, index) {
            const Joint *joint = &scene->joints.at[index];
            const uint32_t other = joint_other(joint, body);
            const bool dynamic = body_is_dynamic(&scene->bodies.at[other]);
            const Member *fellow =
                dynamic && region_owns(region, other) ? find_member(region, other) : NULL;
            if (joint_is_on(scene, joint) && !(fellow && fellow->linked)) {
                SCENE_PUSH(scene, region->keys, index);
            }
        }
        cluster->members.at[member].linked = true;
        scene_allocated(scene,
                        sort_unique_keys(&scene->allocator, &region->keys, &region->spare_keys));
        for (uint32_t i = 0; i < region->keys.count && !region_has_stopped(region); i++) {
            add_joint(region, &scene->joints.at[region->keys.at[i]]);
        }
    }
}

// False if they are not within the margin, or are not to be kept apart.
static bool find_manifold(Region *region, const Edge *edge, const PlacedHull *own, NearPair *pair) {
    const Scene *scene = region->scene;
    const uint32_t other = scene->pieces.at[pair->piece[SIDE_B]].body;
    const Mover mover = piece_mover(scene, pair->piece[SIDE_B], present_glide(region, other));
    const float margin = contact_reach(scene);
    pair->deep = core_depth(&own->hull->convex, &mover.hull->convex);
    MeetingQuery query = {{pair->piece[SIDE_A], pair->piece[SIDE_B]},
                          {*own, mover_at(&mover, region->now)},
                          maxf(margin, touching_gap(scene, pair->deep)),
                          SEAMS_WELDED,
                          NO_FACE,
                          edge->engaged, 0};
    query.swing = pair->deep * (float)TUNE(GSW, 4);
    Meeting meeting;
    meet(scene, &query, &meeting);
    region->counts[PHYSIM_COUNT_MANIFOLDS]++;
    region->cluster.problem.work += MANIFOLD_WORK;
    // If the welded surface has let a seam sink this far, the seam itself must push.
    if (meeting.separation < -deepest_weld * pair->deep) {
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
    if (!box_overlaps(leg_box(region, piece, body), leg_box(region, pair.piece[SIDE_B], other))) {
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
    pair.allowed = pair_allowance(scene, pair.piece, pair.deep,
                                   member_trajectory(region, member)->laxity +
                                       body_laxity(region, other));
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
    const Mover mover = piece_mover(
        region->scene, piece, (Glide){region->now, pose->center, pose->angle, pose->rotation, {0, 0}, 0});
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
        const Trajectory *other = find_trajectory(region, mate);
        if (own.cohort != NONE && mate == own.body) {
            break;
        }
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
        if (trajectory && !own->searched && (own->live)) {
            search_member(region, member, false);
        }
    }
}

static bool adds_no_member(Region *region, uint32_t piece) {
    const uint32_t body = region->scene->pieces.at[piece].body;
    return !body_is_dynamic(&region->scene->bodies.at[body]) || (region_owns(region, body) && find_member(region, body));
}

static void search_if_struck(Region *region, Edge *edge, uint32_t member, uint32_t piece) {
    if (edge->struck && edge->cluster != region->clusters) {
        const uint32_t known = region->cluster.members.count;
        const PlacedHull placed = member_piece(region, member, piece);
        search_edge(region, edge, member, piece, &placed, false);
        link_members(region, known);
    }
}

// Contacts that have had an event are likely to have another if they are left out. The more events
// the bodies have had, the more of those are followed.
static void follow_struck_edges(Region *region, const Event *event) {
    const Scene *scene = region->scene;
    Cluster *cluster = &region->cluster;
    for (int side = 0; side < 2 && event->piece[0] != NONE; side++) {
        const uint32_t member = enlist(region, event->body[side]);
        if (member_trajectory(region, member)) {
            Edge *edge = find_edge(region, event->piece[side], event->piece[!side]);
            edge->struck = member_trajectory(region, member)->struck = true;
            search_if_struck(region, edge, member, event->piece[side]);
        }
    }
    const uint32_t most = cluster->members.count + struck_edges_followed(region->repeats);
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Trajectory *trajectory = member_trajectory(region, member);
        if (!trajectory || !trajectory->struck || cluster->members.at[member].searched) {
            continue;
        }
        FOR_EACH_PIECE (scene, cluster->members.at[member].body, piece) {
            FOR_EACH_EDGE (region, piece, index) {
                Edge *edge = edge_at(region, index);
                if (edge->struck && (cluster->members.count < most || adds_no_member(region, edge_other(edge, piece)))) {
                    search_if_struck(region, edge, member, piece);
                }
            }
        }
    }
}

bool gather_cluster(Region *region, const Event *event) {
    Cluster *cluster = &region->cluster;
    cluster_clear(cluster, region->scene);
    region->drivers.count = region->postponed.count = 0;
    region->clusters++;
    for (int i = 0; i < 2 && !region_has_stopped(region); i++) {
        const uint32_t member = enlist(region, event->body[i]);
        cluster->members.at[member].principal = true;
    }
    link_members(region, 1);
    const bool closed = close_cluster(region);
    add_postponed(region, closed);
    search_needy(region, closed);
    if (!region_has_stopped(region)) {
        follow_struck_edges(region, event);
    }
    search_needy(region, closed);
    return closed;
}

static bool is_disturbed(const Region *region, uint32_t member) {
    const Scene *scene = region->scene;
    const Cluster *cluster = &region->cluster;
    const Body *body = &scene->bodies.at[cluster->members.at[member].body];
    const Twist change = twist_sub(cluster_twists(cluster, PATH_AFTER)[member],
                                   cluster_twists(cluster, PATH_BEFORE)[member]);
    return body_motion(body, change) * (1 - region->now) * scene->exact_dt >
           widening_factor(region->repeats) * allowed_overlap(scene, body_core_depth(scene, body),
                           member_trajectory(region, member)->laxity, 0);
}

bool widen_cluster(Region *region, uint32_t round) {
    Cluster *cluster = &region->cluster;
    const uint32_t known = cluster->members.count;
    bool any = false;
    for (uint32_t member = 1; member < known; member++) {
        Member *own = &cluster->members.at[member];
        own->touched = own->trajectory != NONE && !own->searched && is_disturbed(region, member);
        own->redirected = own->touched; // since searching changes `touched`
        any |= own->touched;
    }
    for (uint32_t member = 1; any && member < cluster->members.count; member++) {
        const Member *own = &cluster->members.at[member];
        const bool wanted = member < known ? own->redirected
                                           : round > 0 && own->touched && own->trajectory != NONE &&
                                                 cluster->members.count < 2 * known;
        if (wanted && !region_has_stopped(region)) {
            search_member(region, member, false);
        }
    }
    search_needy(region, false);
    return any;
}

// How far a parabola is from its chord. A body that left the chord and never made this up would
// lose that much height at each bounce.
static Twist lag_behind_parabola(const Region *region, const Leg *leg) {
    const double length = leg->end - leg->glide.start;
    const double share = (region->now - leg->glide.start) / length;
    const Twist gain = twist_sub(leg->velocity[1], leg->velocity[0]);
    return twist_scale(1 - share, twist_add_scaled(leg->lag, -share * length * region->scene->exact_dt / 2, gain));
}

static bool is_in_free_flight(const Region *region, const Trajectory *trajectory) {
    const Scene *scene = region->scene;
    const Leg *leg = &trajectory->leg;
    const Twist fall =
        twist_scale((leg->end - leg->glide.start) * scene->exact_dt,
                    twist_from(body_acceleration(scene, &scene->bodies.at[trajectory->body])));
    const Twist rest = twist_sub(twist_sub(leg->velocity[1], leg->velocity[0]), fall);
    return rest.x * rest.x + rest.y * rest.y < 1e-2 * (fall.x * fall.x + fall.y * fall.y);
}

void recall_velocities(Region *region) {
    const Cluster *cluster = &region->cluster;
    Twist *velocities = cluster_twists(cluster, VELOCITY_BEFORE);
    Twist *lags = cluster_twists(cluster, LAG);
    Twist *paths = cluster_twists(cluster, PATH_BEFORE);
    for (uint32_t member = 0; member < cluster->members.count; member++) {
        const Member *own = &cluster->members.at[member];
        const Trajectory *trajectory = member_trajectory(region, member);
        lags[member] = (Twist){0};
        if (!trajectory) {
            paths[member] = velocities[member] =
                twist_from(region->scene->bodies.at[own->body].velocity);
        } else if (own->live) {
            paths[member] = velocities[member] = leg_velocity(&trajectory->leg, region->now);
            if (is_in_free_flight(region, trajectory)) {
                lags[member] = lag_behind_parabola(region, &trajectory->leg);
            }
        } else {
            velocities[member] = own->bound ? leg_velocity(&trajectory->leg, region->now)
                                            : trajectory->leg.velocity[1];
            paths[member] = twist_add(velocities[member], trajectory->leg.pseudo);
        }
    }
}

void dismiss_cluster(Region *region) {
    for (uint32_t member = 1; member < region->cluster.members.count; member++) {
        Trajectory *trajectory = member_trajectory(region, member);
        if (trajectory) {
            trajectory->member = NONE;
        }
    }
}
