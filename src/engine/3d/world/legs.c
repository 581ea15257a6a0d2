#include "world/legs.h"

#include "world/waypoints.h"

#include <stdlib.h>

enum {
    MOST_PARTS = 1024, // of one leg: 256 turns
};

// In radians. A leg that is this near to its end has been told rightly.
static const double close_enough = 1e-3;

static const double longest_turn = TRIG_PI / 2 - 2e-3;

// The turn that a leg set out on, unless that does not bring it to its end.
static DSpin leg_turn(const Waypoint *from, const Waypoint *to) {
    const DSpin intended = vec3_scale(to->time - from->time, from->turn);
    const DRot rest =
        quat_mul(to->pose.rotation, quat_inverse(quat_turned(from->pose.rotation, intended)));
    return 2 * vec3_length(quat_vector(rest)) < close_enough
               ? intended
               : quat_turn_near(quat_mul(to->pose.rotation, quat_inverse(from->pose.rotation)),
                                intended);
}

static void divide_leg(Scene *scene, const Waypoint *from, const Waypoint *to) {
    const double time = to->time - from->time;
    const DSpin turn = leg_turn(from, to);
    // With no waypoint at all, a trace's reader would guess whole turns from the body's spin.
    const double least = time == 1 ? 2 : 1;
    const double parts = dmin(dmax(ceil(vec3_length(turn) / longest_turn), least),
                              dmin(floor(time / CLOSEST_WAYPOINTS), MOST_PARTS));
    for (uint32_t part = 1; part < parts; part++) {
        const double share = part / parts;
        Waypoint added = *from;
        added.time += share * time;
        added.pose = pose_at(vec3_lerp(from->pose.center, to->pose.center, share),
                             quat_turned(from->pose.rotation, vec3_scale(share, turn)));
        SCENE_PUSH(scene, scene->step.waypoints, added);
    }
}

// Its own waypoints are those from `first` up to `end`.
static void divide_path(Scene *scene, uint32_t body, uint32_t first, uint32_t end) {
    const Body *record = &scene->bodies.at[body];
    const PackedTwist shift = scene->shifts.at[body];
    Waypoint from = {.body = body,
                     .pose = pose_before(record, shift),
                     .velocity = record->velocity,
                     .turn = dspin_from(packed_angular(shift))};
    if (first < end) {
        const Waypoint *to = &scene->step.waypoints.at[first];
        const Twist way = twist_of(vec3_sub(to->pose.center, from.pose.center), to->pose.turned);
        from.velocity = packed_from(twist_scale(1 / (to->time * scene->step.exact_dt), way));
        from.turn = dspin_over(to->pose.turned, to->time);
    }
    for (uint32_t i = first; i < end; i++) {
        const Waypoint to = scene->step.waypoints.at[i];
        divide_leg(scene, &from, &to);
        from = to;
    }
    divide_leg(scene, &from, &(Waypoint){.time = 1, .pose = body_pose(record)});
}

static int by_body_then_time(const void *first, const void *second) {
    const Waypoint *a = first;
    const Waypoint *b = second;
    ORDER_BY(a->body, b->body)
    ORDER_BY(a->time, b->time)
    return 0;
}

void divide_legs(PhysimWorld *world) {
    Scene *scene = &world->scene;
    WaypointArray *all = &scene->step.waypoints;
    const uint32_t known = all->count;
    for (uint32_t i = 0; i < world->moved_count; i++) {
        const uint32_t body = scene->shifted.at[i];
        const uint32_t first = first_waypoint(all->at, known, body);
        uint32_t end = first;
        while (end < known && all->at[end].body == body) {
            end++;
        }
        const Spin turn = packed_angular(scene->shifts.at[body]);
        const Spin spun =
            spin_scale(scene->step.dt, packed_angular(scene->bodies.at[body].velocity));
        if (end > first ||
            maxf(spin_dot(turn, turn), spin_dot(spun, spun)) > longest_turn * longest_turn) {
            divide_path(scene, body, first, end);
        }
    }
    if (all->count > known) {
        qsort(all->at, all->count, sizeof *all->at, by_body_then_time);
    }
}
