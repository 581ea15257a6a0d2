#include "guard/region.h"

#include <string.h>

void region_free(Region *region, const PhysimAllocator *allocator) {
    RawArray *arrays[] = {
        &region->queue.raw,        &region->trajectories.raw, &region->edges.raw,
        &region->covers.raw,       &region->zones.raw,        &region->postponed.raw,
        &region->drivers.raw,      &region->keys.raw,         &region->known_keys.raw,
        &region->spare_keys.raw,   &region->waypoints.raw,    &region->events.raw,
        &region->saved_forces.raw, &region->blows.raw,        &region->accounts.raw,
        &region->couples.raw,      &region->claimed.raw,      &region->strikes.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(allocator, arrays[i]);
    }
    cluster_free(&region->cluster, allocator);
}

void region_reset(Region *region, bool undo) {
    Commons *commons = region->commons;
    for (uint32_t i = region->saved_forces.count; undo && i-- > 0;) {
        *region->saved_forces.at[i].place = region->saved_forces.at[i].value;
    }
    for (uint32_t i = 0; i < region->trajectories.count; i++) {
        commons->trajectory_of.at[region->trajectories.at[i].body] = NONE;
    }
    for (uint32_t i = 0; i < region->covers.count; i++) {
        commons->cover_of.at[region->covers.at[i].piece] = NONE;
    }
    region->begun = false;
    region->interfered = false;
    region->has_rival = false;
    for (uint32_t i = 0; i < region->accounts.count; i++) {
        commons->account_of.at[region->accounts.at[i].item] = NONE;
    }
    region->now = 0;
    region->cohorts = region->clusters = 0;
    region->queue.count = region->trajectories.count = region->edges.count = 0;
    region->covers.count = region->zones.count = region->saved_forces.count = 0;
    region->waypoints.count = region->events.count = region->blows.count = region->accounts.count =
        0;
    region->strikes.count = 0;
    region->cluster.problem.passes = 0;
    memset(region->counts, 0, sizeof region->counts);
}

Region *body_region(const Commons *commons, uint32_t body) {
    if (commons->region_count == 1) {
        return commons->regions;
    }
    const uint32_t claim = commons->claims.at[claim_leader(commons, body)];
    return &commons->regions[commons->regions[claim].heir];
}

bool claim_body(Region *region, uint32_t body) {
    const Commons *commons = region->commons;
    const uint32_t leader = claim_leader(commons, body);
    uint32_t claim = atomic_load_explicit(&commons->claims.at[leader], memory_order_relaxed);
    if (claim == NONE) {
        if (!SCENE_PUSH(region->scene, region->claimed, leader)) {
            return false;
        }
        if (atomic_compare_exchange_strong(&commons->claims.at[leader], &claim, region->index)) {
            return true;
        }
    }
    const uint32_t owner = commons->regions[claim].heir;
    if (owner != region->index && !region->has_rival) {
        region->has_rival = true;
        region->rival = owner;
        region->interfered = commons->regions[owner].interfered = true;
    }
    return owner == region->index;
}

Trajectory *body_trajectory(Region *region, uint32_t body) {
    Commons *commons = region->commons;
    Scene *scene = region->scene;
    if (commons->trajectory_of.at[body] != NONE) {
        return find_trajectory(region, body);
    }
    if (!SCENE_RESIZE(scene, region->trajectories, region->trajectories.count + 1)) {
        return NULL;
    }
    const Body *record = &scene->bodies.at[body];
    const PlanNode *node = &commons->plan->nodes.at[body];
    const BodySweep sweep = body_sweep(record, scene->shifts.at[body]);
    const Twist end = record->awake ? twist_from(scene->step.end_velocities.at[body]) : (Twist){0};
    commons->trajectory_of.at[body] = region->trajectories.count - 1;
    Trajectory *trajectory = find_trajectory(region, body);
    *trajectory = (Trajectory){
        .interval = {.sweep = sweep,
                     .end = 1,
                     .velocity = {twist_from(record->velocity), end},
                     .pseudo = twist_sub(sweep_velocity(&sweep, scene->step.exact_dt), end)},
        .body = body,
        .member = NONE,
        .cohort = NONE,
        .zone = NONE,
        .first_strike = NONE,
        .laxity = solver_laxity(commons, body),
        .coasting =
            record->particle || (node_is_dynamic(node) && commons->islands.at[node->island].rough),
    };
    return trajectory;
}

void start_interval(Region *region, Trajectory *trajectory, BodyPose pose, Twist path,
                    Interval interval) {
    const Twist shift = twist_scale(region->scene->step.exact_dt, path);
    interval.sweep = sweep_of(pose, region->now, shift);
    trajectory->interval = interval;
    trajectory->version++;
    trajectory->changed = true;
    SCENE_PUSH(region->scene, region->waypoints,
               (Waypoint){trajectory->body, trajectory->version, region->now, pose,
                          packed_from(interval.velocity[0]), interval.sweep.turn});
    if (interval.end < 1) {
        queue_new_interval(region, trajectory, interval.end);
    }
}

void queue_new_interval(Region *region, const Trajectory *trajectory, double time) {
    queue_push(region->scene, &region->queue,
               (Event){.time = time,
                       .body = {trajectory->body, trajectory->body},
                       .version = {trajectory->version, trajectory->version},
                       .piece = {NONE, NONE}});
}

void set_force(Region *region, float *place, double value) {
    if (region->commons->region_count == 1 ||
        SCENE_PUSH(region->scene, region->saved_forces, (SavedForce){place, *place})) {
        *place = (float)value;
    }
}

PhysimEvent inexact_event(const Scene *scene, uint32_t body, DVec place, double error) {
    return (PhysimEvent){.type = PHYSIM_EVENT_INEXACT,
                         .body_b = body_id(scene, body),
                         .point = place,
                         .size = error};
}
