#include "ccd/guard.h"

#include "ccd/exact.h"
#include "ccd/gather.h"
#include "ccd/nudge.h"
#include "ccd/strain.h"

// Work is counted by body and step. An event costs each body in it one unit, or more for many rows.
enum {
    EXACT_BUDGET = 8192,
    ROWS_PER_UNIT = 8,
    CROWD_BUDGET = 8192, // shared among a crowd's bodies, of which each gets between these two:
    LEAST_NUDGES = 4,
    MOST_NUDGES = 256,
    WALL_NUDGES = 32, // more, against bodies that cannot give way
};

// The bodies in the island, if it is a crowd; otherwise 0.
static uint32_t crowd_size(const Timeline *timeline, uint32_t body) {
    const Scene *scene = timeline->scene;
    const Track *track = find_track(timeline, body);
    const Island *island = plan_island(timeline->plan, body);
    if (!body_is_dynamic(&scene->bodies.at[body])) {
        return 0;
    }
    if (island && island_scale(island) != SCALE_SMALL) {
        return island->body_count;
    }
    // One that has just formed or was asleep has not been counted.
    const uint32_t uncounted = CROWD_BUDGET / 16;
    if (track && track->crowd) {
        return uncounted;
    }
    uint32_t sleepers = 1;
    for (uint32_t next = island ? body : scene->profiles.at[body].next_asleep;
         next != body && sleepers <= SMALL_BODIES; next = scene->profiles.at[next].next_asleep) {
        sleepers++;
    }
    return sleepers > SMALL_BODIES ? uncounted : 0;
}

static bool has_nudges_left(const Timeline *timeline, uint32_t body, uint32_t extra) {
    const Track *track = find_track(timeline, body);
    if (!track || track->spent < LEAST_NUDGES + extra) {
        return true;
    }
    const uint32_t size = crowd_size(timeline, body);
    const uint32_t share = size > CROWD_BUDGET / MOST_NUDGES ? CROWD_BUDGET / size : MOST_NUDGES;
    return track->spent < share + extra;
}

static bool is_movable(const Timeline *timeline, uint32_t body) {
    return body_is_dynamic(&timeline->scene->bodies.at[body]) && !is_frozen(timeline, body);
}

static bool involves_crowd(const Timeline *timeline, const uint32_t body[2]) {
    return crowd_size(timeline, body[0]) > 0 || crowd_size(timeline, body[1]) > 0;
}

// Small islands are held to a fraction of a millimetre. Crowds are held only short of the depth at
// which bodies begin to pass through each other, and only while their budgets last.
static bool guard_rule(const Timeline *timeline, const uint32_t body[2], float deep,
                       SweepDepths *depths) {
    const bool movable[2] = {is_movable(timeline, body[0]), is_movable(timeline, body[1])};
    if (!involves_crowd(timeline, body)) {
        *depths = (SweepDepths){0, minf(0.05F * deep, 1e-3F), minf(0.25F * deep, 5e-3F)};
        return movable[0] || movable[1];
    }
    *depths = (SweepDepths){-0.1F * deep, 0.2F * deep, 0.8F * deep};
    return movable[0] && movable[1]
               ? has_nudges_left(timeline, body[0], 0) || has_nudges_left(timeline, body[1], 0)
               : movable[0] || movable[1];
}

static bool is_outside_crowds(const Timeline *timeline, uint32_t member_body, uint32_t other) {
    (void)member_body;
    return crowd_size(timeline, other) == 0;
}

static void freeze_cluster(Timeline *timeline) {
    for (uint32_t member = 1; member < timeline->cluster->member_count; member++) {
        if (member_is_pushed(timeline->cluster, member)) {
            freeze_member(timeline, member);
        }
    }
}

// The solver's impulses within an island balance only if all of it leaves them at the same moment.
static void take_over_island(Timeline *timeline, uint32_t body) {
    const Island *island = plan_island(timeline->plan, body);
    for (uint32_t i = 0; island && island_scale(island) == SCALE_SMALL && i < island->body_count;
         i++) {
        const uint32_t fellow = timeline->plan->slots.at[island->first_slot + i];
        const Track *track = find_track(timeline, fellow);
        if ((!track || track->version == 0) && cluster_find(timeline->cluster, fellow) == NONE) {
            interrupt_leg(timeline, fellow);
        }
    }
}

static void repair_exactly(Timeline *timeline, const Event *event) {
    static const Gathering gathering = {SYSTEM_BODIES, 0.2F,         2e-3F,
                                        true,          SEAMS_WELDED, is_outside_crowds};
    const bool whole = gather_cluster(timeline, event, &gathering);
    const Cluster *cluster = timeline->cluster;
    bool hopeless = false;
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        const uint32_t body = cluster->members[member].body;
        Track *track = member_is_pushed(cluster, member) ? body_track(timeline, body) : NULL;
        if (track) {
            track->spent += 1 + cluster->system.row_count / ROWS_PER_UNIT;
            track->crowd |= !whole;
            hopeless |= track->spent > EXACT_BUDGET;
            if (track->version == 0) {
                take_over_island(timeline, body);
            }
        }
    }
    hopeless ? freeze_cluster(timeline) : advance_exactly(timeline, event);
}

static void repair_in_crowd(Timeline *timeline, const Event *event) {
    static const Gathering gathering = {2, 0.5F, 0.02F, true, SEAMS_WELDED, NULL};
    static const Gathering pair_alone = {0};
    const bool against_wall =
        !is_movable(timeline, event->body[0]) || !is_movable(timeline, event->body[1]);
    bool hopeless = false;
    for (int i = 0; i < 2; i++) {
        Track *track =
            is_movable(timeline, event->body[i]) ? body_track(timeline, event->body[i]) : NULL;
        if (track) {
            track->spent++;
            hopeless = against_wall && !has_nudges_left(timeline, event->body[i], WALL_NUDGES);
        }
    }
    gather_cluster(timeline, event, hopeless ? &pair_alone : &gathering);
    hopeless ? freeze_cluster(timeline) : nudge_cluster(timeline);
}

void guard_step(Timeline *timeline, Scene *scene, Solver *solver) {
    if (!timeline_begin(timeline, scene, &solver->plan, guard_rule)) {
        return;
    }
    review_islands(timeline, solver);
    timeline_sweep(timeline, 0.25F);
    for (Event event; timeline_next(timeline, &event);) {
        if (event.piece[0] != NONE && involves_crowd(timeline, event.body)) {
            repair_in_crowd(timeline, &event);
        } else {
            repair_exactly(timeline, &event);
        }
        sweep_new_legs(timeline);
    }
    timeline_finish(timeline);
}
