// The parts of two pieces' materials that depend on the dimension.
#pragma once

#include "scene/scene.h"

static inline bool shape_is_ball(const Shape *shape) {
    return shape->type == PHYSIM3_SHAPE_SPHERE;
}

static inline Vec conveyor_velocity(const Scene *scene, uint32_t piece) {
    const Shape *shape = piece_shape(scene, piece);
    return vec_from(dvec_rotate(scene->bodies.at[shape->body].rotation, shape->surface_speed));
}

// B's less A's, in the world's frame.
static inline Vec mixed_surface_speed(const Scene *scene, const uint32_t piece[2]) {
    return vec_sub(conveyor_velocity(scene, piece[SIDE_B]),
                   conveyor_velocity(scene, piece[SIDE_A]));
}

// Turns a contact's surface speed with its bodies. True if that is needed in every step: a ball's
// spin uses up no slack.
static inline bool follow_conveyors(const Scene *scene, Contact *contact) {
    if (!either_has(scene, contact->piece, PIECE_SURFACE)) {
        return false;
    }
    contact->surface.speed = mixed_surface_speed(scene, contact->piece);
    bool on_ball = false;
    for (Side side = SIDE_A; side <= SIDE_B; side++) {
        const Shape *shape = piece_shape(scene, contact->piece[side]);
        on_ball |= shape_is_ball(shape) && !dvec_is_zero(shape->surface_speed);
    }
    return on_ball;
}
