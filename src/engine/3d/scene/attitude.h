// The parts of a body's record that say how it is turned, and how it takes to turning.
#pragma once

#include "scene/parts.h"

static inline BodyPose body_pose(const Body *body) {
    return (BodyPose){.center = body->center, .rotation = body->rotation};
}

// Call it after changing a body's rotation or its inertia.
static inline void refresh_inverse_inertia(Body *body) {
    body->inverse_inertia = tensor_from(inertia_inverse(&body->inertia, body->rotation));
}

static inline void turn_body(Body *body, DSpin turn) {
    body->rotation = quat_turned(body->rotation, turn);
    if (body->inertia.lopsided) {
        refresh_inverse_inertia(body);
    }
}

static inline FreeTurn body_free_turn(const Body *body, DRot rotation, DSpin spin, double time) {
    return free_turn(&body->inertia, rotation, spin, time);
}

static inline bool body_can_tumble(const Body *body) {
    return inertia_can_tumble(&body->inertia);
}

static inline Tensor inverse_inertia_at(const Body *body, DRot rotation) {
    return body->inertia.lopsided ? tensor_from(inertia_inverse(&body->inertia, rotation))
                                  : body->inverse_inertia;
}
