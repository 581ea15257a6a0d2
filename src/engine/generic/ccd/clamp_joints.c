#include "ccd/clamp_joints.h"

#include "ccd/clamp.h"

enum {
    BODIES_PER_BLOCK = 128,
};

// The units of time in a step, for a key. Rounding down to one stops a body early, which is safe.
static const double ticks = 0x1p32;

static void cast_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker_index) {
    Scene *scene = context;
    Worker *worker = &scene->scratch.workers[worker_index];
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t body = scene->awake.at[i];
        if (is_clamped_jointly(scene, &scene->bodies.at[body]) && note_speed(scene, body, worker)) {
            const double time = first_impact_time(scene, body, worker);
            if (time < 1) {
                SCENE_PUSH(scene, worker->found, key_of((uint32_t)(time * ticks), body));
            }
        }
    }
}

static void queue_stop(Scene *scene, EventQueue *queue, uint32_t body, double time) {
    queue_push(scene, queue, (Event){.time = time, .body = {body}, .piece = {NONE, NONE}});
}

// See redirected_shift().
static bool is_stopped(const Scene *scene, uint32_t body) {
    return packed_swing(scene->shifts.at[body]) == INFINITY;
}

// Other joints let their anchors part.
static bool is_pin(const Joint *joint) {
    return joint->kind == JOINT_REVOLUTE || joint->kind == JOINT_SPHERICAL ||
           joint->kind == JOINT_WELD;
}

static DVec anchor_at(const BodySweep *sweep, DVec arm, double time) {
    return dvec_add(sweep_center(sweep, time), dvec_rotate(sweep_rotation(sweep, time), arm));
}

static void hold_partners(Scene *scene, EventQueue *queue, uint32_t body, double time) {
    const Body *record = &scene->bodies.at[body];
    const BodySweep sweep = body_sweep(record, scene->shifts.at[body]);
    FOR_EACH_JOINT (scene, body, index) {
        const Joint *joint = &scene->joints.at[index];
        const uint32_t partner = joint_other(joint, body);
        if (!is_pin(joint) || !joint_is_on(scene, joint) || is_stopped(scene, partner) ||
            !is_clamped_jointly(scene, &scene->bodies.at[partner])) {
            continue;
        }
        const DVec arm = joint->arm[joint->body[0] != body];
        const double way = dvec_distance(anchor_at(&sweep, arm, time), anchor_at(&sweep, arm, 1));
        if (way > record->inner_radius) {
            queue_stop(scene, queue, partner, time + (1 - time) * record->inner_radius / way);
        }
    }
}

void clamp_jointed_bodies(Scene *scene, EventQueue *queue) {
    if (!clamps_jointly(scene)) {
        return;
    }
    pool_run(scene->work.pool, cast_bodies, scene, scene->awake.count, BODIES_PER_BLOCK);
    if (!scene_collect_found(scene)) {
        return;
    }
    queue->count = 0;
    for (uint32_t i = 0; i < scene->scratch.keys.count; i++) {
        const uint64_t key = scene->scratch.keys.at[i];
        queue_stop(scene, queue, key_low(key), key_high(key) / ticks);
    }
    while (queue->count > 0) {
        const Event stop = queue_pop(queue);
        if (!is_stopped(scene, stop.body[0])) {
            hold_partners(scene, queue, stop.body[0], stop.time);
            stop_body(scene, stop.body[0], stop.time, &scene->scratch.workers[0]);
        }
    }
}
