// A guarded step: review the islands, scan the paths, and repair the regions.
//
// A region that meets nothing of another does just what one region for the whole world would do. So
// dividing the world is only a way to use threads, and regions that do meet are done again as one.
#include "guard/guard.h"

#include "collision/landings.h"
#include "collision/pairs.h"
#include "guard/accounts.h"
#include "guard/divide.h"
#include "guard/neighbors.h"
#include "guard/policy.h"
#include "guard/rejoin.h"
#include "guard/repair.h"
#include "guard/review.h"
#include "guard/scan.h"
#include "guard/soft_sweeps.h"
#include "scene/place.h"
#include "scene/sleep.h"
#include "scene/turning.h"

#include <string.h>

enum {
    LONGEST_WAIT = 16, // in steps, before dividing the world is tried again
};

const Alarms *guard_alarms(void) {
    return &alarm_policy;
}

const Foresight *guard_foresight(void) {
    return &foresight_policy;
}

struct Guard {
    Commons commons;
    EventQueue first_events;
    IndexArray redone; // islands
    Division division;
    _Atomic uint32_t next_region; // to be taken by a thread
    uint32_t wait, next_wait;
    Region regions[];
};

void guard_free(Guard *guard, const Scene *scene) {
    if (!guard) {
        return;
    }
    Commons *commons = &guard->commons;
    RawArray *arrays[] = {&commons->islands.raw,        &commons->trajectory_of.raw,
                          &commons->first_edge.raw,     &commons->cover_of.raw,
                          &commons->edges.raw,          &commons->claims.raw,
                          &commons->interval_boxes.raw, &guard->first_events.raw,
                          &commons->account_of.raw,     &guard->redone.raw};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        raw_array_free(&scene->work.allocator, arrays[i]);
    }
    division_free(&guard->division, &scene->work.allocator);
    for (uint32_t i = 0; i < most_regions(scene); i++) {
        region_free(&guard->regions[i], &scene->work.allocator);
    }
    memory_release(&scene->work.allocator, guard);
}

static Guard *guard_create(Scene *scene) {
    const size_t size = sizeof(Guard) + most_regions(scene) * sizeof(Region);
    Guard *guard = memory_allocate(&scene->work.allocator, size);
    if (!scene_allocated(scene, guard != NULL)) {
        return NULL;
    }
    memset(guard, 0, size);
    guard->commons.scene = scene;
    guard->commons.regions = guard->regions;
    for (uint32_t i = 0; i < most_regions(scene); i++) {
        guard->regions[i].commons = &guard->commons;
        guard->regions[i].scene = scene;
        guard->regions[i].index = i;
    }
    return guard;
}

static bool fill_with_none(Scene *scene, IndexArray *array, uint32_t count) {
    if (!SCENE_RESERVE(scene, *array, count)) {
        return false;
    }
    while (array->count < count) {
        array->at[array->count++] = NONE;
    }
    return true;
}

static void list_redone(Guard *guard) {
    const Commons *commons = &guard->commons;
    guard->redone.count = 0;
    for (uint32_t i = 0; i < commons->islands.count; i++) {
        if (commons->islands.at[i].redone) {
            SCENE_PUSH(commons->scene, guard->redone, i);
        }
    }
}

// A joint that the solver has left astray is an event. An island that costs no more than what an
// event may take back is solved again instead, which outdates the event.
static void mend_joint(Guard *guard, const NotedJoint *noted) {
    Scene *scene = guard->commons.scene;
    const uint32_t body = joint_owner(scene, &scene->joints.at[noted->joint]);
    IslandPlan *island = &guard->commons.islands.at[guard->commons.plan->nodes.at[body].island];
    const float deep = body_core_depth(scene, &scene->bodies.at[body]);
    const uint32_t *ends = scene->joints.at[noted->joint].body;
    // A particle's joint gives as its links do, and closing it would only stretch those.
    const bool holds_particle =
        scene->bodies.at[ends[SIDE_A]].particle || scene->bodies.at[ends[SIDE_B]].particle;
    if (holds_particle ? noted->error < INFINITY
                       : noted->error <= allowed_joint_error(scene, deep, island->joints_size)) {
        return;
    }
    island->redone |= island->cheap;
    SCENE_PUSH(scene, guard->first_events, (Event){.body = {body, body}, .piece = {NONE, NONE}});
}

// The solver's one steady turn is not the path of a body that tumbles fast. That will do in free
// flight, but one that is going to hit something is given its true path first.
static void mend_tumbles(Guard *guard, const Event *event) {
    const Commons *commons = &guard->commons;
    for (int side = 0; side < 2; side++) {
        const Body *body = &commons->scene->bodies.at[event->body[side]];
        const PlanNode *node = &commons->plan->nodes.at[event->body[side]];
        if (body_wobble(body, body->rotation, dspin_from(packed_angular(body->velocity))) *
                    commons->scene->step.exact_dt >
                most_joint_turn &&
            node_is_dynamic(node)) {
            commons->islands.at[node->island].redone |= commons->islands.at[node->island].cheap;
        }
    }
}

// An island with soft bodies is not solved again, so its links that whirl get their arcs by events.
static void mend_whirls(Guard *guard) {
    Scene *scene = guard->commons.scene;
    for (uint32_t i = 0; i < scene->active_joints.count; i++) {
        const Joint *joint = &scene->joints.at[scene->active_joints.at[i]];
        const uint32_t body = joint_owner(scene, joint);
        if (plan_island(guard->commons.plan, body)->soft &&
            maxf(spin_size(packed_angular(scene->shifts.at[joint->body[SIDE_A]])),
                 spin_size(packed_angular(scene->shifts.at[joint->body[SIDE_B]]))) >
                most_coasting_turn) {
            SCENE_PUSH(scene, guard->first_events,
                       (Event){.body = {body, body}, .piece = {NONE, NONE}});
        }
    }
}

// The scan's, and the joints'.
static void collect_first_events(Guard *guard) {
    Scene *scene = guard->commons.scene;
    guard->first_events.count = 0;
    for (uint32_t w = 0; w < scene->work.threads; w++) {
        EventQueue *found = &guard->regions[w].queue;
        for (uint32_t i = 0; i < found->count; i++) {
            mend_tumbles(guard, &found->at[i]);
            SCENE_PUSH(scene, guard->first_events, found->at[i]);
        }
        found->count = 0;
        for (uint32_t i = 0; i < scene->scratch.workers[w].noted_joints.count; i++) {
            mend_joint(guard, &scene->scratch.workers[w].noted_joints.at[i]);
        }
    }
    if (scene->fabrics) {
        mend_whirls(guard);
    }
}

static void begin_region(const Guard *guard, Region *region) {
    const Commons *commons = &guard->commons;
    const Plan *plan = commons->plan;
    for (uint32_t i = 0; i < guard->redone.count && !region_has_stopped(region); i++) {
        const uint32_t island = guard->redone.at[i];
        if (body_region(commons, plan->slots.at[plan->islands.at[island].first_slot]) == region) {
            redo_island(region, island);
        }
    }
    for (uint32_t i = 0; i < guard->first_events.count; i++) {
        const Event *event = &guard->first_events.at[i];
        const bool first = body_is_dynamic(&region->scene->bodies.at[event->body[0]]);
        if (body_region(commons, event->body[!first]) == region) {
            queue_push(region->scene, &region->queue, *event);
        }
    }
}

// Each thread takes the next region, whatever part of the range it was given.
static void repair_regions(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin, (void)end, (void)worker;
    Guard *guard = context;
    for (uint32_t i = guard->next_region++; i < guard->commons.region_count;
         i = guard->next_region++) {
        Region *region = &guard->regions[i];
        if (!region->begun && region->heir == i) {
            region->begun = true;
            begin_region(guard, region);
            repair_region(region);
        }
    }
}

static void reset_regions(Commons *commons) {
    unlink_edges(commons);
    release_claims(commons);
    for (uint32_t i = 0; i < commons->region_count; i++) {
        region_reset(&commons->regions[i], false);
    }
}

// Where dividing the world wastes much, it is not tried again for some steps.
static void plan_wait(Guard *guard, uint64_t wasted) {
    const bool lost = wasted > regions_work(&guard->commons);
    guard->wait = lost ? guard->next_wait : 0;
    guard->next_wait = guard->wait < LONGEST_WAIT / 2 ? 2 * guard->wait + lost : LONGEST_WAIT;
}

static void repair_world(Guard *guard) {
    Commons *commons = &guard->commons;
    Scene *scene = commons->scene;
    list_redone(guard);
    if (guard->wait > 0) {
        guard->wait--;
    } else if (scene->work.threads > 1 && !scene->fabrics) {
        divide_world(commons, &guard->first_events, &guard->redone, &guard->division);
    }
    if (scene_failed(scene) || !link_pairs(commons)) {
        return;
    }
    const bool divided = commons->region_count > 1;
    uint64_t wasted = 0;
    for (;;) {
        guard->next_region = 0;
        pool_run(scene->work.pool, repair_regions, guard, divided ? scene->work.threads : 1, 1);
        if (scene_failed(scene) || !find_interference(commons)) {
            break;
        }
        wasted += join_regions(commons, wasted > regions_work(commons));
    }
    if (divided) {
        plan_wait(guard, wasted);
    }
}

static void keep_landings(Scene *scene, const Edge *edges, uint32_t count) {
    for (uint32_t i = 0; i < count && scene->settings.has_one_way; i++) {
        if (either_has(scene, edges[i].piece, PIECE_ONE_WAY)) {
            set_landed(scene, edges[i].piece, edges[i].engaged);
        }
    }
}

// A piece that has met a one-sided one from the front needs a pair to remember that by.
static void keep_engagements(Guard *guard) {
    const Commons *commons = &guard->commons;
    Scene *scene = commons->scene;
    for (uint32_t i = 0; i < commons->edges.count; i++) {
        scene->pairs.at[i].engaged = commons->edges.at[i].engaged;
    }
    keep_landings(scene, commons->edges.at, commons->edges.count);
    KeyArray *engaged = &guard->regions[0].keys;
    engaged->count = 0;
    for (uint32_t r = 0; r < commons->region_count; r++) {
        const Region *region = &guard->regions[r];
        keep_landings(scene, region->edges.at, region->edges.count);
        for (uint32_t i = 0; i < region->edges.count; i++) {
            const Edge *edge = &region->edges.at[i];
            for (int side = 0; side < 2 && edge->engaged; side++) {
                const Trajectory *own =
                    find_trajectory(region, scene->pieces.at[edge->piece[side]].body);
                if (own) {
                    cover_sweep(scene, own->body, &own->interval.sweep, 1,
                                &scene->scratch.workers[0]);
                    SCENE_PUSH(scene, *engaged, key_of(edge->piece[0], edge->piece[1]));
                }
            }
        }
    }
    if (engaged->count > 0 && scene_sort(scene, engaged)) {
        move_listed_pieces(scene);
        find_pairs(scene);
        for (uint32_t i = 0; i < scene->pairs.count; i++) {
            Pair *pair = &scene->pairs.at[i];
            pair->engaged |= keys_contain(engaged, key_of(pair->piece[0], pair->piece[1]));
        }
    }
}

// The solver has passed those that wake now, so they stay where they are unless they were hit.
static void wake_changed(Scene *scene, const Region *region) {
    const uint32_t first = scene->awake.count;
    for (uint32_t i = 0; i < region->trajectories.count; i++) {
        const Trajectory *trajectory = &region->trajectories.at[i];
        if (trajectory->changed && !scene->bodies.at[trajectory->body].awake) {
            wake_body(scene, trajectory->body);
        }
    }
    for (uint32_t i = first; i < scene->awake.count; i++) {
        scene->step.end_velocities.at[scene->awake.at[i]] = PACKED_ZERO;
    }
}

static void commit_region(Scene *scene, const Region *region) {
    for (uint32_t i = 0; i < region->trajectories.count; i++) {
        const Trajectory *own = &region->trajectories.at[i];
        if (own->version > 0) {
            scene->shifts.at[own->body] =
                redirected_shift(&scene->bodies.at[own->body], &own->interval.sweep);
        }
        if (own->changed) {
            scene->step.end_velocities.at[own->body] = packed_from(own->interval.velocity[1]);
            const PackedTwist sum =
                packed_add(scene->shifts.at[own->body], scene->step.end_velocities.at[own->body]);
            scene->step.largest_motion =
                packed_is_finite(sum) ? scene->step.largest_motion : INFINITY;
        }
    }
    for (uint32_t i = 0; i < region->waypoints.count; i++) {
        SCENE_PUSH(scene, scene->step.waypoints, region->waypoints.at[i]);
    }
    for (uint32_t i = 0; i < region->events.count; i++) {
        SCENE_PUSH(scene, scene->step.events, region->events.at[i]);
    }
    for (int counter = 0; counter < COUNTERS; counter++) {
        scene->step.counts[counter] += region->counts[counter];
    }
}

static void commit_world(Guard *guard) {
    Scene *scene = guard->commons.scene;
    keep_engagements(guard);
    remember_costs(&guard->commons, &guard->redone);
    for (uint32_t i = 0; i < guard->commons.region_count; i++) {
        wake_changed(scene, &guard->regions[i]);
    }
    for (uint32_t i = 0; i < guard->commons.region_count; i++) {
        commit_region(scene, &guard->regions[i]);
        commit_accounts(scene, &guard->regions[i]);
    }
    order_awake(scene);
}

void guard_step(Guard **made, Scene *scene, const Solver *solver) {
    Guard *guard = *made = *made ? *made : guard_create(scene);
    if (!guard || scene->awake.count == 0) {
        return;
    }
    Commons *commons = &guard->commons;
    commons->plan = solver->outcome;
    commons->region_count = 1;
    if (!fill_with_none(scene, &commons->trajectory_of, scene->bodies.count) ||
        !fill_with_none(scene, &commons->account_of, scene->joints.count + scene->contacts.count) ||
        !fill_with_none(scene, &commons->first_edge, scene->pieces.count) ||
        !fill_with_none(scene, &commons->cover_of, scene->pieces.count) ||
        !SCENE_RESIZE(scene, commons->interval_boxes, scene->pieces.count) ||
        !SCENE_RESIZE(scene, commons->islands, commons->plan->islands.count)) {
        return;
    }
    const uint32_t redone = review_islands(commons, solver);
    scan_paths(commons, guard->regions);
    if (scene->fabrics) {
        scan_surfaces(&guard->regions[0]);
    }
    collect_first_events(guard);
    if (redone + guard->first_events.count > 0 && !scene_failed(scene)) {
        repair_world(guard);
        if (!scene_failed(scene)) {
            commit_world(guard);
        }
        reset_regions(commons);
    }
    keep_motors_awake(scene);
}
