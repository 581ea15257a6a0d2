// The timeline's bodies and their intervals.
#include "ccd/timeline.h"

#include "ccd/clamp.h"
#include "scene/sleep.h"

bool timeline_equip(Timeline *timeline, Scene *scene) {
    if (!timeline->cluster) {
        timeline->cluster = memory_allocate(&scene->work.allocator, sizeof *timeline->cluster);
    }
    if (timeline->cluster) {
        timeline->cluster->system.passes = 0;
    }
    return scene_allocated(scene, timeline->cluster != NULL);
}

void timeline_free(const PhysimAllocator *allocator, Timeline *timeline) {
    ARRAY_FREE(allocator, timeline->track_of);
    ARRAY_FREE(allocator, timeline->tracks);
    ARRAY_FREE(allocator, timeline->queue);
    ARRAY_FREE(allocator, timeline->tallies);
    ARRAY_FREE(allocator, timeline->nearby);
    memory_release(allocator, timeline->cluster);
}

bool timeline_begin(Timeline *timeline, Scene *scene) {
    if (!timeline_equip(timeline, scene) ||
        !SCENE_RESERVE(scene, timeline->track_of, scene->bodies.count)) {
        return false;
    }
    while (timeline->track_of.count < scene->bodies.count) {
        timeline->track_of.at[timeline->track_of.count++] = NONE;
    }
    timeline->scene = scene;
    timeline->now = 0;
    timeline->queue.count = timeline->tallies.count = 0;
    return true;
}

Twist final_velocity(const Timeline *timeline, uint32_t body) {
    const Scene *scene = timeline->scene;
    const Track *track = find_track(timeline, body);
    if (track) {
        return track->velocity[1];
    }
    return scene->bodies.at[body].awake ? twist_from(scene->step.end_velocities.at[body])
                                        : (Twist){0};
}

Track *body_track(Timeline *timeline, uint32_t body) {
    if (timeline->track_of.at[body] == NONE) {
        const Track track = {.body = body,
                             .first_tally = NONE,
                             .sweep = current_sweep(timeline, body),
                             .velocity = {twist_from(timeline->scene->bodies.at[body].velocity),
                                          final_velocity(timeline, body)}};
        if (!SCENE_PUSH(timeline->scene, timeline->tracks, track)) {
            return NULL;
        }
        timeline->track_of.at[body] = timeline->tracks.count - 1;
    }
    return find_track(timeline, body);
}

// The solver has passed those that wake now, so they stay where they are unless they are hit.
static void wake_in_step(Timeline *timeline, uint32_t body) {
    Scene *scene = timeline->scene;
    const uint32_t first = scene->awake.count;
    wake_body(scene, body);
    for (uint32_t i = first; i < scene->awake.count; i++) {
        scene->step.end_velocities.at[scene->awake.at[i]] = PACKED_ZERO;
    }
}

void begin_interval(Timeline *timeline, uint32_t member, Twist path_velocity, Twist velocity) {
    Scene *scene = timeline->scene;
    ContactMember *own = &timeline->cluster->members[member];
    wake_in_step(timeline, own->body);
    Track *track = body_track(timeline, own->body);
    if (!track) {
        return;
    }
    const Twist shift = twist_scale(scene->step.exact_dt, path_velocity);
    track->sweep = sweep_of(own->pose, timeline->now, shift);
    track->velocity[0] = track->velocity[1] = velocity;
    track->version++;
    own->redirected = true;
    SCENE_PUSH(scene, scene->step.waypoints,
               (Waypoint){own->body, track->version, timeline->now, own->pose,
                          packed_from(velocity), track->sweep.turn});
}

static void freeze_member(Timeline *timeline, uint32_t member) {
    const ContactMember *own = &timeline->cluster->members[member];
    const Track *before = body_track(timeline, own->body);
    if (!before) {
        return;
    }
    const double length = 1 - before->sweep.start;
    begin_interval(timeline, member, (Twist){0},
                   twist_lerp(before->velocity[0], before->velocity[1],
                              length > 0 ? (timeline->now - before->sweep.start) / length : 1));
    Track *track = find_track(timeline, own->body);
    if (timeline->now < 1) {
        track->frozen = true;
        report_lost_time(timeline->scene, own->body, own->pose.center, timeline->now,
                         &timeline->scene->scratch.workers[0]);
    }
}

void freeze_cluster(Timeline *timeline) {
    for (uint32_t member = 1; member < timeline->cluster->member_count; member++) {
        if (member_is_pushed(timeline->cluster, member)) {
            freeze_member(timeline, member);
        }
    }
}

static uint32_t version_of(const Timeline *timeline, uint32_t body) {
    const Track *track = find_track(timeline, body);
    return track ? track->version : 0;
}

bool timeline_next(Timeline *timeline, Event *event) {
    while (timeline->queue.count > 0 && !scene_failed(timeline->scene)) {
        *event = queue_pop(&timeline->queue);
        if (event->version[0] == version_of(timeline, event->body[0]) &&
            event->version[1] == version_of(timeline, event->body[1])) {
            timeline->now = event->time;
            timeline->scene->step.counts[PHYSIM_COUNT_SUBSTEPS]++;
            return true;
        }
    }
    return false;
}

void timeline_finish(Timeline *timeline) {
    Scene *scene = timeline->scene;
    for (uint32_t i = 0; i < timeline->tracks.count; i++) {
        const Track *track = &timeline->tracks.at[i];
        timeline->track_of.at[track->body] = NONE;
        if (track->version > 0) {
            const PackedTwist shift =
                redirected_shift(&scene->bodies.at[track->body], &track->sweep);
            const PackedTwist velocity = packed_from(track->velocity[1]);
            scene->shifts.at[track->body] = shift;
            scene->step.end_velocities.at[track->body] = velocity;
            scene->step.largest_motion = packed_is_finite(packed_add(shift, velocity))
                                             ? scene->step.largest_motion
                                             : INFINITY;
        }
    }
    timeline->tracks.count = 0;
}
