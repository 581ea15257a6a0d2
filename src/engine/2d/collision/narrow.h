// The narrow phase: makes, refreshes and ends the contacts of the pairs.
//
// A pair is examined only once its pieces have moved against each other by more than its slack.
// For pieces apart that is their gap. For pieces in contact it is a few millimetres, within which
// the solver keeps the manifold's separations up to date: the "contact recycling" of Box2D 3.
#pragma once

#include "engine/2d/scene/scene.h"

// When `guarded` gives the solver a contact ahead of an impact of a crowded body.
typedef struct Foresight {
    float depth;            // that it would reach, as a share of the core depth
    float most_restitution; // since such a contact blurs the moment of a bounce
} Foresight;

void update_contacts(Scene *scene, const Foresight *foresight);
