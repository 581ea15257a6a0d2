#include "ccd/gather.h"

// Contacts leave room for the joints of the bodies that they bring in.
enum {
    MEMBERS_BY_CONTACT = SYSTEM_BODIES / 2,
    ROWS_BY_CONTACT = SYSTEM_ROWS * 3 / 4,
};

static BodyPose pose_now(const Timeline *timeline, uint32_t body) {
    const Glide glide = current_glide(timeline, body);
    return (BodyPose){glide_center(&glide, timeline->now), glide_angle(&glide, timeline->now),
                      glide_rotation(&glide, timeline->now)};
}

// NONE if the body is not a member yet and there are already `most`.
static uint32_t enlist(Timeline *timeline, uint32_t body, uint32_t most) {
    const Body *record = &timeline->scene->bodies.at[body];
    if ((!body_is_dynamic(record) && !record->awake) || is_frozen(timeline, body)) {
        return FIXED_MEMBER;
    }
    Cluster *cluster = timeline->cluster;
    const uint32_t member = cluster_find(cluster, body);
    return member != NONE || cluster->member_count >= most
               ? member
               : cluster_add_member(cluster, timeline->scene, body, pose_now(timeline, body));
}

// A constraint between two members belongs to the one that is searched first.
static bool was_searched(const Cluster *cluster, uint32_t body, uint32_t member) {
    const uint32_t other = cluster_find(cluster, body);
    return other < member && member_is_pushed(cluster, other);
}

static bool gather_joint(Timeline *timeline, const Joint *joint) {
    Cluster *cluster = timeline->cluster;
    if (cluster->joint_count == CLUSTER_JOINTS ||
        cluster->system.row_count + ROWS_OF_JOINT > SYSTEM_ROWS) {
        return false;
    }
    uint32_t members[4];
    BodyPose poses[4];
    for (uint32_t end = 0; end < joint_end_count(joint); end++) {
        const uint32_t body = joint_end(timeline->scene, joint, end);
        members[end] = enlist(timeline, body, SYSTEM_BODIES);
        if (members[end] == NONE) {
            return false;
        }
        poses[end] = members[end] == FIXED_MEMBER ? pose_now(timeline, body)
                                                  : cluster->members[members[end]].pose;
    }
    cluster_add_joint(cluster, timeline->scene, joint, members, poses);
    return true;
}

static bool gather_joints(Timeline *timeline, uint32_t member) {
    Scene *scene = timeline->scene;
    const uint32_t body = timeline->cluster->members[member].body;
    IndexArray *joints = &timeline->nearby;
    joints->count = 0;
    FOR_EACH_JOINT (scene, body, index) {
        const Joint *joint = &scene->joints.at[index];
        if (joint_is_on(scene, joint) &&
            !was_searched(timeline->cluster, joint_other(joint, body), member)) {
            SCENE_PUSH(scene, *joints, index);
        }
    }
    bool whole = scene_sort_indices(scene, joints);
    for (uint32_t i = 0; i < joints->count; i++) {
        whole &= gather_joint(timeline, &scene->joints.at[joints->at[i]]);
    }
    return whole;
}

static bool gather_contact(Timeline *timeline, const Gathering *gathering, uint32_t member,
                           MeetingQuery *query) {
    Scene *scene = timeline->scene;
    const uint32_t body = scene->pieces.at[query->piece[SIDE_B]].body;
    const Mover mover = piece_mover(scene, query->piece[SIDE_B], current_glide(timeline, body));
    const float deep = deep_overlap(&query->placed[SIDE_A].hull->convex, &mover.hull->convex);
    query->placed[SIDE_B] = mover_at(&mover, timeline->now);
    query->margin = minf(gathering->reach_share * deep, gathering->reach);
    Meeting meeting;
    meet(scene, query, &meeting);
    scene->counts[PHYSIM_COUNT_MANIFOLDS]++;
    if (meeting.manifold.count == 0) {
        return true;
    }
    if (timeline->cluster->system.row_count + ROWS_OF_CONTACT > ROWS_BY_CONTACT) {
        return false;
    }
    const uint32_t members[2] = {member, enlist(timeline, body, MEMBERS_BY_CONTACT)};
    if (members[SIDE_B] != NONE) {
        cluster_add_contact(timeline->cluster, scene, query->piece, members, &meeting.manifold,
                            minf(0.2F * deep, 2e-3F));
    }
    return members[SIDE_B] != NONE;
}

static bool gather_contacts(Timeline *timeline, const Gathering *gathering, uint32_t member) {
    Scene *scene = timeline->scene;
    const Member own = timeline->cluster->members[member];
    const Glide still = {timeline->now,     own.pose.center, own.pose.angle,
                         own.pose.rotation, {0, 0},          0};
    bool whole = true;
    FOR_EACH_PIECE (scene, own.body, piece) {
        const Mover mover = piece_mover(scene, piece, still);
        MeetingQuery query = {.piece = {piece}, .seams = gathering->seams, .open_face = NO_FACE};
        query.placed[SIDE_A] = mover_at(&mover, timeline->now);
        const Box local = convex_box(&mover.hull->convex, query.placed[SIDE_A].rotation);
        list_nearby(timeline, piece,
                    box_at(query.placed[SIDE_A].center, box_grown(local, gathering->reach)));
        scene_sort_indices(scene, &timeline->nearby);
        for (uint32_t i = 0; i < timeline->nearby.count; i++) {
            query.piece[SIDE_B] = timeline->nearby.at[i];
            const uint32_t other = scene->pieces.at[query.piece[SIDE_B]].body;
            if (!was_searched(timeline->cluster, other, member) &&
                (!gathering->admits || gathering->admits(timeline, own.body, other))) {
                whole &= gather_contact(timeline, gathering, member, &query);
            }
        }
    }
    return whole;
}

bool gather_cluster(Timeline *timeline, const Event *event, const Gathering *gathering) {
    Cluster *cluster = timeline->cluster;
    const Body *bodies = timeline->scene->bodies.at;
    cluster_clear(cluster);
    // The smaller body is searched first, so that a full cluster still has the event's contact.
    const bool swapped = bodies[event->body[1]].extent < bodies[event->body[0]].extent;
    enlist(timeline, event->body[swapped], SYSTEM_BODIES);
    enlist(timeline, event->body[!swapped], SYSTEM_BODIES);
    bool whole = true;
    uint32_t searched = 0;
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        if (!member_is_pushed(cluster, member)) {
            continue;
        }
        if (gathering->joints) {
            whole &= gather_joints(timeline, member);
        }
        if (searched++ < gathering->most_searched) {
            whole &= gather_contacts(timeline, gathering, member);
        }
    }
    return whole;
}

void freeze_pair(Timeline *timeline, const Event *event) {
    gather_cluster(timeline, event, &(Gathering){0});
    freeze_cluster(timeline);
}

// The rest of a crowd keeps all that the solver's impulses gave it, so a body that leaves the
// solver's leg must take the whole of its own share. Only what free flight has yet to add is left.
static Twist velocity_now(const Timeline *timeline, uint32_t body) {
    const Scene *scene = timeline->scene;
    const Leg leg = current_leg(timeline, body);
    const Track *track = find_track(timeline, body);
    const Island *island = plan_island(timeline->plan, body);
    if ((track && track->version > 0) || !island || island_scale(island) == SCALE_SMALL) {
        return leg_velocity(&leg, timeline->now);
    }
    return twist_add_scaled(leg.velocity[1], (timeline->now - 1) * scene->exact_dt,
                            twist_from(body_acceleration(scene, &scene->bodies.at[body])));
}

void member_velocities(const Timeline *timeline, Twist *velocities) {
    velocities[FIXED_MEMBER] = (Twist){0};
    for (uint32_t member = 1; member < timeline->cluster->member_count; member++) {
        velocities[member] = velocity_now(timeline, timeline->cluster->members[member].body);
    }
}
