// Restoring a jointed cohort's angular momentum and energy at the end of an interval, which closing
// its joints by moving its bodies has changed (a projection method; Hairer, Lubich and Wanner).
//
// A member's velocity is V + Ω×r + u: that of the centre of mass, a rigid turn about it, and the
// rest. Then L = I·Ω and K = M·V²/2 + I·Ω²/2 + K(u), so setting Ω and scaling u mend each apart,
// and neither opens a joint.
#pragma once

#include "guard/cluster.h"

// Changes VELOCITY_AT_END. `half_way` has the velocities of the interval's first half.
void conserve(Cluster *cluster, const Twist *half_way, double time);
