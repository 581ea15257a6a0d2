// Waking and sleeping. A sleeping island leaves every list that a step walks: its bodies form a
// ring, and its contacts wait with them.
#pragma once

#include "scene/scene.h"

// Wakes a dynamic body with its island and all that is jointed to it, or a kinematic one that
// moves.
void wake_body(Scene *scene, uint32_t body);

// Wakes the bodies that are jointed to this one.
void wake_jointed(Scene *scene, uint32_t body);

// Wakes the bodies within the contact margin of this one.
void wake_touching(Scene *scene, uint32_t body);

// Puts one whole island to sleep. Call retire_sleepers() after the last.
void sleep_island(Scene *scene, const uint32_t *bodies, uint32_t count);
void retire_sleepers(Scene *scene);

// Brings `awake` and `active_joints` up to date, in order of index.
void order_awake(Scene *scene);
