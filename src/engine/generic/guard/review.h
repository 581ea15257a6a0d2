// Weighs the error that the solver has left in each island against the cost of a rigid solve.
//
// With λ a row's impulse, δ how far it gave in core depths, and Δp the impulse that a body
// received:
//     error = Σ λ·δ / Σ |Δp| + the joints' mean drift
// By virtual work, the first term is how far the load has moved along its whole path to the ground.
#pragma once

#include "guard/region.h"
#include "solver/solver.h"

// Fills in the islands' plans. Returns how many are to be redone.
uint32_t review_islands(Commons *commons, const Solver *solver);

// Has bodies remember what their rigid solves cost.
void remember_costs(const Commons *commons, const IndexArray *redone);

// A motor that is turning keeps its bodies awake, however slow it is.
void keep_motors_awake(Scene *scene);
