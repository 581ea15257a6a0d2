// Taking a cluster forward rigidly for one interval, under its live members' forces.
//
// It is one step of RATTLE (Andersen's constrained velocity Verlet), which keeps energy and angular
// momentum. With a the free acceleration, and J₀ and J₁ the Jacobians at the interval's two ends:
//     path = v₀ + h·a/2 + M⁻¹·J₀ᵀ·λ     such that C(q₀ + h·path) = C(q₀)
//     v₁ = path + h·a/2 + M⁻¹·J₁ᵀ·μ     such that J₁·v₁ = 0
#pragma once

#include "guard/cluster.h"

// From VELOCITY_AFTER, finds VELOCITY_AT_END as it is half-way: the velocity of the path. Returns
// the length of the interval, which divides `time` evenly. `warm` starts from the solver's forces.
double integrate_first_half(Cluster *cluster, double time, bool warm);

// Completes VELOCITY_AT_END, for members that follow PATH_PUSHED, and finds their cohorts.
void integrate_second_half(Cluster *cluster, double time);
