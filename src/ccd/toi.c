#include "ccd/toi.h"

#include "ccd/gather.h"
#include "ccd/impact.h"

#include <string.h>

static bool is_swept_against(const Timeline *timeline, uint32_t a, uint32_t b) {
    const Body *first = &timeline->scene->bodies.at[a];
    const Body *second = &timeline->scene->bodies.at[b];
    return !body_is_dynamic(first) || !body_is_dynamic(second) || first->bullet || second->bullet;
}

// Bodies meet just inside their skins, and one that rests on another may sink a little further.
static bool toi_rule(const Timeline *timeline, const uint32_t body[2], float deep,
                     SweepDepths *depths) {
    const Scene *scene = timeline->scene;
    const float slop = minf((float)scene->settings.method.slop, 0.25F * deep) + 1e-5F;
    *depths = (SweepDepths){-slop, slop, 3 * slop};
    bool movable = false;
    for (int i = 0; i < 2; i++) {
        movable |= body_is_dynamic(&scene->bodies.at[body[i]]) && !is_frozen(timeline, body[i]);
    }
    return movable && is_swept_against(timeline, body[0], body[1]);
}

// Counts this impact, and returns how many the two pieces have had.
static uint32_t count_impact(Timeline *timeline, const Event *event) {
    Track *track = body_track(
        timeline, event->body[!body_is_dynamic(&timeline->scene->bodies.at[event->body[0]])]);
    const uint64_t pieces = key_of(event->piece[0], event->piece[1]);
    for (uint32_t i = track ? track->first_tally : NONE; i != NONE;
         i = timeline->tallies.at[i].next) {
        if (timeline->tallies.at[i].pieces == pieces) {
            return ++timeline->tallies.at[i].count;
        }
    }
    if (track &&
        SCENE_PUSH(timeline->scene, timeline->tallies, (Tally){pieces, 1, track->first_tally})) {
        track->first_tally = timeline->tallies.count - 1;
    }
    return 1;
}

// The rest of the step goes at the new velocities, plus what it takes to get back out to the slop.
static void solve_impact(Timeline *timeline) {
    Scene *scene = timeline->scene;
    Cluster *cluster = timeline->cluster;
    Twist velocities[SYSTEM_BODIES] = {{0}};
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        velocities[member] = current_leg(timeline, cluster->members[member].body).velocity[1];
    }
    resolve_impact(cluster, scene, velocities, JOINT_RATES_ZEROED, &scene->workers[0]);
    Twist paces[SYSTEM_BODIES];
    memcpy(paces, velocities, cluster->member_count * sizeof *paces);
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const RowMeaning *meaning = &cluster->meanings[i];
        const double depth = -meaning->gap - scene->settings.method.slop;
        row_set(&cluster->system.rows[i], dclamp(depth, 0, 0.2) / scene->exact_dt, 0, INFINITY);
        cluster->system.rows[i].active = meaning->role == ROLE_CONTACT && meaning->touching;
    }
    system_solve(&cluster->system, paces);
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        if (member_is_pushed(cluster, member)) {
            begin_leg(timeline, member, paces[member], 1, velocities[member], velocities[member]);
        }
    }
}

void resolve_impacts(Timeline *timeline, Scene *scene, Plan *plan) {
    const uint32_t most = scene->settings.method.ccd_substeps;
    if (most == 0 || !timeline_begin(timeline, scene, plan, toi_rule)) {
        return;
    }
    const Gathering gathering = {2, 0.2F, 2e-3F, false, SEAMS_IGNORED, is_swept_against};
    timeline_sweep(timeline);
    for (Event event; timeline_next(timeline, &event);) {
        if (count_impact(timeline, &event) > most) {
            freeze_pair(timeline, &event);
        } else {
            gather_cluster(timeline, &event, &gathering);
            solve_impact(timeline);
        }
        sweep_new_legs(timeline);
    }
    timeline_finish(timeline);
}
