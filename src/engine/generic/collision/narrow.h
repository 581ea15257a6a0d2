// The narrow phase: makes, refreshes and ends the contacts of the pairs.
//
// A pair is examined only once its pieces have moved against each other by more than its slack.
// For pieces apart that is their gap. For pieces in contact it is a few millimetres, within which
// the solver keeps the manifold's separations up to date: the "contact recycling" of Box2D 3.
//
// With Δx and Δθ a body's shift, R its reach and u the axis along which they were last found apart,
// a step costs a pair's slack  max((ΔxA − ΔxB)·u, 0) + RA·|ΔθA| + RB·|ΔθB|,  and a share of any
// sliding.
#pragma once

#include "scene/scene.h"

// When `guarded` gives the solver a contact ahead of an impact of a crowded body.
typedef struct Foresight {
    float depth;            // that it would reach, as a share of the core depth
    float most_restitution; // since such a contact blurs the moment of a bounce
} Foresight;

void update_contacts(Scene *scene, const Foresight *foresight);
