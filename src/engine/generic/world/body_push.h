// Impulses and forces.
#pragma once

#include "scene/scene.h"

// For a dynamic body. The angular impulse is about its centre of mass.
void add_momentum(Scene *scene, uint32_t body, DVec impulse, DSpin angular_impulse);

// Around a step: adds the forces that were applied for it to the held ones, and takes them off.
void begin_applied_forces(Scene *scene);
void end_applied_forces(Scene *scene);
