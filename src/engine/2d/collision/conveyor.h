// The parts of two pieces' materials that depend on the dimension.
#pragma once

#include "scene/scene.h"

static inline bool shape_is_ball(const Shape *shape) {
    return shape->type == PHYSIM_SHAPE_CIRCLE;
}

// Two surfaces that both run clockwise run against each other where they meet, so the speeds add.
static inline Spin mixed_surface_speed(const Scene *scene, const uint32_t piece[2]) {
    return (float)(piece_shape(scene, piece[SIDE_A])->surface_speed +
                   piece_shape(scene, piece[SIDE_B])->surface_speed);
}

// A speed round an outline is the same however the bodies turn.
static inline bool follow_conveyors(const Scene *scene, const Contact *contact) {
    (void)scene, (void)contact;
    return false;
}
