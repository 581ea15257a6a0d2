// Holding an island with soft bodies to the energy that it has been given, as a passivity observer
// does (Hannaford and Ryu). Sub-steps lose energy as a rule. But a lattice that is folded or
// tangled can make some, and so can healing.
//
// What motion loses becomes its soft bodies' credit, up to what their constraints could be holding.
// What motion gains is paid from that, and any more is taken out of the velocities again.
#pragma once

#include "engine/common/plan.h"
#include "soft/fabric.h"

// After the solver, for the islands of its outcome. One that something drives is let be.
void balance_energy(Scene *scene, const Plan *plan);
