// The parts of a body's record that say how it is turned, and how it takes to turning.
#pragma once

#include "scene/parts.h"

static inline BodyPose body_pose(const Body *body) {
    return (BodyPose){body->center, body->angle, body->rotation};
}

static inline void turn_body(Body *body, DSpin turn) {
    body->angle += turn;
    body->rotation = trig_cos_sin(body->angle);
}

static inline FreeTurn body_free_turn(const Body *body, DRot rotation, DSpin spin, double time) {
    (void)body, (void)rotation, (void)time;
    return (FreeTurn){spin, spin};
}

static inline bool body_can_tumble(const Body *body) {
    (void)body;
    return false;
}

static inline Tensor inverse_inertia_at(const Body *body, DRot rotation) {
    (void)rotation;
    return body->inverse_inertia;
}
