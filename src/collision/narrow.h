// The narrow phase: makes, refreshes and ends the contacts of the pairs.
//
// A pair is examined only once its pieces have moved against each other by more than its slack.
// For pieces apart that is their gap. For pieces in contact it is a few millimetres, within which
// the solver keeps the manifold's separations up to date: the "contact recycling" of Box2D 3.
#pragma once

#include "scene/scene.h"

void update_contacts(Scene *scene);
