// Solves one step for the awake bodies. It changes no body: it leaves each one's change of pose in
// the scene's `shifts`, and its new velocity in `end_velocities`.
//
// With h a sub-step, a the acceleration from gravity and forces, c the damping, M the masses, J the
// constraints' Jacobians and λ their impulses, each sub-step is semi-implicit Euler:
//     v ← (v + h·a)/(1 + h·c)      v ← v + M⁻¹·Jᵀ·λ      x ← x + h·v
// λ starts from the last sub-step's, and Gauss-Seidel passes improve it: see `Softness`.
#pragma once

#include "soft/island.h"
#include "solver/tumble.h"

typedef struct Workbench {
    _Alignas(64) ARRAY(PackedTwist) slots;
    ARRAY(SlotMass) masses;
    ARRAY(Gyro) gyros;
    ARRAY(uint8_t) lanes[CONSTRAINT_KINDS];
    SoftIsland soft;
    ARRAY(SoftRun) rigid_runs;
} Workbench;

typedef struct Solver {
    const Kernels *kernels;
    Plan plan;
    ARRAY(Quad) residuals; // guarded: by slot of the outcome, with lanes as in `Residual`
    const Plan *outcome;   // the islands whose bodies did act on each other
    Plan narrowed;
    ARRAY(Quad) spare_residuals;
    Workbench *benches; // one a thread
} Solver;

// `alarms` and the residuals serve `guarded` alone.
void solve(Solver *solver, Scene *scene, const Alarms *alarms);

void solver_free(Solver *solver, Scene *scene);
