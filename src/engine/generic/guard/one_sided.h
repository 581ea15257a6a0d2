// When a piece comes to the front of a one-sided one. From then on the two are *engaged*, and solid
// to each other from any side until they part, so that nothing slips round an end while touching.
#pragma once

#include "guard/sweeps.h"

// NO_IMPACT if it does not. What touches from behind is let be, until it is clear and could come
// back.
double sweep_to_front(const Scene *scene, const SweptPair *pair, float deep);
