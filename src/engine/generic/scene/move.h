// Gives a body, and then its pieces, the pose and velocity that the step found for it.
#pragma once

#include "scene/place.h"

// Being pushed out of an overlap is motion too, though it leaves no velocity.
static inline void update_rest_time(const Scene *scene, Body *body, PackedTwist shift,
                                    Worker *worker) {
    const PhysimMethod *method = &scene->settings.method;
    bool resting = body->can_sleep & vec_is_zero(body->force) & spin_is_zero(body->torque);
    for (int i = 0; i < 2; i++) {
        const PackedTwist velocity =
            i == 0 ? body->velocity : packed_scale(0.5F / scene->step.dt, shift);
        const float spare =
            (float)method->sleep_speed - spin_size(packed_angular(velocity)) * body->extent;
        const Vec linear = packed_linear(velocity);
        resting &= (spare > 0) & (vec_dot(linear, linear) < spare * spare);
    }
    body->rest_time = resting ? body->rest_time + scene->step.dt : 0;
    worker->saw_rest |= resting & (body->rest_time >= (float)method->sleep_time);
}

static inline void move_body(Scene *scene, uint32_t index, Worker *worker) {
    Body *body = &scene->bodies.at[index];
    const PackedTwist shift = scene->shifts.at[index];
    body->velocity = scene->step.end_velocities.at[index];
    body->center = dvec_add(body->center, dvec_from(packed_linear(shift)));
    body->displaced |= !packed_is_zero(shift);
    if (!spin_is_zero(packed_angular(shift))) {
        turn_body(body, dspin_from(packed_angular(shift)));
    }
    if (scene->settings.sleep) {
        update_rest_time(scene, body, shift, worker);
    }
}

static inline void move_pieces(Scene *scene, uint32_t index, Worker *worker) {
    const Body *body = &scene->bodies.at[index];
    const PackedTwist shift = scene->shifts.at[index];
    FOR_EACH_PIECE (scene, index, piece) {
        place_piece(scene, piece, body);
        const Box needed = piece_needed_box(scene, piece);
        // A crowded body's pairs must be known a step ahead.
        if (refresh_fat_box(
                scene, piece,
                body->crowded
                    ? box_swept(needed, vec_scale(scene->step.dt, packed_linear(body->velocity)))
                    : needed,
                body->crowded ? vec_scale(0.5F, packed_linear(shift)) : packed_linear(shift))) {
            SCENE_PUSH(scene, worker->indices, piece);
        }
    }
}
