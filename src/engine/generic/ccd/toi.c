#include "ccd/toi.h"

#include "ccd/clamp.h"
#include "ccd/gather.h"
#include "ccd/impact.h"
#include "ccd/surface_cast.h"
#include "collision/landings.h"

#include <string.h>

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
    ContactCluster *cluster = timeline->cluster;
    Twist velocities[SYSTEM_BODIES];
    velocities[FIXED_MEMBER] = (Twist){0};
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        velocities[member] = final_velocity(timeline, cluster->members[member].body);
    }
    resolve_impact(cluster, scene, velocities, timeline->now, &scene->scratch.workers[0]);
    Twist path_velocities[SYSTEM_BODIES];
    memcpy(path_velocities, velocities, cluster->member_count * sizeof *path_velocities);
    for (uint32_t i = 0; i < cluster->system.row_count; i++) {
        const ContactRow *meaning = &cluster->meanings[i];
        const double depth = -meaning->gap - scene->settings.method.slop;
        row_set(&cluster->system.rows[i], dclamp(depth, 0, 0.2) / scene->step.exact_dt, 0,
                INFINITY);
        cluster->system.rows[i].active = meaning->role == ROLE_CONTACT && meaning->touching;
    }
    system_solve(&cluster->system, path_velocities);
    for (uint32_t member = 1; member < cluster->member_count; member++) {
        if (member_is_pushed(cluster, member)) {
            begin_interval(timeline, member, path_velocities[member], velocities[member]);
        }
    }
}

// A body that meets a surface stops there, and the solver has it in the next step.
static void queue_surface_impact(Timeline *timeline, uint32_t body) {
    Scene *scene = timeline->scene;
    const BodySweep sweep = current_sweep(timeline, body);
    const Track *track = find_track(timeline, body);
    if (!is_fast(scene, &scene->bodies.at[body], packed_from(twist_of(sweep.shift, sweep.turn)))) {
        return;
    }
    const double time = cast_at_surfaces(scene, body, &sweep, &scene->scratch.workers[0]);
    if (time != NO_IMPACT) {
        queue_push(scene, &timeline->queue,
                   (Event){.time = time,
                           .body = {body, GROUND},
                           .version = {track ? track->version : 0},
                           .piece = {scene->bodies.at[body].first_piece, NONE}});
    }
}

void resolve_impacts(Timeline *timeline, Scene *scene) {
    const uint32_t most = scene->settings.method.ccd_substeps;
    if (most == 0 || !timeline_begin(timeline, scene)) {
        return;
    }
    timeline_sweep(timeline);
    for (uint32_t i = 0; scene->fabrics && i < scene->awake.count; i++) {
        queue_surface_impact(timeline, scene->awake.at[i]);
    }
    for (Event event; timeline_next(timeline, &event);) {
        const bool on_surface = event.piece[1] == NONE;
        if (!on_surface && either_has(scene, event.piece, PIECE_ONE_WAY)) {
            set_landed(scene, event.piece, true);
        }
        if (on_surface || count_impact(timeline, &event) > most) {
            freeze_pair(timeline, &event);
        } else {
            gather_contact_cluster(timeline, &event);
            solve_impact(timeline);
        }
        sweep_new_intervals(timeline);
        for (uint32_t i = 1; scene->fabrics && i < timeline->cluster->member_count; i++) {
            if (timeline->cluster->members[i].redirected) {
                queue_surface_impact(timeline, timeline->cluster->members[i].body);
            }
        }
    }
    timeline_finish(timeline);
}
