#include "ccd/guard.h"

#include "ccd/exact.h"
#include "ccd/gather.h"
#include "ccd/nudge.h"
#include "ccd/strain.h"

// Work is counted by body and step. An exact event costs each body in it one unit, or more for many
// rows. A nudge costs its two bodies one each.
enum {
    SMALL_BUDGET = 8192,
    MEDIUM_BUDGET = 2048,
    ALL_MEDIUM_BUDGET = 131072, // for all together; past either, they are treated as large
    ROWS_PER_UNIT = 8,
    SEARCHED_PER_EVENT = 4, // how a cluster in a medium island grows while its trouble lasts
    LARGE_BUDGET = 8192,    // shared among its bodies, of which each gets at least:
    LEAST_NUDGES = 4,
    UNCOUNTED_NUDGES = 16, // in a crowd whose size is not known
    VISITOR_NUDGES = 256,  // for a body that strikes it from outside
    WALL_NUDGES = 32,      // more, against bodies that cannot give way
};

static Scale scale_asleep(const Scene *scene, uint32_t body) {
    uint32_t sleepers = 1;
    for (uint32_t next = scene->profiles.at[body].next_asleep;
         next != body && sleepers <= MEDIUM_BODIES; next = scene->profiles.at[next].next_asleep) {
        sleepers++;
    }
    return scale_of(sleepers, 0);
}

static Scale larger_scale(Scale a, Scale b) {
    return a > b ? a : b;
}

static Scale body_scale(const Timeline *timeline, uint32_t body) {
    if (!body_is_dynamic(&timeline->scene->bodies.at[body])) {
        return SCALE_SMALL;
    }
    const Track *track = find_track(timeline, body);
    const Island *island = plan_island(timeline->plan, body);
    const Scale scale =
        larger_scale(island ? island_scale(island) : scale_asleep(timeline->scene, body),
                     track ? track->scale : SCALE_SMALL);
    return scale == SCALE_MEDIUM && timeline->spent > ALL_MEDIUM_BUDGET ? SCALE_LARGE : scale;
}

static Scale pair_scale(const Timeline *timeline, const uint32_t body[2]) {
    const Scale first = body_scale(timeline, body[0]);
    return first == SCALE_LARGE ? first : larger_scale(first, body_scale(timeline, body[1]));
}

static bool has_nudges_left(const Timeline *timeline, uint32_t body, uint32_t extra) {
    const Track *track = find_track(timeline, body);
    if (!track || track->nudges < LEAST_NUDGES + extra) {
        return true;
    }
    if (body_scale(timeline, body) != SCALE_LARGE) {
        return track->nudges < VISITOR_NUDGES + extra;
    }
    const Island *island = plan_island(timeline->plan, body);
    const bool counted = island && island_scale(island) == SCALE_LARGE;
    return track->nudges < (counted ? LARGE_BUDGET / island->body_count : UNCOUNTED_NUDGES) + extra;
}

static bool is_movable(const Timeline *timeline, uint32_t body) {
    return body_is_dynamic(&timeline->scene->bodies.at[body]) && !is_frozen(timeline, body);
}

// Small islands are held to a fraction of a millimetre, and medium ones to a few centimetres. Large
// ones are held only short of the depth at which bodies begin to pass through each other, and only
// while their budgets last.
static bool guard_rule(const Timeline *timeline, const uint32_t body[2], float deep,
                       SweepDepths *depths) {
    const bool movable[2] = {is_movable(timeline, body[0]), is_movable(timeline, body[1])};
    const Scale scale = pair_scale(timeline, body);
    if (scale == SCALE_SMALL) {
        *depths = (SweepDepths){0, minf(0.05F * deep, 1e-3F), minf(0.25F * deep, 5e-3F)};
    } else if (scale == SCALE_MEDIUM) {
        deep = minf(deep, 0.06F);
        *depths = (SweepDepths){-0.05F * deep, 0.125F * deep, 0.6F * deep};
    } else {
        *depths = (SweepDepths){-0.1F * deep, 0.2F * deep, 0.8F * deep};
    }
    return scale == SCALE_LARGE && movable[0] && movable[1]
               ? has_nudges_left(timeline, body[0], 0) || has_nudges_left(timeline, body[1], 0)
               : movable[0] || movable[1];
}

static bool is_small(const Timeline *timeline, uint32_t member_body, uint32_t other) {
    (void)member_body;
    return body_scale(timeline, other) == SCALE_SMALL;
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

// Charges the cluster's bodies for an event, and has them treated as `least` from now on, or as
// large if that is not small and they have overspent. Returns the most that any has spent.
static uint32_t charge_cluster(Timeline *timeline, Scale least) {
    const Cluster *cluster = timeline->cluster;
    const uint32_t units = 1 + cluster->system.row_count / ROWS_PER_UNIT;
    uint32_t most = 0;
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        const uint32_t body = cluster->members[member].body;
        Track *track = member_is_pushed(cluster, member) ? body_track(timeline, body) : NULL;
        if (track) {
            track->spent += units;
            timeline->spent += least == SCALE_SMALL ? 0 : units;
            most = track->spent > most ? track->spent : most;
            const bool overspent = least != SCALE_SMALL && track->spent > MEDIUM_BUDGET;
            track->scale = overspent ? SCALE_LARGE : larger_scale(track->scale, least);
            if (track->version == 0) {
                take_over_island(timeline, body);
            }
        }
    }
    return most;
}

static void repair_whole(Timeline *timeline, const Event *event) {
    static const Gathering gathering = {SYSTEM_BODIES, 0.2F, 2e-3F, true, SEAMS_WELDED, is_small};
    const bool whole = gather_cluster(timeline, event, &gathering);
    system_set_effort(&timeline->cluster->system, 3, 1e-3);
    const uint32_t spent = charge_cluster(timeline, whole ? SCALE_SMALL : SCALE_MEDIUM);
    if (spent > SMALL_BUDGET || !advance_exactly(timeline, event)) {
        freeze_cluster(timeline);
    }
}

// Returns how many events the busier of the two has had before.
static uint32_t count_event(Timeline *timeline, const Event *event) {
    uint32_t most = 0;
    for (int i = 0; i < 2 - (event->piece[0] == NONE); i++) {
        Track *track =
            is_movable(timeline, event->body[i]) ? body_track(timeline, event->body[i]) : NULL;
        if (track) {
            most = track->events > most ? track->events : most;
            track->events++;
        }
    }
    return most;
}

// At the start of the step a leg ends only if the solver's answer is thrown away, for all the
// island.
static void repair_locally(Timeline *timeline, const Event *event) {
    const bool taken_back = event->piece[0] == NONE && event->time == 0;
    const uint32_t searched =
        taken_back ? SYSTEM_BODIES : 2 + SEARCHED_PER_EVENT * count_event(timeline, event);
    gather_cluster(timeline, event, &(Gathering){searched, 0.5F, 0.02F, true, SEAMS_WELDED, NULL});
    system_set_effort(&timeline->cluster->system, 2, 1e-2);
    charge_cluster(timeline, SCALE_MEDIUM);
    if (!advance_exactly(timeline, event)) {
        freeze_cluster(timeline);
    }
}

static void repair_by_nudge(Timeline *timeline, const Event *event) {
    static const Gathering gathering = {2, 0.5F, 0.02F, true, SEAMS_WELDED, NULL};
    const bool against_wall =
        !is_movable(timeline, event->body[0]) || !is_movable(timeline, event->body[1]);
    bool hopeless = false;
    for (int i = 0; i < 2; i++) {
        Track *track =
            is_movable(timeline, event->body[i]) ? body_track(timeline, event->body[i]) : NULL;
        if (track) {
            track->nudges++;
            hopeless = against_wall && !has_nudges_left(timeline, event->body[i], WALL_NUDGES);
        }
    }
    if (hopeless) {
        freeze_pair(timeline, event);
    } else {
        gather_cluster(timeline, event, &gathering);
        nudge_cluster(timeline);
    }
}

// Each repair lets a pair sink a little further, which must not add up to a way through a wall.
static bool has_sunk_into_wall(const Timeline *timeline, const Event *event) {
    const Scene *scene = timeline->scene;
    if (event->piece[0] == NONE || !(piece_has(scene, event->piece[0], PIECE_STATIC) ||
                                     piece_has(scene, event->piece[1], PIECE_STATIC))) {
        return false;
    }
    const Mover a = piece_mover(scene, event->piece[0], current_glide(timeline, event->body[0]));
    const Mover b = piece_mover(scene, event->piece[1], current_glide(timeline, event->body[1]));
    return movers_separation(&a, &b, event->time) < -deep_overlap(&a.hull->convex, &b.hull->convex);
}

// A crowd can also press a body through a wall too slowly for any sweep to see.
static void stop_sinking_bodies(Timeline *timeline) {
    Scene *scene = timeline->scene;
    IndexArray *bodies = &timeline->sinking;
    list_sinking_bodies(timeline, bodies);
    for (uint32_t i = 0; i < bodies->count; i++) {
        const uint32_t body = bodies->at[i];
        cluster_clear(timeline->cluster);
        cluster_add_member(timeline->cluster, scene, body, body_pose(&scene->bodies.at[body]));
        freeze_cluster(timeline);
        sweep_new_legs(timeline);
    }
}

void guard_step(Timeline *timeline, Scene *scene, Solver *solver) {
    if (!timeline_begin(timeline, scene, &solver->plan, guard_rule)) {
        return;
    }
    review_islands(timeline, solver);
    timeline_sweep(timeline);
    stop_sinking_bodies(timeline);
    for (Event event; timeline_next(timeline, &event);) {
        const Scale scale = pair_scale(timeline, event.body);
        if (scale != SCALE_SMALL && has_sunk_into_wall(timeline, &event)) {
            freeze_pair(timeline, &event);
        } else if (scale == SCALE_MEDIUM) {
            repair_locally(timeline, &event);
        } else if (scale == SCALE_LARGE && event.piece[0] != NONE) {
            repair_by_nudge(timeline, &event);
        } else {
            repair_whole(timeline, &event);
        }
        sweep_new_legs(timeline);
    }
    timeline_finish(timeline);
}
