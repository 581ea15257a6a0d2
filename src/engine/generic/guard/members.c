#include "guard/members.h"

#include "guard/tumbling.h"

void begin_cluster(Region *region) {
    cluster_clear(&region->cluster, region->scene);
    region->drivers.count = region->postponed.count = 0;
    region->clusters++;
}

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
        member->bound = trajectory->interval.end < 1;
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

static void add_joint(Region *region, Joint *joint) {
    uint32_t members[4];
    BodyPose poses[4];
    for (uint32_t end = 0; end < joint_end_count(joint); end++) {
        const uint32_t body = joint_end(region->scene, joint, end);
        members[end] = enlist(region, body);
        poses[end] = members[end] == FIXED_MEMBER ? body_pose(&region->scene->bodies.at[body])
                                                  : region->cluster.members.at[members[end]].pose;
    }
    cluster_add_joint(&region->cluster, joint, members, poses);
}

void link_members(Region *region, uint32_t from) {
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
        scene_allocated(
            scene, sort_unique_keys(&scene->work.allocator, &region->keys, &region->spare_keys));
        for (uint32_t i = 0; i < region->keys.count && !region_has_stopped(region); i++) {
            add_joint(region, &scene->joints.at[region->keys.at[i]]);
        }
    }
}

// How far a parabola is from its chord. A body that left the chord and never made this up would
// lose that much height at each bounce.
static Twist lag_behind_parabola(const Region *region, const Interval *interval) {
    const double length = interval->end - interval->sweep.start;
    const double share = (region->now - interval->sweep.start) / length;
    const Twist gain = twist_sub(interval->velocity[1], interval->velocity[0]);
    return twist_scale(
        1 - share,
        twist_add_scaled(interval->lag, -share * length * region->scene->step.exact_dt / 2, gain));
}

static bool is_in_free_flight(const Region *region, const Trajectory *trajectory) {
    const Scene *scene = region->scene;
    const Interval *interval = &trajectory->interval;
    const Twist fall =
        twist_scale((interval->end - interval->sweep.start) * scene->step.exact_dt,
                    twist_from(body_acceleration(scene, &scene->bodies.at[trajectory->body])));
    const Twist rest = twist_sub(twist_sub(interval->velocity[1], interval->velocity[0]), fall);
    return dvec_dot(twist_linear(rest), twist_linear(rest)) <
           1e-2 * dvec_dot(twist_linear(fall), twist_linear(fall));
}

static Twist present_velocity(const Region *region, const Member *member,
                              const Interval *interval) {
    const Body *body = &region->scene->bodies.at[member->body];
    const double length = interval->end - interval->sweep.start;
    const double share = length > 0 ? (region->now - interval->sweep.start) / length : 1;
    // A Bézier curve, since a straight line between a swinging link's velocities cuts its speed.
    const Twist even =
        twist_add_scaled(twist_lerp(interval->velocity[0], interval->velocity[1], share),
                         2 * share * (1 - share), interval->bulge);
    if (!body_can_tumble(body) || length <= 0) {
        return even;
    }
    return twist_of(twist_linear(even), tumbling_spin(body, interval, share, member->pose.rotation,
                                                      region->scene->step.exact_dt));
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
            paths[member] = velocities[member] =
                present_velocity(region, own, &trajectory->interval);
            if (is_in_free_flight(region, trajectory)) {
                const Twist lag = lag_behind_parabola(region, &trajectory->interval);
                lags[member] = body_can_tumble(&region->scene->bodies.at[own->body])
                                   ? twist_along(twist_linear(lag))
                                   : lag;
            }
        } else {
            velocities[member] = own->bound ? present_velocity(region, own, &trajectory->interval)
                                            : trajectory->interval.velocity[1];
            paths[member] = twist_add(velocities[member], trajectory->interval.pseudo);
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
