#include "guard/repair.h"

#include "guard/intervals.h"
#include "guard/members.h"
#include "guard/policy.h"
#include "guard/soft_links.h"
#include "guard/soft_sweeps.h"
#include "guard/sweeps.h"
#include "guard/zones.h"

static Repair repair_of(Region *region, const Event *event, uint64_t most_work) {
    region->cluster.problem.work = 0;
    region->counts[PHYSIM_COUNT_SUBSTEPS]++;
    return (Repair){.region = region,
                    .cluster = &region->cluster,
                    .event = event,
                    .since = 1,
                    .most_work = most_work,
                    .crushed = NONE};
}

// Counts the event against its bodies. Returns the largest share of its budget that either has
// spent, or infinity if one is in a zone that moves.
static double count_event(Repair *repair) {
    Region *region = repair->region;
    const Scene *scene = region->scene;
    const bool impact = repair->event->piece[0] != NONE;
    double most = 0;
    uint32_t bodies[COUPLE_BODIES];
    const uint32_t count = event_bodies(scene, repair->event, bodies);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t body = bodies[i];
        Trajectory *trajectory = body_is_dynamic(&scene->bodies.at[body]) &&
                                         region_owns(region, body) && !is_held(region, body)
                                     ? body_trajectory(region, body)
                                     : NULL;
        if (!trajectory) {
            continue;
        }
        most = dmax(trajectory->zone != NONE ? INFINITY : trajectory->spent, most);
        if (impact) {
            const double since = region->now - trajectory->last_event;
            trajectory->stalls = since < stalled_time ? trajectory->stalls + 1 : 0;
            trajectory->repeats++;
            trajectory->last_event = region->now;
            repair->repeats = !repair->repeats || trajectory->repeats < repair->repeats
                                  ? trajectory->repeats
                                  : repair->repeats;
            repair->since = dmin(since, repair->since);
            repair->stalls =
                trajectory->stalls > repair->stalls ? trajectory->stalls : repair->stalls;
        }
    }
    return most;
}

// Sweeps the new intervals, and shares the event's work among the bodies that have them and its
// own.
static void sweep_cluster(Region *region) {
    Cluster *cluster = &region->cluster;
    const Member *members = cluster->members.at;
    const uint64_t solving = cluster->problem.work;
    uint32_t payers = 0;
    for (uint32_t i = 1; i < cluster->members.count && !region_has_stopped(region); i++) {
        payers += members[i].redirected || (members[i].principal && members[i].trajectory != NONE);
        if (members[i].redirected) {
            cover_interval(region, members[i].body);
        }
    }
    for (uint32_t i = 1; i < cluster->members.count && !region_has_stopped(region); i++) {
        if (members[i].redirected) {
            sweep_interval(region, members[i].body);
        }
    }
    if (region->scene->fabrics && !region_has_stopped(region)) {
        sweep_surfaces(region);
    }
    const uint64_t rest = cluster->problem.work - solving + MEMBER_WORK * cluster->members.count;
    for (uint32_t i = 1; i < cluster->members.count && payers > 0; i++) {
        if (members[i].redirected || (members[i].principal && members[i].trajectory != NONE)) {
            member_trajectory(region, i)->spent +=
                (budget_charge((float)solving / (float)payers) + (float)rest / (float)payers) /
                body_budget(plan_island(region->commons->plan, members[i].body));
        }
    }
}

// What is left of the step by then moves nothing by more than a float's rounding.
static const double last_moment = 1 - 0x1p-30;

static bool is_current(const Region *region, const Event *event) {
    if (is_soft(event->piece)) {
        return event->time < last_moment && couple_is_current(region, event);
    }
    for (int i = 0; i < 2; i++) {
        const Trajectory *trajectory = find_trajectory(region, event->body[i]);
        if (event->version[i] != (trajectory ? trajectory->version : 0)) {
            return false;
        }
    }
    return event->time < last_moment;
}

// It may be wrong by all that is left of its path.
static void report_calming(Region *region, const Event *event) {
    const uint32_t body = event->body[!body_is_dynamic(&region->scene->bodies.at[event->body[0]])];
    const BodySweep sweep = present_sweep(region, body);
    SCENE_PUSH(region->scene, region->events,
               inexact_event(region->scene, body, sweep_center(&sweep, region->now),
                             dvec_length(sweep.shift) * (1 - region->now)));
}

static void repair_event(Region *region, const Event *event) {
    Repair repair = repair_of(region, event, UINT64_MAX);
    const double spent = count_event(&repair);
    repair.bouncing = repair.stalls > MOST_STALLS ? BOUNCE_TOGETHER : BOUNCE_IN_TURN;
    if (spent > calming_share && spent <= 1) {
        repair.bouncing = BOUNCE_NONE;
        report_calming(region, event);
    }
    if (spent > 1 || (repair.repeats > MOST_STALLS && is_at_barrier(region, event))) {
        merge_zones(region, event, false);
    } else if (plan_repair(&repair)) {
        give_intervals(&repair);
    } else if (repair.crushed != NONE) {
        dismiss_cluster(region);
        merge_zones(region, &(Event){.body = {repair.crushed, repair.crushed}}, true);
    }
    if (!region_has_stopped(region)) {
        sweep_cluster(region);
    }
    // An event that has left its bodies on their intervals still has to be dealt with.
    if (!region_has_stopped(region) && is_current(region, event)) {
        if (event->piece[0] != NONE) {
            sweep_again(region, event);
        } else if (repair.crushed != NONE) {
            queue_push(region->scene, &region->queue, *event);
        }
    }
    dismiss_cluster(region);
}

void redo_island(Region *region, uint32_t index) {
    const Island *island = &region->commons->plan->islands.at[index];
    IslandPlan *plan = &region->commons->islands.at[index];
    const uint32_t *bodies = region->commons->plan->slots.at + island->first_slot;
    for (uint32_t i = 0; i < island->body_count; i++) {
        if (find_trajectory(region, bodies[i]) && find_trajectory(region, bodies[i])->changed) {
            return; // it has been solved with a neighbour
        }
    }
    for (uint32_t i = 0; i < island->body_count; i++) {
        Trajectory *trajectory = body_trajectory(region, bodies[i]);
        if (!trajectory) {
            return;
        }
        trajectory->interval.end = 0;
        trajectory->interval.velocity[1] = trajectory->interval.velocity[0];
        trajectory->coasting = false;
        trajectory->next_mate = bodies[(i + 1) % island->body_count];
    }
    const Event event = {.body = {bodies[0], bodies[0]}, .piece = {NONE, NONE}};
    Repair repair = repair_of(region, &event, rigid_allowance(island));
    const bool done = plan_repair(&repair);
    plan->abandoned = !done;
    if (done) {
        give_intervals(&repair);
        sweep_cluster(region);
    }
    dismiss_cluster(region);
    for (uint32_t i = 0; i < island->body_count && !done; i++) {
        Trajectory *trajectory = find_trajectory(region, bodies[i]);
        trajectory->interval.end = 1;
        trajectory->interval.velocity[1] =
            twist_from(region->scene->step.end_velocities.at[bodies[i]]);
        trajectory->coasting = true;
    }
    if (!done) {
        SCENE_PUSH(region->scene, region->events,
                   inexact_event(region->scene, plan->worst,
                                 region->scene->bodies.at[plan->worst].center, plan->error));
    }
}

void repair_region(Region *region) {
    while (region->queue.count > 0 && !region_has_stopped(region)) {
        const Event event = queue_pop(&region->queue);
        if (!is_current(region, &event) || is_idle_tether(region, &event)) {
            continue;
        }
        region->now = event.time;
        if (event.engaging) {
            engage(region, &event);
        } else if (!release(region, &event)) {
            repair_event(region, &event);
        }
    }
    region->counts[PHYSIM_COUNT_SOLVES] += region->cluster.problem.passes;
}
