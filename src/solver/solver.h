// Solves one step for the awake bodies. It changes no body: it leaves each one's change of pose in
// the scene's `shifts`, and its new velocity in `end_velocities`.
#pragma once

#include "solver/plan.h"

typedef struct Workbench {
    _Alignas(64) ARRAY(Quad) slots;
    ARRAY(uint8_t) lanes[CONSTRAINT_KINDS];
} Workbench;

typedef struct Solver {
    const Kernels *kernels;
    Plan plan;
    Plan part;          // of it that was last solved again
    Workbench *benches; // one a thread
} Solver;

void solve(Solver *solver, Scene *scene);

// Takes back what was solved for these islands of the plan, and solves them at their present heat.
void solve_again(Solver *solver, Scene *scene, const IndexArray *islands);
void solver_free(Solver *solver, Scene *scene);
