// How two pieces' materials mix.
//
// Friction is √(μA·μB), so that ice is slippery against anything. Restitution and rolling
// resistance are the larger of the two.
#pragma once

#include "scene/scene.h"

static inline float mixed_friction(const Placement *a, const Placement *b) {
    return sqrtf(a->friction * b->friction);
}

static inline float mixed_restitution(const Placement *a, const Placement *b) {
    return maxf(a->restitution, b->restitution);
}

Surface mix_surfaces(const Scene *scene, const uint32_t piece[2]);

static inline Surface mixed_surface(const Scene *scene, const uint32_t piece[2]) {
    return either_has(scene, piece, PIECE_SURFACE) ? mix_surfaces(scene, piece) : (Surface){0};
}

// Mixes the awake contacts' materials anew, if a shape's have changed.
void refresh_surfaces(Scene *scene);
