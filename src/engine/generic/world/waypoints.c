#include "world/waypoints.h"

#include "world/legs.h"

#include <stdlib.h>

static int by_body_then_order(const void *first, const void *second) {
    const Waypoint *a = first;
    const Waypoint *b = second;
    ORDER_BY(a->body, b->body)
    ORDER_BY(a->order, b->order)
    return 0;
}

static int by_time_then_body(const void *first, const void *second) {
    const PhysimWaypoint *a = first;
    const PhysimWaypoint *b = second;
    ORDER_BY(a->fraction, b->fraction)
    ORDER_BY(a->body.index, b->body.index)
    return 0;
}

// Of waypoints too close together the first gives the time and pose, and the last the velocity.
static void thin_waypoints(WaypointArray *waypoints) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < waypoints->count; i++) {
        const Waypoint *next = &waypoints->at[i];
        Waypoint *last = kept > 0 ? &waypoints->at[kept - 1] : NULL;
        if (last && last->body == next->body && next->time - last->time < CLOSEST_WAYPOINTS) {
            last->velocity = next->velocity;
            last->turn = next->turn;
        } else if (next->time >= CLOSEST_WAYPOINTS && next->time <= 1 - CLOSEST_WAYPOINTS) {
            waypoints->at[kept++] = *next;
        }
    }
    waypoints->count = kept;
}

void publish_waypoints(PhysimWorld *world) {
    Scene *scene = &world->scene;
    WaypointArray *all = &scene->step.waypoints;
    for (uint32_t w = 0; w < scene->work.threads; w++) {
        for (uint32_t i = 0; i < scene->scratch.workers[w].waypoints.count; i++) {
            SCENE_PUSH(scene, *all, scene->scratch.workers[w].waypoints.at[i]);
        }
    }
    if (all->count > 0) {
        qsort(all->at, all->count, sizeof *all->at, by_body_then_order);
        thin_waypoints(all);
    }
    divide_legs(world);
    if (all->count == 0 || !SCENE_RESIZE(scene, world->waypoints, all->count)) {
        return;
    }
    for (uint32_t i = 0; i < all->count; i++) {
        const Waypoint *waypoint = &all->at[i];
        const BodyPose pose = pose_at(waypoint->pose.center, pose_attitude(&waypoint->pose));
        world->waypoints.at[i] =
            (PhysimWaypoint){body_id(scene, waypoint->body), waypoint->time,
                             state_at(scene, waypoint->body, pose, waypoint->velocity)};
    }
    qsort(world->waypoints.at, all->count, sizeof *world->waypoints.at, by_time_then_body);
}
