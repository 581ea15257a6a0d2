#include "ccd/gather.h"

#include "collision/one_way.h"

enum {
    SEARCHED_MEMBERS = 2, // whose contacts are looked for; the rest form a rim
    MOST_MEMBERS = SYSTEM_BODIES / 2,
    MOST_ROWS = SYSTEM_ROWS * 3 / 4,
};

// Pieces touch within this share of their `deep`, and at most this far apart, in metres.
static const float touching_share = 0.2F;
static const float touching_gap = 2e-3F;

static BodyPose pose_now(const Timeline *timeline, uint32_t body) {
    const BodySweep sweep = current_sweep(timeline, body);
    return sweep_pose(&sweep, timeline->now);
}

// NONE if the body is not a member yet and there are already `most`.
static uint32_t enlist(Timeline *timeline, uint32_t body, uint32_t most) {
    const Body *record = &timeline->scene->bodies.at[body];
    if ((!body_is_dynamic(record) && !record->awake) || is_frozen(timeline, body)) {
        return FIXED_MEMBER;
    }
    ContactCluster *cluster = timeline->cluster;
    const uint32_t member = contact_cluster_find(cluster, body);
    return member != NONE || cluster->member_count >= most
               ? member
               : contact_cluster_add_member(cluster, timeline->scene, body,
                                            pose_now(timeline, body));
}

// A constraint between two members belongs to the one that is searched first.
static bool was_searched(const ContactCluster *cluster, uint32_t body, uint32_t member) {
    const uint32_t other = contact_cluster_find(cluster, body);
    return other < member && member_is_pushed(cluster, other);
}

static void gather_contact(Timeline *timeline, uint32_t member, MeetingQuery *query) {
    Scene *scene = timeline->scene;
    const uint32_t body = scene->pieces.at[query->piece[SIDE_B]].body;
    const Mover mover = piece_mover(scene, query->piece[SIDE_B], current_sweep(timeline, body));
    const float deep = deep_overlap(&query->placed[SIDE_A].hull->convex, &mover.hull->convex);
    query->placed[SIDE_B] = mover_at(&mover, timeline->now);
    query->margin = minf(touching_share * deep, touching_gap);
    query->engaged = has_landed(scene, query->piece);
    Meeting meeting;
    meet(scene, query, &meeting);
    scene->step.counts[PHYSIM_COUNT_MANIFOLDS]++;
    if (meeting.manifold.count == 0 ||
        timeline->cluster->system.row_count + ROWS_OF_CONTACT > MOST_ROWS) {
        return;
    }
    const uint32_t members[2] = {member, enlist(timeline, body, MOST_MEMBERS)};
    if (members[SIDE_B] != NONE) {
        contact_cluster_add_contact(timeline->cluster, scene, query->piece, members,
                                    &meeting.manifold, query->margin);
    }
}

static void gather_contacts(Timeline *timeline, uint32_t member) {
    Scene *scene = timeline->scene;
    const ContactMember own = timeline->cluster->members[member];
    const BodySweep still = sweep_of(own.pose, timeline->now, (Twist){0});
    FOR_EACH_PIECE (scene, own.body, piece) {
        const Mover mover = piece_mover(scene, piece, still);
        MeetingQuery query = {.piece = {piece}, .seams = SEAMS_IGNORED, .open_face = NO_FACE};
        query.placed[SIDE_A] = mover_at(&mover, timeline->now);
        const Box local = convex_box(&mover.hull->convex, query.placed[SIDE_A].rotation);
        list_nearby(timeline, piece,
                    box_at(query.placed[SIDE_A].center, box_grown(local, touching_gap)));
        scene_sort_indices(scene, &timeline->nearby);
        for (uint32_t i = 0; i < timeline->nearby.count; i++) {
            query.piece[SIDE_B] = timeline->nearby.at[i];
            const uint32_t other = scene->pieces.at[query.piece[SIDE_B]].body;
            if (!was_searched(timeline->cluster, other, member) &&
                is_swept_against(scene, own.body, other)) {
                gather_contact(timeline, member, &query);
            }
        }
    }
}

static void enlist_pair(Timeline *timeline, const Event *event) {
    ContactCluster *cluster = timeline->cluster;
    const Body *bodies = timeline->scene->bodies.at;
    contact_cluster_clear(cluster);
    // The smaller body is searched first, so that a full cluster still has the event's contact.
    const bool swapped = bodies[event->body[1]].extent < bodies[event->body[0]].extent;
    enlist(timeline, event->body[swapped], SYSTEM_BODIES);
    enlist(timeline, event->body[!swapped], SYSTEM_BODIES);
}

void gather_contact_cluster(Timeline *timeline, const Event *event) {
    const ContactCluster *cluster = timeline->cluster;
    enlist_pair(timeline, event);
    uint32_t searched = 0;
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        if (member_is_pushed(cluster, member) && searched++ < SEARCHED_MEMBERS) {
            gather_contacts(timeline, member);
        }
    }
}

void freeze_pair(Timeline *timeline, const Event *event) {
    enlist_pair(timeline, event);
    freeze_cluster(timeline);
}
