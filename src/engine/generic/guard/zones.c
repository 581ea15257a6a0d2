#include "guard/zones.h"

#include "guard/members.h"
#include "guard/policy.h"
#include "guard/soft_couples.h"

// Takes in all that the members cannot move without. Returns false if some are jointed to a body
// that cannot be pushed.
static bool enlist_fellows(Region *region, uint32_t *slides) {
    const Scene *scene = region->scene;
    Cluster *cluster = &region->cluster;
    bool free = true;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        const Member own = cluster->members.at[member];
        if (own.trajectory == NONE) {
            continue;
        }
        const uint32_t zone = region->trajectories.at[own.trajectory].zone;
        if (zone != NONE) {
            *slides =
                region->zones.at[zone].slides > *slides ? region->zones.at[zone].slides : *slides;
            enlist(region, region->trajectories.at[own.trajectory].next_in_zone);
        }
        region->keys.count = 0;
        FOR_EACH_JOINT (scene, own.body, index) {
            const Joint *joint = &scene->joints.at[index];
            if (joint_is_on(scene, joint)) {
                free &= joint->kind != JOINT_PULLEY && joint->kind != JOINT_GEAR;
                SCENE_PUSH(region->scene, region->keys, joint_other(joint, own.body));
            }
        }
        scene_allocated(region->scene, sort_unique_keys(&scene->work.allocator, &region->keys,
                                                        &region->spare_keys));
        for (uint32_t i = 0; i < region->keys.count; i++) {
            const uint32_t other = enlist(region, key_low(region->keys.at[i]));
            free &= cluster->members.at[other].trajectory != NONE;
        }
    }
    return free;
}

// That of their centre of mass. Returns their mean work.
static double mean_velocity(Region *region, Twist *mean) {
    const Cluster *cluster = &region->cluster;
    double mass = 0;
    double spent = 0;
    *mean = (Twist){0};
    recall_velocities(region);
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        if (cluster->members.at[member].trajectory != NONE) {
            const double own = 1 / cluster->problem.weights.at[member].linear;
            *mean = twist_add_scaled(*mean, own, cluster_twists(cluster, VELOCITY_BEFORE)[member]);
            mass += own;
            spent += region->trajectories.at[cluster->members.at[member].trajectory].spent;
        }
    }
    *mean = twist_along(dvec_divided(twist_linear(*mean), mass));
    return spent / cluster->members.count;
}

// Takes from a velocity what carries one of the event's pieces into the other, which is a wall.
static Twist slide_along(const Region *region, const Event *event, Side wall, Twist velocity) {
    const Scene *scene = region->scene;
    const Mover fixed =
        piece_mover(scene, event->piece[wall], present_sweep(region, event->body[wall]));
    const Mover own =
        piece_mover(scene, event->piece[!wall], present_sweep(region, event->body[!wall]));
    Meeting meeting;
    meet(scene,
         &(MeetingQuery){{event->piece[wall], event->piece[!wall]},
                         {mover_at(&fixed, region->now), mover_at(&own, region->now)},
                         INFINITY,
                         SEAMS_KEPT,
                         NO_FACE,
                         true,
                         0},
         &meeting);
    const DVec normal = dvec_from(meeting.manifold.normal);
    const DVec arm =
        dvec_sub(manifold_point(&meeting.manifold, 0), sweep_center(&fixed.sweep, region->now));
    const Twist surface = sweep_velocity(&fixed.sweep, scene->step.exact_dt);
    const double closing = dvec_dot(twist_linear(twist_sub(surface, velocity)), normal) +
                           dspin_dot(twist_angular(surface), dvec_cross(arm, normal));
    return twist_add_scaled(velocity, dmax(closing, 0), twist_along(normal));
}

static void start_zone(Region *region, Zone zone, Twist velocity) {
    Scene *scene = region->scene;
    Cluster *cluster = &region->cluster;
    if (!SCENE_PUSH(scene, region->zones, zone)) {
        return;
    }
    Trajectory *first = NULL;
    for (uint32_t member = 1; member < cluster->members.count; member++) {
        Member *own = &cluster->members.at[member];
        own->redirected = own->trajectory != NONE;
        if (!own->redirected) {
            continue;
        }
        Trajectory *trajectory = &region->trajectories.at[own->trajectory];
        if (trajectory->zone == NONE) {
            SCENE_PUSH(scene, region->events,
                       (PhysimEvent){.type = PHYSIM_EVENT_LOST_TIME,
                                     .body_b = body_id(scene, own->body),
                                     .point = own->pose.center,
                                     .size = (1 - region->now) * scene->step.exact_dt});
        }
        first = first ? first : trajectory;
        trajectory->next_in_zone = first == trajectory ? own->body : first->next_in_zone;
        first->next_in_zone = own->body;
        trajectory->zone = region->zones.count - 1;
        trajectory->coasting = true;
        start_interval(region, trajectory, own->pose, velocity,
                       (Interval){.end = 1, .velocity = {velocity, velocity}});
    }
}

void merge_zones(Region *region, const Event *event, bool hold) {
    Cluster *cluster = &region->cluster;
    begin_cluster(region);
    const uint32_t members[2] = {enlist(region, event->body[0]), enlist(region, event->body[1])};
    uint32_t bodies[COUPLE_BODIES];
    for (uint32_t i = is_soft(event->piece) ? event_bodies(region->scene, event, bodies) : 0;
         i-- > 0;) {
        // A facet would change its shape if it slid along something with a corner held.
        const uint32_t member = enlist(region, bodies[i]);
        hold |= cluster->members.at[member].trajectory == NONE;
    }
    Zone zone = {0};
    if (region_has_stopped(region)) {
        return;
    }
    zone.held = !enlist_fellows(region, &zone.slides) || hold;
    if (region_has_stopped(region)) {
        return;
    }
    Twist velocity;
    zone.held |= mean_velocity(region, &velocity) > holding_share;
    for (Side side = SIDE_A; side <= SIDE_B && !zone.held; side++) {
        if (cluster->members.at[members[side]].trajectory == NONE) {
            zone.held = ++zone.slides > MOST_SLIDES;
            velocity = slide_along(region, event, side, velocity);
        }
    }
    start_zone(region, zone, zone.held ? (Twist){0} : velocity);
}
