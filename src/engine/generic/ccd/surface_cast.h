// Casting a fast body against soft bodies. The solver has swept it against those that it was
// heading for, so this finds only what it could not foresee.
#pragma once

#include "scene/scene.h"

// Takes the particles' paths from the solver. Call it before any cast, while no body has moved.
void await_surface_casts(Scene *scene);

// The first time at which a body on this sweep meets a surface, or NO_IMPACT. Unless the body has
// been turned aside, surfaces that have pushed it are left out: its true path kept clear of them.
double cast_at_surfaces(const Scene *scene, uint32_t body, const BodySweep *sweep, Worker *worker);
