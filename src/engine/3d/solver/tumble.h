// Gyroscopic motion under constraints.
//
// The solver holds each inertia tensor still for the step. So a lopsided body enters it at the
// steady spin that would take it along its free path, and impulses act on that. It leaves with its
// first angular momentum plus those impulses, as its tensor at the new pose turns that into a spin.
#pragma once

#include "scene/parts.h"

// `solved` is the spin that the solver ended with, and `turn` what it turned the body by.
Spin tumbled_spin(const Body *body, const FreeTurn *free, Spin solved, Spin turn);

// The one steady turn that ends where two in a row do, with their whole turns.
Spin turn_composed(Spin first, Spin then);
