// Clamping of bodies that are pinned to each other.
//
// A limb that is stopped alone is left up to a whole step's travel behind its joint, and the soft
// joint must then take the blow from there. So a body that stops at the time t also stops its
// partner, at the time by which their joint has opened by the body's inner radius r:
//     t + (1 − t)·r/d,   where d > r is what was left of the anchor's way.
// That passes on from joint to joint, and dies out within a few.
#pragma once

#include "ccd/queue.h"

// Clamps all awake bodies for which is_clamped_jointly() holds, and leaves them to be moved.
// `queue` is scratch memory.
void clamp_jointed_bodies(Scene *scene, EventQueue *queue);
